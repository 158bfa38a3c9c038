#include "base/heap.h"

static inline bool is_before(const HeapEntry *a, const HeapEntry *b)
{
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

static void sink_from_top(Heap *heap, HeapEntry entry)
{
    size_t hole = 0;

    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count && is_before(&heap->at[child + 1], &heap->at[child]);
        if (!is_before(&heap->at[child], &entry))
            break;
        heap->at[hole] = heap->at[child];
        hole = child;
    }
    heap->at[hole] = entry;
}

void heap_push(Heap *heap, HeapEntry entry)
{
    size_t hole = heap->count;

    (void)vec_add(*heap);
    for (; hole > 0 && is_before(&entry, &heap->at[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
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
    sink_from_top(heap, (HeapEntry){time, order, heap->at[0].item, heap->at[0].tag});
}
