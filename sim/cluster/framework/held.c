/* Offers that a framework keeps for later work, pooled by agent and role. */
#include "cluster/framework/framework.h"

static uint64_t pool_key(const Offer *offer)
{
    return (uint64_t)offer->role->id << 32 | offer->agent;
}

OfferPool *held_find(const Framework *framework, const Offer *offer)
{
    uint64_t key = pool_key(offer);

    return g_hash_table_lookup(framework->pools, &key);
}

static void offer_pool_free(void *object)
{
    OfferPool *pool = object;

    vec_free(pool->offers);
    g_free(pool);
}

OfferPool *held_add(Framework *framework, Offer *offer)
{
    if (!framework->pools)
        framework->pools = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, offer_pool_free);

    OfferPool *pool = held_find(framework, offer);
    if (!pool) {
        pool = g_new0(OfferPool, 1);
        pool->key = pool_key(offer);
        g_hash_table_insert(framework->pools, &pool->key, pool);
        list_append(&framework->pool_order, &pool->link, pool);
    }
    offer->state = OFFER_HELD;
    *vec_add(pool->offers) = offer;
    return pool;
}

void held_remove(Framework *framework, Offer *offer)
{
    OfferPool *pool = held_find(framework, offer);

    offer->state = OFFER_DONE;
    vec_remove_value(pool->offers, offer);
    if (pool->offers.count == 0) {
        list_remove(&framework->pool_order, &pool->link);
        g_hash_table_remove(framework->pools, &pool->key);
    }
}

/* The entry stays if the offer goes sooner, and keeps its batch alive. */
void held_set_timer(Cluster *cluster, Framework *framework, Offer *offer, SimTime from)
{
    SimTime hold = distribution_draw(&framework->spec->hold, &framework->hold_random);

    if (hold == TIME_FOREVER)
        return;
    cluster->longest_pause = MAX(cluster->longest_pause, hold);
    offer->batch->references++;
    heap_push(&framework->hold_ends, (HeapEntry){from + hold, cluster->next_order++, offer, 0});
}

static bool may_release(const Cluster *cluster, Framework *framework)
{
    const ReleaseLimit *limit = &framework->spec->release;

    if (cluster->now >= framework->release_period_end) {
        framework->release_period_end = cluster->now + limit->per;
        framework->released = 0;
    }
    return limit->per == 0 || framework->released < limit->max;
}

static void release(Framework *framework, Offer *offer)
{
    held_remove(framework, offer);
    scheduler_decline(framework, offer, 1);
}

void held_release_due(Cluster *cluster, Framework *framework)
{
    SimTime next = TIME_FOREVER;

    while (framework->hold_ends.count > 0 && next == TIME_FOREVER) {
        HeapEntry first = framework->hold_ends.at[0];
        Offer *offer = first.item;

        if (offer->state == OFFER_HELD && first.time > cluster->now) {
            next = first.time;
        } else if (offer->state == OFFER_HELD && !may_release(cluster, framework)) {
            next = framework->release_period_end;
        } else {
            heap_pop(&framework->hold_ends);
            if (offer->state == OFFER_HELD) {
                framework->released++;
                release(framework, offer);
            }
            batch_release(cluster, offer->batch);
        }
    }
    if (next != TIME_FOREVER && (next < framework->hold_timer || framework->hold_timer <= cluster->now)) {
        framework->hold_timer = next;
        agenda_add(cluster, next, DUE_HOLD_ENDS, framework);
    }
}

void held_release_all(Framework *framework)
{
    while (framework->pool_order.head)
        release(framework, ((OfferPool *)framework->pool_order.head->data)->offers.at[0]);
}

void held_clear(Framework *framework)
{
    g_clear_pointer(&framework->pools, g_hash_table_unref);
    vec_free(framework->hold_ends);
}
