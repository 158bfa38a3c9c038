#include "allocator/holding_calls.h"

#include "allocator/filters.h"
#include "allocator/holdings.h"
#include "allocator/hooks.h"
#include "allocator/subscriptions.h"

static inline void decline(Allocator *allocator, SubscriptionNode *subscription, AgentResourcesList per_agent,
                           const Call *call, SimTime now)
{
    bool are_first = holdings_decline(allocator, subscription, per_agent);

    filters_add(allocator, subscription, per_agent, are_first, refuse_of(call), now);
}

static inline void handle(Allocator *allocator, SubscriptionNode *subscription, const Call *call, SimTime now)
{
    if (call->resources == NO_RESOURCES)
        return;
    if (call->type == CALL_DECLINE)
        decline(allocator, subscription, (AgentResourcesList){&(AgentResources){call->resources, call->agent}, 1}, call,
                now);
    else if (call->type == CALL_LAUNCH)
        holdings_launch(allocator, call->agent, subscription, call->resources);
    else if (call->type == CALL_FINISH)
        holdings_release(allocator, call->agent, subscription, NO_RESOURCES, call->resources);
    else
        holdings_add_used(allocator, call->agent, subscription, call->resources);
}

void holding_calls_handle(Allocator *allocator, const Call *call, SimTime now)
{
    handle(allocator, subscriptions_get(allocator, call->framework, call->role), call, now);
}

void holding_calls_decline(Allocator *allocator, const Call *call, AgentResourcesList per_agent, SimTime now)
{
    SubscriptionNode *subscription = subscriptions_get(allocator, call->framework, call->role);
    Call single = *call;

    for (uint32_t i = 0; i < per_agent.count && (allocator->watchers.count > 0 || !allocator->takes_short_cuts); i++) {
        single.agent = per_agent.at[i].agent;
        single.resources = per_agent.at[i].resources;
        hooks_show_call(allocator, &single, now);
        if (!allocator->takes_short_cuts)
            handle(allocator, subscription, &single, now);
    }
    if (allocator->takes_short_cuts)
        decline(allocator, subscription, per_agent, call, now);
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

static inline void handle_for_subscription(Allocator *allocator, SubscriptionNode *subscription, Call *call,
                                           SimTime now)
{
    call->framework = subscription->framework_id;
    call->role = subscription->path;
    hooks_show_call(allocator, call, now);
    handle(allocator, subscription, call, now);
}

static inline void handle_on_agent(Allocator *allocator, const Call *model, AgentId id, SimTime now)
{
    const Agent *agent = agent_of(allocator, id);
    Call call = *model;

    call.agent = id;
    if (call.type == CALL_DECLINE && agent->last_subscription && !holds_offer(details_of(allocator, id))) {
        call.resources = agent->last_grant;
        handle_for_subscription(allocator, agent->last_subscription, &call, now);
        return;
    }

    /* Giving back all of one holding moves the last into its place. */
    const AgentDetails *details = holdings_of(allocator, id);
    for (uint32_t i = details->holdings.count; i-- > 0;) {
        call.resources = subject_of(model, &details->holdings.at[i]);
        if (call.resources != NO_RESOURCES)
            handle_for_subscription(allocator, details->holdings.at[i].subscription, &call, now);
    }
}

void holding_calls_handle_for_all(Allocator *allocator, const Call *call, SimTime now)
{
    for (AgentId id = 0; id < allocator->agents.count; id++) {
        if (id + PARTS_LEAD < allocator->agents.count)
            prefetch_filters_and_grant(agent_of(allocator, id + PARTS_LEAD));
        if (call->type == CALL_LAUNCH && id + SET_LEAD < allocator->agents.count)
            prefetch_leftover(allocator, agent_of(allocator, id + SET_LEAD), call->resources);
        handle_on_agent(allocator, call, id, now);
    }
}
