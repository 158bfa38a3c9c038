/* Typed first-in first-out queues. The items lie side by side, so a row of them is an array; adding may move them.
 * A zeroed FIFO is empty. */
#pragma once

#include "base/vec.h"

/* The items are those from @head, and @head + @count <= @capacity. */
#define FIFO(Type)                                                                                                     \
    struct {                                                                                                           \
        Type *at;                                                                                                      \
        uint32_t head, count, capacity;                                                                                \
    }

/* Moves the @count items from @head to the front, and returns @items with room for twice them and @more. */
void *fifo_make_room(void *items, uint32_t *head, uint32_t count, uint32_t more, uint32_t *capacity,
                     size_t item_size) G_GNUC_WARN_UNUSED_RESULT;

#define fifo_at(fifo, index) (&(fifo).at[(fifo).head + (index)])
#define fifo_first(fifo) fifo_at(fifo, 0)

/* Appends @more uninitialized items, at least one, and yields the address of the first. */
#define fifo_extend(fifo, more)                                                                                        \
    (G_UNLIKELY((more) > (fifo).capacity - (fifo).head - (fifo).count)                                                 \
         ? (void)((fifo).at = fifo_make_room((fifo).at, &(fifo).head, (fifo).count, (more), &(fifo).capacity,          \
                                             sizeof *(fifo).at))                                                       \
         : (void)0,                                                                                                    \
     fifo_at(fifo, ((fifo).count += (more)) - (more)))
#define fifo_add(fifo) fifo_extend(fifo, 1)

/* An emptied queue starts again at the front, which is still in the cache. */
#define fifo_drop(fifo, number) ((fifo).head = ((fifo).count -= (number)) ? (fifo).head + (number) : 0)
#define fifo_drop_first(fifo) fifo_drop(fifo, 1)

#define fifo_free(fifo) (g_free((fifo).at), (fifo).at = NULL, (fifo).head = (fifo).count = (fifo).capacity = 0)
