#include "base/calendar.h"

#include "base/aligned.h"

/* A day of the calendar is about a second. A heap of FEW entries stays in the cache, whatever their days. */
enum { DAY_BITS = 30, FEW = 64 };

static inline uint64_t day_of(const HeapEntry *entry)
{
    return (uint64_t)entry->time >> DAY_BITS;
}

static inline void file(Calendar *calendar, HeapEntry entry)
{
    if (day_of(&entry) <= calendar->day) {
        heap_push(&calendar->soon, entry);
        return;
    }

    int bin = 63 - __builtin_clzll(day_of(&entry) ^ calendar->day);
    *vec_add(calendar->bins[bin]) = entry;
    calendar->filled_bins |= UINT64_C(1) << bin;
}

/* Moves on to the first day that has entries, or past all of a small bin. The rest of that bin go to lower ones. */
static void turn_page(Calendar *calendar)
{
    Heap *bin = &calendar->bins[__builtin_ctzll(calendar->filled_bins)];

    calendar->filled_bins &= calendar->filled_bins - 1;
    calendar->day = day_of(bin->at);
    VEC_EACH (entry, *bin)
        calendar->day = bin->count <= FEW ? MAX(calendar->day, day_of(entry)) : MIN(calendar->day, day_of(entry));
    VEC_EACH (entry, *bin)
        file(calendar, *entry);
    if (bin->capacity > FEW * FEW)
        vec_free(*bin);
    bin->count = 0;
    /* Their owner is about to need them. */
    VEC_EACH (entry, calendar->soon) {
        __builtin_prefetch(entry->item);
        __builtin_prefetch((const void *)((uintptr_t)entry->item + CACHE_LINE));
    }
}

void calendar_push(Calendar *calendar, HeapEntry entry)
{
    file(calendar, entry);
    if (calendar->soon.count == 0)
        turn_page(calendar);
}

void calendar_drop_first(Calendar *calendar)
{
    heap_pop(&calendar->soon);
    if (calendar->soon.count == 0 && calendar->filled_bins)
        turn_page(calendar);
}

void calendar_clear(Calendar *calendar)
{
    vec_free(calendar->soon);
    for (size_t i = 0; i < G_N_ELEMENTS(calendar->bins); i++)
        vec_free(calendar->bins[i]);
}
