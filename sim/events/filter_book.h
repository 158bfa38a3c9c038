/* The live filters that a stream of events implies. It is apart from the cluster's state, which a run keeps, because
 * only replays need it. */
#pragma once

#include "events/event.h"

typedef struct {
    FrameworkId framework;
    const RolePath *role;
    const Resources *resources;
    SimTime due; /* it ends then or, as its policy has it, a little later */
} LiveFilter;

typedef VEC(LiveFilter) LiveFilters;

/* By agent, in the order in which they were set. A zeroed one is empty. Its owner must mark it. */
typedef struct {
    VEC(LiveFilters) agents;
} FilterBook;

/* False if @event ends a filter that the book does not have. */
bool filter_book_apply(FilterBook *book, const Event *event);
void filter_book_mark(const FilterBook *book);
void filter_book_clear(FilterBook *book);

static inline LiveFilters filter_book_of(const FilterBook *book, AgentId agent)
{
    return agent < book->agents.count ? book->agents.at[agent] : (LiveFilters){0};
}
