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
}

static Lane *switch_lane(ExpiryQueue *queue, SimTime length)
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

void expiry_queue_start(ExpiryQueue *queue, FilterTicket ticket, SimTime now, SimTime length)
{
    Lane *lane = queue->last_lane && queue->last_lane->length == length ? queue->last_lane : switch_lane(queue, length);
    Expiry expiry = {time_add(now - queue->stood_still, length), queue->next_order++, ticket};

    if (lane->timers.count == 0)
        heap_push(&queue->heads, (HeapEntry){expiry.due, expiry.order, lane, 0});
    *ring_add(lane->timers) = expiry;
}

FilterTicket expiry_queue_pop(ExpiryQueue *queue)
{
    Lane *lane = queue->heads.at[0].item;
    FilterTicket ticket = ring_first(lane->timers)->ticket;

    ring_drop_first(lane->timers);
    queue->fired++;
    if (lane->timers.count > 0) {
        heap_postpone_first(&queue->heads, ring_first(lane->timers)->due, ring_first(lane->timers)->order);
        return ticket;
    }
    heap_pop(&queue->heads);
    if (lane != queue->last_lane)
        g_hash_table_remove(queue->lanes, &lane->length);
    return ticket;
}
