/* What the core keeps of each agent itself: what is free there, and whether passes cover it and find it awake. */
#pragma once

#include "allocator/ledger.h"

/* Makes room for the agents up to @id. */
void agents_cover(Allocator *allocator, AgentId id);
void agents_set_active(Allocator *allocator, AgentId id, bool active);
void agents_request_pass(Allocator *allocator, AgentId id);

/* Whether a pass with a number above @pass has covered it. */
static inline bool agent_was_covered_after(const Allocator *allocator, const Agent *agent, AgentId id, uint32_t pass)
{
    return (agent->active && allocator->last_full_pass > MAX(agent->active_after_pass, pass)) ||
           details_of(allocator, id)->covered_pass > pass;
}

static ALWAYS_INLINE void agent_set_free(Allocator *allocator, Agent *agent, Parts free)
{
    bool is_open = (free.open != NO_RESOURCES || free.reserved != NO_RESOURCES) && agent->active;
    uint64_t opens = (uint64_t)is_open - agent->is_open;

    allocator->full_work.open_agents += opens;
    allocator->full_work.filters += opens * agent->filters.count;
    agent->is_open = is_open;
    if (G_UNLIKELY(agent->had_revocable)) {
        ledger_count_free(allocator, agent->free, -1);
        ledger_count_free(allocator, free, 1);
    }
    agent->free = free;
}

static ALWAYS_INLINE void agent_wake(Allocator *allocator, Agent *agent, AgentId id)
{
    agent->awake = true;
    if (!agent->listed_awake) {
        agent->listed_awake = true;
        allocator->awake.at[allocator->awake.count++] = id; /* it has room for all */
    }
}

/* A loop over scattered agents prefetches a later agent, and then what that one points to. */
enum { AGENT_LEAD = 16, PARTS_LEAD = 8, SET_LEAD = 4 };

static ALWAYS_INLINE void agent_prefetch_free(const Agent *agent)
{
    __builtin_prefetch(agent->free.open);
    if (G_UNLIKELY(agent->free.reserved != NO_RESOURCES)) {
        __builtin_prefetch(agent->free.reserved);
        __builtin_prefetch(&agent->free.reserved->sole_owner);
    }
}

static ALWAYS_INLINE void agent_prefetch_filters(const Agent *agent)
{
    __builtin_prefetch(agent->filters.at);
    __builtin_prefetch((const void *)((uintptr_t)agent->filters.at + agent->filters.count * sizeof(Filter)));
}
