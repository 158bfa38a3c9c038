#include "allocator/agents.h"

void agents_request_pass(Allocator *allocator, AgentId id)
{
    Agent *agent = agent_of(allocator, id);

    if (!agent->candidate) {
        agent->candidate = true;
        *vec_add(allocator->candidates) = id;
    }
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

void agents_cover(Allocator *allocator, AgentId id)
{
    while (allocator->agents.count <= id)
        add_place(allocator);
}
