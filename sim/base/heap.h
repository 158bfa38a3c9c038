/* A priority queue of things that are due, by time and then by @order. */
#pragma once

#include "base/time.h"
#include "base/vec.h"

typedef struct {
    SimTime time;
    uint64_t order;
    void *item;
    uint32_t tag; /* tells the owner what @item is */
} HeapEntry;

/* No entry is before its parent. A zeroed one is empty. */
typedef VEC(HeapEntry) Heap;

static inline bool heap_is_before(const HeapEntry *a, const HeapEntry *b)
{
    return a->time - (a->order < b->order) < b->time;
}

void heap_push(Heap *heap, HeapEntry entry);
HeapEntry heap_pop(Heap *heap);

/* Gives the first entry a later time or order. */
void heap_postpone_first(Heap *heap, SimTime time, uint64_t order);

static inline SimTime heap_first_time(const Heap *heap)
{
    return heap->count ? heap->at[0].time : TIME_FOREVER;
}
