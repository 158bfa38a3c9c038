/* Helpers for GQueue with links that are embedded in the items, so that joining and leaving allocate nothing. */
#pragma once

#include <glib.h>

static inline void list_append(GQueue *list, GList *link, void *item)
{
    *link = (GList){.data = item};
    g_queue_push_tail_link(list, link);
}

/* For the path of an offer: g_queue_unlink() checks both neighbours, and so waits for two cache misses. */
static inline void list_remove(GQueue *list, GList *link)
{
    *(link->prev ? &link->prev->next : &list->head) = link->next;
    *(link->next ? &link->next->prev : &list->tail) = link->prev;
    list->length--;
}

/* Loops over the items, first to last. The body may unlink or free @item, but no other. */
#define LIST_EACH(Type, item, list)                                                                                    \
    for (Type * item, *item##_next = (Type *)(list).head;                                                              \
         item##_next && (item = ((GList *)item##_next)->data, item##_next = (Type *)((GList *)item##_next)->next, 1);)
