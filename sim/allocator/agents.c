#include "allocator/agents.h"

#include "allocator/filters.h"
#include "allocator/holdings.h"
#include "allocator/ledger.h"
#include "allocator/maintenance.h"

void agents_request_pass(Allocator *allocator, AgentId id)
{
    Agent *agent = agent_of(allocator, id);

    if (!agent->candidate) {
        agent->candidate = true;
        *vec_add(allocator->candidates) = id;
    }
}

void agents_refresh_free(Allocator *allocator, AgentId id)
{
    ResourcePool *pool = allocator->pool;
    Agent *agent = agent_of(allocator, id);
    const AgentDetails *details = holdings_of(allocator, id);
    const Resources *held = NO_RESOURCES;

    VEC_EACH (holding, details->holdings)
        held = resources_add(pool, held, resources_add(pool, holding->offered, holding->used));
    agent->overcommitted = !resources_contain(details->total, held);
    agent_set_free(allocator, agent, resources_parts(pool, resources_subtract(pool, details->total, held)));
    agent_wake(allocator, agent, id);
}

void agents_set_total(Allocator *allocator, AgentId id, const Resources *total)
{
    Agent *agent = agent_of(allocator, id);
    AgentDetails *details = details_of(allocator, id);

    ledger_count_total(allocator, details->total, -1);
    ledger_count_total(allocator, total, 1);
    details->total = total;
    agent->had_revocable |= (total->traits & TRAIT_REVOCABLE) != 0;
    agent->needs = (uint8_t)rule_capabilities_needed(allocator->config, allocator->pool, details->info, total);
    agents_refresh_free(allocator, id);
}

void agents_set_active(Allocator *allocator, AgentId id, bool active)
{
    Agent *agent = agent_of(allocator, id);

    if (agent->active == active)
        return;
    if (agent_was_covered_after(allocator, agent, id, details_of(allocator, id)->covered_pass))
        details_of(allocator, id)->covered_pass = allocator->last_full_pass;
    agent->active_after_pass = allocator->pass;
    agent->active = active;
    agent_set_free(allocator, agent, agent->free);
    allocator->full_work.agents += active ? 1 : UINT64_MAX;
    agent_wake(allocator, agent, id);
}

static void add_place(Allocator *allocator)
{
    *vec_add(allocator->details) = (AgentDetails){.total = NO_RESOURCES};
    vec_reserve(allocator->awake, allocator->details.count);
    if (allocator->agents.capacity < allocator->details.capacity) {
        Agent *agents = aligned_new0(allocator->details.capacity * sizeof(Agent));

        if (allocator->agents.count > 0)
            memcpy(agents, allocator->agents.at, allocator->agents.count * sizeof(Agent));
        free(allocator->agents.at);
        allocator->agents.at = agents;
        allocator->agents.capacity = allocator->details.capacity;
    }
    allocator->agents.at[allocator->agents.count++] = (Agent){.free = {NO_RESOURCES, NO_RESOURCES}};
}

void agents_add(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total)
{
    while (allocator->agents.count <= id)
        add_place(allocator);
    details_of(allocator, id)->info = info;
    allocator->by_name_is_stale = true;
    agents_set_total(allocator, id, total);
    agents_set_active(allocator, id, true);
    agents_request_pass(allocator, id);
}

void agents_update(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total)
{
    AgentDetails *details = details_of(allocator, id);

    if (info->attributes != details->info->attributes) {
        filters_clear_agent(allocator, id, REASON_AGENT_CHANGED);
        maintenance_clear_filters(allocator, id, NO_ID);
        agent_wake(allocator, agent_of(allocator, id), id);
        agents_request_pass(allocator, id);
    }
    details->info = info;
    if (total && total != details->total) {
        agents_set_total(allocator, id, total);
        agents_request_pass(allocator, id);
    }
}

void agents_remove(Allocator *allocator, AgentId id)
{
    holdings_release_all(allocator, id, NULL);
    filters_clear_agent(allocator, id, REASON_AGENT_REMOVED);
    maintenance_reset(allocator, id, false);
    agents_set_active(allocator, id, false);
    agents_set_total(allocator, id, NO_RESOURCES);
    details_of(allocator, id)->info = NULL;
    allocator->by_name_is_stale = true;
}

const Resources *allocator_agent_total(const Allocator *allocator, AgentId agent)
{
    return details_of(allocator, agent)->total;
}
