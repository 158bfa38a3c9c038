/* One call for every holding in the cluster. */
#include "allocator/agents.h"
#include "allocator/holdings.h"

/* What @call is about in @holding; nothing if it does not apply there. */
static inline const Resources *subject_of(const Call *call, const Holding *holding)
{
    if (call->type == CALL_LAUNCH)
        return resources_contain(holding->offered, call->resources) ? call->resources : NO_RESOURCES;
    return call->type == CALL_FINISH ? holding->used : holding->offered;
}

static inline void prefetch(const Allocator *allocator, AgentId id)
{
    holdings_prefetch(allocator, id);
    agent_prefetch_filters(agent_of(allocator, id));
    if (agent_of(allocator, id)->last_client) {
        __builtin_prefetch(agent_of(allocator, id)->last_grant);
        __builtin_prefetch(&agent_of(allocator, id)->last_grant->parts);
    }
}

/* What a launch leaves of an offer with reservations is mostly a set of that agent alone. */
static inline void prefetch_leftover(const Allocator *allocator, const Agent *agent, const Resources *task)
{
    Parts parts = agent->last_client ? agent->last_grant->parts : (Parts){0};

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

static inline void handle_for_client(Allocator *allocator, Client *client, Call *call, SimTime now)
{
    call->framework = client->framework_id;
    call->role = client->path;
    allocator_show_policy(allocator, call, now);
    allocator_handle_at_place(allocator, client, call, now);
}

static inline void handle_on_agent(Allocator *allocator, const Call *model, AgentId id, SimTime now)
{
    const Agent *agent = agent_of(allocator, id);
    Call call = *model;

    call.agent = id;
    if (call.type == CALL_DECLINE && agent->last_client && !holds_offer(details_of(allocator, id))) {
        call.resources = agent->last_grant;
        handle_for_client(allocator, agent->last_client, &call, now);
        return;
    }

    /* Giving back all of one holding moves the last into its place. */
    const AgentDetails *details = holdings_of(allocator, id);
    for (uint32_t i = details->holdings.count; i-- > 0;) {
        call.resources = subject_of(model, &details->holdings.at[i]);
        if (call.resources != NO_RESOURCES)
            handle_for_client(allocator, details->holdings.at[i].client, &call, now);
    }
}

void allocator_handle_everywhere(Allocator *allocator, const Call *call, SimTime now)
{
    allocator->idle_until = 0;
    for (AgentId id = 0; id < allocator->agents.count; id++) {
        if (id + FILTERS_LEAD < allocator->agents.count)
            prefetch(allocator, id + FILTERS_LEAD);
        if (call->type == CALL_LAUNCH && id + HOLDINGS_LEAD < allocator->agents.count)
            prefetch_leftover(allocator, agent_of(allocator, id + HOLDINGS_LEAD), call->resources);
        handle_on_agent(allocator, call, id, now);
    }
}
