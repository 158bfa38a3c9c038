/* The timers of filters. Those of one length expire in the order they were set, so each length has a plain queue, and
 * only the queues' heads are in a heap. */
#pragma once

#include "base/fifo.h"
#include "base/heap.h"
#include "base/ids.h"

/* Names one filter, which may be gone by the time that it expires. */
typedef struct {
    AgentId agent;
    uint32_t group;
} FilterTimer;

/* Timers that were set back to back at one instant. */
typedef struct {
    SimTime due;
    uint64_t order;
    uint32_t count;
} TimerRun;

/* The timers of one length. Its runs are in the order in which they are due, and their counts add up to its timers. */
typedef struct {
    SimTime length;
    FIFO(TimerRun) runs;
    FIFO(FilterTimer) timers;
} Lane;

/* Each timer is in one place: unstarted, in a lane, or fired. @heads has the first run of each lane that has one. */
typedef struct {
    GHashTable *lanes; /* by length; only those that have timers, and @last_lane */
    Lane *last_lane;
    TimerRun *open_run; /* of @last_lane, if no other timer has been set or fired since */
    SimTime opened_at;
    Heap heads;
    uint64_t next_order;
    FIFO(FilterTimer) fired; /* and not yet handled */
    SimTime stood_still;     /* how far the timers' clock is behind */
    VEC(FilterTimer) unstarted;
} ExpiryQueue;

void expiry_queue_init(ExpiryQueue *queue);
void expiry_queue_clear(ExpiryQueue *queue);

/* Of all its timers. */
uint64_t expiry_queue_count(const ExpiryQueue *queue);

/* Fires the run of timers that is due first. Returns their number. */
uint32_t expiry_queue_fire(ExpiryQueue *queue);

void expiry_queue_open_run(ExpiryQueue *queue, SimTime now, SimTime length);

/* Starts @count timers, and returns them for the caller to fill in. */
static inline FilterTimer *expiry_queue_start(ExpiryQueue *queue, uint32_t count, SimTime now, SimTime length)
{
    if (!queue->open_run || queue->last_lane->length != length || queue->opened_at != now)
        expiry_queue_open_run(queue, now, length);
    queue->open_run->count += count;
    return fifo_extend(queue->last_lane->timers, count);
}

/* For any timer that is set now. */
static inline uint64_t expiry_queue_next_order(ExpiryQueue *queue)
{
    queue->open_run = NULL;
    return queue->next_order++;
}

static inline SimTime expiry_queue_first_time(const ExpiryQueue *queue)
{
    return time_add(heap_first_time(&queue->heads), queue->stood_still);
}
