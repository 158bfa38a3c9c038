/* Offers that a framework keeps for later work, pooled by agent and role. */
#include "cluster/framework/framework.h"

enum { LEAD = 8 }; /* how far ahead pools are asked for */

/* The link that leads to the offer's pool, or ends its agent's list. */
static inline OfferPool **find_link(const Cluster *cluster, const Framework *framework, const Offer *offer)
{
    OfferPool **link = &cluster->pools.at[offer->agent];

    while (*link && ((*link)->framework != framework || (*link)->role != offer->role))
        link = &(*link)->next;
    return link;
}

OfferPool *held_find(const Cluster *cluster, const Framework *framework, const Offer *offer)
{
    return offer->agent < cluster->pools.count ? *find_link(cluster, framework, offer) : NULL;
}

static OfferPool *take_spare_pool(Cluster *cluster)
{
    if (cluster->spare_pools.count == 0)
        return g_new0(OfferPool, 1);
    if (cluster->spare_pools.count > LEAD) {
        const OfferPool *later = cluster->spare_pools.at[cluster->spare_pools.count - LEAD];

        __builtin_prefetch(later);
        __builtin_prefetch(&later->round);
    }
    return cluster->spare_pools.at[--cluster->spare_pools.count];
}

OfferPool *held_add(Cluster *cluster, Framework *framework, Offer *offer)
{
    vec_cover(cluster->pools, offer->agent);

    OfferPool **link = find_link(cluster, framework, offer);
    OfferPool *pool = *link;
    if (!pool) {
        *link = pool = take_spare_pool(cluster);
        *pool = (OfferPool){.framework = framework, .role = offer->role, .offers = pool->offers};
        list_append(&framework->pool_order, &pool->link, pool);
    }
    offer->state = OFFER_HELD;
    *vec_add(pool->offers) = offer;
    return pool;
}

void held_remove(Cluster *cluster, Framework *framework, Offer *offer)
{
    OfferPool **link = find_link(cluster, framework, offer);
    OfferPool *pool = *link;

    g_assert(pool);
    offer->state = OFFER_DONE;
    if (pool->offers.count > 1) {
        vec_remove_value(pool->offers, offer);
        return;
    }
    pool->offers.count = 0;
    list_remove(&framework->pool_order, &pool->link);
    *link = pool->next;
    pool->next = NULL;
    *vec_add(cluster->spare_pools) = pool;
}

/* An entry stays if its offers go sooner, and keeps their batch alive. */
void held_set_timers(Cluster *cluster, Framework *framework, Offer *first, uint32_t count, SimTime from)
{
    uint32_t together = framework->spec->hold.law ? 1 : count;

    for (Offer *offer = first; offer < first + count; offer += together) {
        SimTime hold = distribution_draw(&framework->spec->hold, &framework->hold_random);

        if (hold == TIME_FOREVER)
            continue;
        cluster->longest_pause = MAX(cluster->longest_pause, hold);
        offer->batch->references++;
        heap_push(&framework->hold_ends, (HeapEntry){from + hold, cluster->next_order++, offer, together});
    }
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

static void release(Cluster *cluster, Framework *framework, Offer *offer)
{
    held_remove(cluster, framework, offer);
    scheduler_decline(cluster, framework, offer, 1);
}

/* Declines @second, and the offer of its agent that is held, so that the allocator joins them. */
void held_release_both(Cluster *cluster, Framework *framework, Offer *second)
{
    scheduler_decline(cluster, framework, second, 1);
    release(cluster, framework, held_find(cluster, framework, second)->offers.at[0]);
}

void held_release_due(Cluster *cluster, Framework *framework)
{
    SimTime next = TIME_FOREVER;

    while (framework->hold_ends.count > 0 && next == TIME_FOREVER) {
        HeapEntry *first = framework->hold_ends.at;
        Offer *offer = first->item;

        if (offer->state == OFFER_HELD && first->time > cluster->now) {
            next = first->time;
        } else if (offer->state == OFFER_HELD && !may_release(cluster, framework)) {
            next = framework->release_period_end;
        } else {
            if (first->tag > LEAD)
                __builtin_prefetch(cluster->pools.at[offer[LEAD].agent]);
            if (offer->state == OFFER_HELD) {
                framework->released++;
                release(cluster, framework, offer);
            }
            first->item = offer + 1;
            if (--first->tag == 0) {
                heap_pop(&framework->hold_ends);
                batch_release(cluster, offer->batch);
            }
        }
    }
    if (next != TIME_FOREVER && (next < framework->hold_timer || framework->hold_timer <= cluster->now)) {
        framework->hold_timer = next;
        agenda_add(cluster, next, DUE_HOLD_ENDS, framework);
    }
}

void held_release_all(Cluster *cluster, Framework *framework)
{
    while (framework->pool_order.head)
        release(cluster, framework, ((OfferPool *)framework->pool_order.head->data)->offers.at[0]);
}

static void free_pools(OfferPool *pool)
{
    for (OfferPool *next; pool; pool = next) {
        next = pool->next;
        vec_free(pool->offers);
        g_free(pool);
    }
}

void held_clear(Cluster *cluster)
{
    VEC_EACH (first, cluster->pools)
        free_pools(*first);
    VEC_EACH (pool, cluster->spare_pools)
        free_pools(*pool);
    vec_free(cluster->spare_pools);
    vec_free(cluster->pools);
}
