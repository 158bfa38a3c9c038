#include "base/heap.h"

/* Four children to a node halve the levels, each of which is a cache miss in a large heap. */
enum { CHILDREN = 4 };

static inline size_t earlier(const HeapEntry *at, size_t a, size_t b)
{
    return a + (-(size_t)heap_is_before(&at[b], &at[a]) & (b - a));
}

static void sink_from_top(Heap *heap, HeapEntry entry)
{
    HeapEntry *const at = heap->at;
    size_t hole = 0;

    for (size_t first = 1, last = (size_t)heap->count - 1; first < heap->count; first = CHILDREN * hole + 1) {
        size_t child = earlier(at, earlier(at, first, MIN(first + 1, last)),
                               earlier(at, MIN(first + 2, last), MIN(first + 3, last)));

        if (!heap_is_before(&at[child], &entry))
            break;
        at[hole] = at[child];
        hole = child;
    }
    at[hole] = entry;
}

void heap_push(Heap *heap, HeapEntry entry)
{
    size_t hole = heap->count;

    (void)vec_add(*heap);
    for (; hole > 0 && heap_is_before(&entry, &heap->at[(hole - 1) / CHILDREN]); hole = (hole - 1) / CHILDREN)
        heap->at[hole] = heap->at[(hole - 1) / CHILDREN];
    heap->at[hole] = entry;
}

HeapEntry heap_pop(Heap *heap)
{
    HeapEntry first = heap->at[0];

    heap->count--;
    sink_from_top(heap, heap->at[heap->count]);
    return first;
}

void heap_postpone_first(Heap *heap, SimTime time, uint64_t order)
{
    HeapEntry *const at = heap->at;
    bool stays_first = true;

    at->time = time;
    at->order = order;
    for (size_t child = 1; stays_first && child < MIN(heap->count, CHILDREN + 1U); child++)
        stays_first = !heap_is_before(&at[child], at);
    if (!stays_first)
        sink_from_top(heap, *at);
}
