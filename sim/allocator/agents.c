/* Agents coming, changing and going. */
#include "allocator/core.h"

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
    const Resources *held = NO_RESOURCES;

    VEC_EACH (holding, agent->holdings)
        held = resources_add(pool, held, resources_add(pool, holding->offered, holding->used));
    agent->overcommitted = !resources_contain(agent->total, held);
    agent_set_free(allocator, agent, resources_subtract(pool, agent->total, held));
    agent_wake(allocator, id);
}

void agents_set_total(Allocator *allocator, AgentId id, const Resources *total)
{
    Agent *agent = agent_of(allocator, id);

    ledger_count_total(allocator, agent->total, -1);
    ledger_count_total(allocator, total, 1);
    agent->total = total;
    agent->needs = (uint8_t)config_capabilities_needed(allocator->config, allocator->pool, agent->info, total);
    agents_refresh_free(allocator, id);
}

void agents_set_active(Allocator *allocator, AgentId id, bool active)
{
    Agent *agent = agent_of(allocator, id);

    if (agent->active == active)
        return;
    agent->covered_pass = agent_last_covered(allocator, agent);
    agent->active_after_pass = allocator->pass;
    agent_count_free(allocator, agent, -1);
    agent->active = active;
    agent_count_free(allocator, agent, 1);
    allocator->full_work.agents += active ? 1 : UINT64_MAX;
    agent_wake(allocator, id);
}

void agents_add(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total)
{
    while (allocator->agents.count <= id)
        *vec_add(allocator->agents) = (Agent){.free = NO_RESOURCES, .total = NO_RESOURCES};
    agent_of(allocator, id)->info = info;
    allocator->by_name_is_stale = true;
    agents_set_total(allocator, id, total);
    agents_set_active(allocator, id, true);
    agents_request_pass(allocator, id);
}

void agents_update(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total)
{
    Agent *agent = agent_of(allocator, id);

    if (info->attributes != agent->info->attributes) {
        filters_clear_agent(allocator, id, REASON_AGENT_CHANGED);
        maintenance_clear_filters(allocator, id, NO_ID);
        agent_wake(allocator, id);
        agents_request_pass(allocator, id);
    }
    agent->info = info;
    if (total && total != agent->total) {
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
    agent_of(allocator, id)->info = NULL;
    allocator->by_name_is_stale = true;
}

const Resources *allocator_agent_total(const Allocator *allocator, AgentId agent)
{
    return agent_of(allocator, agent)->total;
}
