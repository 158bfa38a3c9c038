#include "allocator/expiry.h"

static void lane_free(void *object)
{
    Lane *lane = object;

    ring_free(lane->timers);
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
    ring_free(queue->fired);
}

Lane *expiry_queue_switch_lane(ExpiryQueue *queue, SimTime length)
{
    Lane *lane = g_hash_table_lookup(queue->lanes, &length);

    if (queue->last_lane && queue->last_lane->timers.count == 0)
        g_hash_table_remove(queue->lanes, &queue->last_lane->length);
    if (!lane) {
        lane = g_new0(Lane, 1);
        lane->length = length;
        g_hash_table_insert(queue->lanes, &lane->length, lane);
    }
    return queue->last_lane = lane;
}

uint32_t expiry_queue_fire(ExpiryQueue *queue, uint64_t order)
{
    Lane *lane = queue->heads.at[0].item;
    SimTime due = queue->heads.at[0].time;
    uint32_t before = queue->fired.count;

    /* Nor past the head of another lane, the next of which is a child of the heap's first. */
    for (uint32_t i = 1; i < MIN(queue->heads.count, 3); i++)
        if (queue->heads.at[i].time == due)
            order = MIN(order, queue->heads.at[i].order);
    do {
        *ring_add(queue->fired) = ring_first(lane->timers)->ticket;
        ring_drop_first(lane->timers);
    } while (lane->timers.count > 0 && ring_first(lane->timers)->due == due && ring_first(lane->timers)->order < order);

    if (lane->timers.count > 0) {
        heap_postpone_first(&queue->heads, ring_first(lane->timers)->due, ring_first(lane->timers)->order);
    } else {
        heap_pop(&queue->heads);
        if (lane != queue->last_lane)
            g_hash_table_remove(queue->lanes, &lane->length);
    }
    return queue->fired.count - before;
}
