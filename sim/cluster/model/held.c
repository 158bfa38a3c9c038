#include "cluster/model/held.h"

typedef struct {
    const RolePath *role;
    AgentId agent;
} PoolKey;

/* Offers in a row of one batch whose holds end together. Some may be held no longer. */
typedef struct {
    OfferId first;
    uint32_t count;
    uint32_t next; /* those before it have been seen to */
    PoolKey keys[];
} Hold;

/* The link that leads to the pool, or ends its agent's list. */
static inline OfferPool **find_link(const Model *model, AgentId agent, const RolePath *role)
{
    OfferPool **link = &model->memory->pools.at[agent];

    while (*link && ((*link)->model != model || (*link)->role != role))
        link = &(*link)->next;
    return link;
}

OfferPool *held_find(const Model *model, AgentId agent, const RolePath *role)
{
    return *find_link(model, agent, role);
}

/* NULL if it is not in @pool, or there is no pool. */
static inline HeldOffer *find_offer(const OfferPool *pool, OfferId id)
{
    for (uint32_t i = 0; pool && i < pool->offers.count; i++)
        if (pool->offers.at[i].id.number == id.number)
            return &pool->offers.at[i];
    return NULL;
}

/* A record keeps its array from one use to the next. */
static OfferPool *open_pool(Model *model, const Offer *offer)
{
    uint32_t slot = slab_add(&model->memory->pool_slab);
    OfferPool *pool = slab_at(&model->memory->pool_slab, slot);

    *pool =
        (OfferPool){.model = model, .role = offer->role, .agent = offer->agent, .slot = slot, .offers = pool->offers};
    list_append(&model->pools, &pool->link, pool);
    return pool;
}

void held_forget_pool(Model *model, OfferPool *pool)
{
    *find_link(model, pool->agent, pool->role) = pool->next;
    pool->offers.count = 0;
    list_remove(&model->pools, &pool->link);
    slab_remove(&model->memory->pool_slab, pool->slot);
}

static inline void forget(Model *model, OfferPool *pool, const HeldOffer *offer)
{
    size_t index = (size_t)(offer - pool->offers.at);

    if (pool->offers.count > 1)
        vec_remove(pool->offers, index);
    else
        held_forget_pool(model, pool);
}

bool held_forget(Model *model, OfferId id, AgentId agent, const RolePath *role)
{
    OfferPool *pool = held_find(model, agent, role);
    const HeldOffer *offer = find_offer(pool, id);

    if (offer)
        forget(model, pool, offer);
    return offer != NULL;
}

static inline void release(Model *model, OfferPool *pool, const HeldOffer *offer)
{
    model_decline(model, offer->id, 1, outbox_refuse_for(model->framework, pool->agent));
    forget(model, pool, offer);
}

void held_add(Model *model, OfferBatch *batch)
{
    bool keeps_one = model->spec->second_offer == SECOND_OFFER_DECLINE;

    for (uint32_t i = 0; i < batch->count; i++) {
        Offer *offer = &batch->at[i];
        OfferId id = offer_id_after(batch->first, i);

        if (!offer->is_open)
            continue;

        OfferPool **link = find_link(model, offer->agent, offer->role);
        if (*link && keeps_one) {
            /* Both go back, so that the allocator joins them. */
            offer->is_open = false;
            model_decline(model, id, 1, outbox_refuse_for(model->framework, offer->agent));
            release(model, *link, (*link)->offers.at);
            continue;
        }
        if (!*link)
            *link = open_pool(model, offer);
        *vec_add((*link)->offers) = (HeldOffer){id, offer->resources};
    }
}

void held_set_timers(Model *model, const OfferBatch *batch, const Offer *first, uint32_t count, SimTime from)
{
    RunContext *run = model->framework->run;
    uint32_t together = model->spec->hold.law || !context_takes_short_cuts(run) ? 1 : count;

    for (const Offer *offer = first; offer < first + count; offer += together) {
        SimTime length = distribution_draw(&model->spec->hold, &model->hold_random);

        if (length == TIME_FOREVER)
            continue;

        Hold *hold = g_malloc(sizeof *hold + together * sizeof(PoolKey));
        *hold = (Hold){.first = batch_id_of(batch, offer), .count = together};
        for (uint32_t i = 0; i < together; i++)
            hold->keys[i] = (PoolKey){offer[i].role, offer[i].agent};
        context_note_pause(run, length);
        heap_push(&model->hold_ends, (HeapEntry){.time = from + length, .order = model->holds_begun++, .item = hold});
    }
}

static bool may_release(Model *model, SimTime now)
{
    const ReleaseLimit *limit = &model->spec->release;

    if (now >= model->release_period_end) {
        model->release_period_end = now + limit->per;
        model->released = 0;
    }
    return limit->per == 0 || model->released < limit->max;
}

/* Returns when the next of its offers can be released, or TIME_FOREVER if none is held any more. */
static SimTime release_hold(Model *model, Hold *hold, SimTime ends)
{
    SimTime now = model_now(model);

    for (; hold->next < hold->count; hold->next++) {
        OfferPool *pool = held_find(model, hold->keys[hold->next].agent, hold->keys[hold->next].role);
        const HeldOffer *offer = find_offer(pool, offer_id_after(hold->first, hold->next));

        if (!offer)
            continue;
        if (ends > now)
            return ends;
        if (!may_release(model, now))
            return model->release_period_end;
        model->released++;
        release(model, pool, offer);
    }
    return TIME_FOREVER;
}

void held_release_due(Model *model)
{
    while (model->hold_ends.count > 0) {
        SimTime next = release_hold(model, model->hold_ends.at->item, model->hold_ends.at->time);

        if (next == TIME_FOREVER) {
            g_free(heap_pop(&model->hold_ends).item);
            continue;
        }
        if (next < model->hold_timer || model->hold_timer <= model_now(model)) {
            model->hold_timer = next;
            framework_set_timer(model->framework, next, DUE_TURN);
        }
        return;
    }
}

void held_release_all(Model *model)
{
    while (model->pools.head) {
        OfferPool *pool = model->pools.head->data;

        release(model, pool, pool->offers.at);
    }
}

void held_mark(const Model *model)
{
    LIST_EACH (OfferPool, pool, model->pools)
        VEC_EACH (offer, pool->offers)
            resources_mark(offer->resources);
}

void held_clear(Model *model)
{
    LIST_EACH (OfferPool, pool, model->pools)
        held_forget_pool(model, pool);
    VEC_EACH (entry, model->hold_ends)
        g_free(entry->item);
    vec_free(model->hold_ends);
}
