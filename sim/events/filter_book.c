#include "events/filter_book.h"

/* Of equal filters, the one that is due first. */
static bool end_filter(LiveFilters *filters, const Event *event)
{
    LiveFilter *first = NULL;

    VEC_EACH (filter, *filters)
        if (filter->framework == event->framework && filter->role == event->role &&
            filter->resources == event->resources && (!first || filter->due < first->due))
            first = filter;
    if (first)
        vec_remove(*filters, (uint32_t)(first - filters->at));
    return first != NULL;
}

bool filter_book_apply(FilterBook *book, const Event *event)
{
    if (event->type == EVENT_MASTER_FAILED)
        filter_book_clear(book);
    if (!event_in(event, CLASS_FILTER))
        return true;
    vec_cover(book->agents, event->agent);
    if (event->type != EVENT_FILTER_SET)
        return end_filter(&book->agents.at[event->agent], event);
    *vec_add(book->agents.at[event->agent]) = (LiveFilter){event->framework, event->role, event->resources,
                                                           event->time + CLAMP(event->length, -TIME_LIMIT, TIME_LIMIT)};
    return true;
}

void filter_book_mark(const FilterBook *book)
{
    VEC_EACH (filters, book->agents)
        VEC_EACH (filter, *filters)
            resources_mark(filter->resources);
}

void filter_book_clear(FilterBook *book)
{
    VEC_EACH (filters, book->agents)
        vec_free(*filters);
    vec_free(book->agents);
}
