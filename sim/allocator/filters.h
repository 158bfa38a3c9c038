/* Setting and ending filters. Each is kept with its agent, where a pass looks for it. */
#pragma once

#include "allocator/core.h"

void filters_add(Allocator *allocator, SubscriptionNode *subscription, AgentResourcesList per_agent, bool are_first,
                 SimTime refuse, SimTime now);
void filters_add_one(Allocator *allocator, SubscriptionNode *subscription, AgentResources on_agent, SimTime refuse,
                     SimTime now);
void filters_clear_subscription(Allocator *allocator, SubscriptionNode *subscription, Reason reason);
void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason);
void filters_describe(const void *object, EventLog *log);
void filters_start_waiting(Allocator *allocator, SimTime now);

/* Handles the @count timers that were fired first. */
void filters_expire(Allocator *allocator, uint32_t count);

/* For CLOCK_ON_WALL. With any other, passes give 0 for the time at which they have @reached an agent. */
static inline bool filter_has_lapsed(const Allocator *allocator, const Filter *filter, SimTime reached)
{
    return reached > 0 && allocator->groups.at[filter->group].deadline <= reached;
}

/* The same, and notes it on a filter that no pass has seen before. */
bool filters_note_lapse(const Allocator *allocator, Filter *filter, SimTime reached);

/* Whether a filter of @subscription on @agent contains @resources. */
static ALWAYS_INLINE bool filters_block(const Allocator *allocator, const Agent *agent,
                                        const SubscriptionNode *subscription, const Resources *resources,
                                        SimTime reached)
{
    VEC_EACH (filter, agent->filters)
        if (filter->subscription == subscription->index && !filter_has_lapsed(allocator, filter, reached) &&
            resources_contain(filter->resources, resources))
            return true;
    return false;
}
