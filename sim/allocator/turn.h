/* In each stage of a pass, each agent has a turn: down the roles and their frameworks, until nothing worth offering is
 * left. turn.c has the whole rule, and plain_turn.c the short way through its usual case. Here is what they share.
 *
 * An agent falls asleep after a turn in stage 2 in which quota trimmed nothing. Every subscription has then either
 * taken all that it may, or been refused the whole of it and so any part; that stays true until something wakes the
 * agent.
 *
 * Where there are no short cuts, the walks that they save are made all the same. Such a *needless* walk should find
 * nothing to offer in any order. So it draws no random number, hears no claims and leaves the agent as it is, asleep or
 * awake, and the run goes on as it would have unless the short cut was wrong. */
#pragma once

#include "allocator/filters.h"

/* Filters whose deadline is by @reached have lapsed. */
void turn_take(Allocator *allocator, AgentId id, bool for_guarantees, SimTime reached);
void turn_take_needlessly(Allocator *allocator, AgentId id, bool for_guarantees, SimTime reached);

static inline bool policy_watches_turns(const FilterPolicy *policy)
{
    return policy->on_offer || policy->hears_claims || policy->claim;
}

/* Whether no subscription at all would take it. */
static inline bool is_too_small(const Allocator *allocator, const Resources *set)
{
    return allocator->own_minimums ? set == NO_RESOURCES : !minimum_is_met(allocator->config->minimum, set);
}

static inline bool agent_suits(const Allocator *allocator, const Agent *agent, AgentId id,
                               const SubscriptionNode *subscription)
{
    return rule_admits(agent->needs, subscription->capabilities, subscription->constraints,
                       &details_of(allocator, id)->info);
}

/* Chains the agent's live filters by subscription, so that each subscription finds its own without a search. */
static inline void chain_filters(Allocator *allocator, const Agent *agent, SimTime reached)
{
    const uint64_t turn = ++allocator->turn;
    const uint32_t count = agent->filters.count;
    FilterChain *const chains = allocator->chains.at;
    Filter *const filters = agent->filters.at;

    vec_reserve(allocator->next_filter, count);
    uint32_t *const next = allocator->next_filter.at;
    for (uint32_t i = 0; i < count; i++) {
        FilterChain *chain = &chains[filters[i].subscription];

        if (reached > 0 && filters_note_lapse(allocator, &filters[i], reached))
            continue;
        next[i] = chain->turn == turn ? chain->first : NO_ID;
        *chain = (FilterChain){turn, i};
    }
}

/* For the agent whose filters were chained last. */
static inline bool chain_has_filter(const Allocator *allocator, const Agent *agent,
                                    const SubscriptionNode *subscription, const Resources *resources)
{
    const FilterChain *chain = &allocator->chains.at[subscription->index];

    if (chain->turn != allocator->turn)
        return false;
    for (uint32_t i = chain->first; i != NO_ID; i = allocator->next_filter.at[i])
        if (resources_contain(agent->filters.at[i].resources, resources))
            return true;
    return false;
}
