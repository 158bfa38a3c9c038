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
    uint64_t fired;      /* and not yet handled */
    SimTime stood_still; /* how far the timers' clock is behind */
    VEC(UnstartedTimer) unstarted;
} ExpiryQueue;

void expiry_queue_init(ExpiryQueue *queue);
void expiry_queue_clear(ExpiryQueue *queue);
void expiry_queue_start(ExpiryQueue *queue, FilterTicket ticket, SimTime now, SimTime length);
FilterTicket expiry_queue_pop(ExpiryQueue *queue);

static inline SimTime expiry_queue_first_time(const ExpiryQueue *queue)
{
    return time_add(heap_first_time(&queue->heads), queue->stood_still);
}
