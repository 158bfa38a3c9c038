#include "allocator/holding_calls.h"

#include "allocator/filters.h"
#include "allocator/holdings.h"
#include "allocator/hooks.h"
#include "allocator/subscriptions.h"

static ALWAYS_INLINE void handle(Allocator *allocator, SubscriptionNode *subscription, const Call *call, SimTime now)
{
    if (call->resources == NO_RESOURCES)
        return;
    if (call->type == CALL_DECLINE) {
        AgentResources declined = {call->resources, call->agent};

        holdings_decline_one(allocator, subscription, declined);
        filters_add_one(allocator, subscription, declined, refuse_of(call), now);
    } else if (call->type == CALL_LAUNCH) {
        holdings_launch(allocator, call->agent, subscription, call->resources);
    } else if (call->type == CALL_FINISH) {
        holdings_release(allocator, call->agent, subscription, NO_RESOURCES, call->resources);
    } else {
        holdings_add_used(allocator, call->agent, subscription, call->resources);
    }
}

void holding_calls_handle(Allocator *allocator, const Call *call, SimTime now)
{
    handle(allocator, subscriptions_get(allocator, call->framework, call->role), call, now);
}

void holding_calls_decline(Allocator *allocator, const Call *call, AgentResourcesList per_agent, SimTime now)
{
    SubscriptionNode *subscription = subscriptions_get(allocator, call->framework, call->role);
    bool is_row = per_agent.count > 1 && allocator->takes_short_cuts;
    Call single = *call;

    single.type = CALL_DECLINE; /* it is, and now the compiler knows */
    for (uint32_t i = 0; i < per_agent.count && (allocator->watchers.count > 0 || !is_row); i++) {
        single.agent = per_agent.at[i].agent;
        single.resources = per_agent.at[i].resources;
        hooks_show_call(allocator, &single, now);
        if (!is_row)
            handle(allocator, subscription, &single, now);
    }
    if (is_row) {
        bool are_first = holdings_decline(allocator, subscription, per_agent);

        filters_add(allocator, subscription, per_agent, are_first, refuse_of(call), now);
    }
}

/* What @call is about in @holding; nothing if it does not apply there. */
static inline const Resources *subject_of(const Call *call, const Holding *holding)
{
    if (call->type == CALL_LAUNCH)
        return resources_contain(holding->offered, call->resources) ? call->resources : NO_RESOURCES;
    return call->type == CALL_FINISH ? holding->used : holding->offered;
}

static inline void prefetch_filters_and_grant(const Agent *agent)
{
    agent_prefetch_filters(agent);
    if (agent->last_subscription) {
        __builtin_prefetch(agent->last_grant);
        __builtin_prefetch(&agent->last_grant->parts);
    }
}

/* What a launch leaves of an offer with reservations is mostly a set of that agent alone. */
static inline void prefetch_leftover(const Allocator *allocator, const Agent *agent, const Resources *task)
{
    Parts parts = agent->last_subscription ? agent->last_grant->parts : (Parts){0};

    if (parts.open)
        pool_prefetch_by_parts(allocator->pool,
                               (Parts){resources_subtract(allocator->pool, parts.open, task), parts.reserved});
}

static inline bool holds_offer(const AgentDetails *details)
{
    VEC_EACH (holding, details->holdings)
        if (holding->offered != NO_RESOURCES)
            return true;
    return false;
}

static ALWAYS_INLINE void handle_for_holding(Allocator *allocator, const Call *model, CallType type, AgentId id,
                                             Holding holding, SimTime now)
{
    SubscriptionNode *subscription = holding.subscription;
    Call call = call_at_place(type, subscription->framework_id, subscription->path, id, model->resources);

    call.refuse = model->refuse;
    call.resources = subject_of(&call, &holding);
    if (call.resources == NO_RESOURCES)
        return;
    if (G_UNLIKELY(allocator->watchers.count > 0)) {
        Call shown = call; /* a copy, so that the call itself can stay in registers */

        hooks_show_call(allocator, &shown, now);
    }
    handle(allocator, subscription, &call, now);
}

static ALWAYS_INLINE void handle_on_agent(Allocator *allocator, const Call *model, CallType type, AgentId id,
                                          SimTime now)
{
    const Agent *agent = agent_of(allocator, id);

    if (type != CALL_FINISH && !holds_offer(details_of(allocator, id))) {
        if (agent->last_subscription)
            handle_for_holding(allocator, model, type, id,
                               (Holding){agent->last_subscription, agent->last_grant, NO_RESOURCES}, now);
        return;
    }

    /* Giving back all of one holding moves the last into its place. */
    const AgentDetails *details = holdings_of(allocator, id);
    for (uint32_t i = details->holdings.count; i-- > 0;)
        handle_for_holding(allocator, model, type, id, details->holdings.at[i], now);
}

static ALWAYS_INLINE void handle_on_all_agents(Allocator *allocator, const Call *call, CallType type, SimTime now)
{
    allocator->now = now;
    for (AgentId id = 0; id < allocator->agents.count; id++) {
        if (id + PARTS_LEAD < allocator->agents.count)
            prefetch_filters_and_grant(agent_of(allocator, id + PARTS_LEAD));
        if (type == CALL_LAUNCH && id + SET_LEAD < allocator->agents.count)
            prefetch_leftover(allocator, agent_of(allocator, id + SET_LEAD), call->resources);
        handle_on_agent(allocator, call, type, id, now);
    }
}

void holding_calls_handle_for_all(Allocator *allocator, const Call *call, SimTime now)
{
    if (call->type == CALL_DECLINE)
        handle_on_all_agents(allocator, call, CALL_DECLINE, now);
    else if (call->type == CALL_LAUNCH)
        handle_on_all_agents(allocator, call, CALL_LAUNCH, now);
    else
        handle_on_all_agents(allocator, call, CALL_FINISH, now);
}
