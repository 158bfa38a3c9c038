#include "allocator/expiry.h"

static void lane_free(void *object)
{
    Lane *lane = object;

    fifo_free(lane->runs);
    fifo_free(lane->timers);
    g_free(lane);
}

void expiry_queue_init(ExpiryQueue *queue)
{
    *queue = (ExpiryQueue){.lanes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, lane_free)};
}

void expiry_queue_clear(ExpiryQueue *queue)
{
    g_hash_table_unref(queue->lanes);
    vec_free(queue->heads);
    vec_free(queue->unstarted);
    fifo_free(queue->fired);
}

uint64_t expiry_queue_count(const ExpiryQueue *queue)
{
    uint64_t count = (uint64_t)queue->unstarted.count + queue->fired.count;

    VEC_EACH (head, queue->heads)
        count += ((const Lane *)head->item)->timers.count;
    return count;
}

static Lane *switch_lane(ExpiryQueue *queue, SimTime length)
{
    Lane *lane = g_hash_table_lookup(queue->lanes, &length);

    if (queue->last_lane && queue->last_lane->runs.count == 0)
        g_hash_table_remove(queue->lanes, &queue->last_lane->length);
    if (!lane) {
        lane = g_new0(Lane, 1);
        lane->length = length;
        g_hash_table_insert(queue->lanes, &lane->length, lane);
    }
    return queue->last_lane = lane;
}

void expiry_queue_open_run(ExpiryQueue *queue, SimTime now, SimTime length)
{
    Lane *lane = queue->last_lane && queue->last_lane->length == length ? queue->last_lane : switch_lane(queue, length);
    TimerRun run = {time_add(now - queue->stood_still, length), expiry_queue_next_order(queue), 0};

    if (lane->runs.count == 0)
        heap_push(&queue->heads, (HeapEntry){run.due, run.order, lane, 0});
    *(queue->open_run = fifo_add(lane->runs)) = run;
    queue->opened_at = now;
}

uint32_t expiry_queue_fire(ExpiryQueue *queue)
{
    Lane *lane = queue->heads.at[0].item;
    uint32_t count = fifo_first(lane->runs)->count;

    memcpy(fifo_extend(queue->fired, count), fifo_first(lane->timers), count * sizeof(FilterTimer));
    fifo_drop(lane->timers, count);
    fifo_drop_first(lane->runs);
    queue->open_run = NULL;
    if (lane->runs.count > 0) {
        heap_postpone_first(&queue->heads, fifo_first(lane->runs)->due, fifo_first(lane->runs)->order);
    } else {
        heap_pop(&queue->heads);
        if (lane != queue->last_lane)
            g_hash_table_remove(queue->lanes, &lane->length);
    }
    return count;
}
