/* The timers of filters. Those of one length expire in the order they were set, so each length has a plain queue, and
 * only the queues' heads are in a heap. */
#pragma once

#include "allocator/allocator.h"
#include "base/heap.h"
#include "base/ring.h"

typedef struct {
    SimTime due;
    uint64_t order;
    FilterTicket ticket;
} Expiry;

typedef struct {
    SimTime length;
    RING(Expiry) timers;
} Lane;

typedef struct {
    FilterTicket ticket;
    SimTime length;
} UnstartedTimer;

typedef struct {
    GHashTable *lanes; /* by length; only those that have timers, and @last_lane */
    Lane *last_lane;
    Heap heads;
    uint64_t next_order;
    RING(FilterTicket) fired; /* and not yet handled */
    SimTime stood_still; /* how far the timers' clock is behind */
    VEC(UnstartedTimer) unstarted;
} ExpiryQueue;

void expiry_queue_init(ExpiryQueue *queue);
void expiry_queue_clear(ExpiryQueue *queue);
Lane *expiry_queue_switch_lane(ExpiryQueue *queue, SimTime length);

/* As allocator_fire_expiries(). */
uint32_t expiry_queue_fire(ExpiryQueue *queue, uint64_t order);

static inline void expiry_queue_start(ExpiryQueue *queue, FilterTicket ticket, SimTime now, SimTime length)
{
    Lane *lane = queue->last_lane && queue->last_lane->length == length ? queue->last_lane : expiry_queue_switch_lane(queue, length);
    SimTime due = time_add(now - queue->stood_still, length);

    if (G_UNLIKELY(lane->timers.count == 0))
        heap_push(&queue->heads, (HeapEntry){due, queue->next_order, lane, 0});
    *ring_add(lane->timers) = (Expiry){due, queue->next_order++, ticket};
}

static inline SimTime expiry_queue_first_time(const ExpiryQueue *queue)
{
    return time_add(heap_first_time(&queue->heads), queue->stood_still);
}
