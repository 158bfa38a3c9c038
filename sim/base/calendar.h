/* A Heap for very many entries. Only those that are due soon are in order; the rest wait unsorted, in bins by how far
 * off they are, so that taking the first seldom misses the cache. A zeroed one is empty. */
#pragma once

#include "base/heap.h"

typedef struct {
    Heap soon; /* those up to and including @day; it is empty only if all are */
    uint64_t day;
    uint64_t filled_bins;
    Heap bins[64]; /* by the highest bit in which their day differs from @day; not in order */
} Calendar;

void calendar_push(Calendar *calendar, HeapEntry entry);
void calendar_drop_first(Calendar *calendar);
void calendar_clear(Calendar *calendar);

/* NULL if it is empty. */
static inline const HeapEntry *calendar_first(const Calendar *calendar)
{
    return calendar->soon.count > 0 ? calendar->soon.at : NULL;
}
