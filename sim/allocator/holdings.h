/* What each subscription holds on each agent, and so what is free there. What is given back must be held. */
#pragma once

#include "allocator/agents.h"

void holdings_enter_last_grant(Allocator *allocator, AgentId id);

/* The agent's details, with its holdings brought up to date. */
static inline AgentDetails *holdings_of(Allocator *allocator, AgentId id)
{
    if (agent_of(allocator, id)->last_subscription)
        holdings_enter_last_grant(allocator, id);
    return details_of(allocator, id);
}

/* For a loop over agents whose offers are held: the details of a @later one, and the holdings of a @sooner one. */
static inline void holdings_prefetch(const Allocator *allocator, AgentId later, AgentId sooner)
{
    const AgentDetails *details = details_of(allocator, sooner);

    __builtin_prefetch(details_of(allocator, later));
    for (uint32_t i = 0; i < details->holdings.count; i += 2)
        __builtin_prefetch(&details->holdings.at[i]);
}

/* NULL if it holds nothing there. */
const Holding *holdings_find(Allocator *allocator, AgentId id, const SubscriptionNode *subscription);

/* Works out what is free from the total and the holdings. */
void holdings_refresh_free(Allocator *allocator, AgentId id);
void holdings_set_total(Allocator *allocator, AgentId id, const Resources *total);

/* Adds @grant to the one that this pass has made at the same place, if there is
 * one, and returns whether there is. */
bool holdings_merge_grant(Allocator *allocator, Grant grant);

/* The caller sees to what is free, and to the ledger. */
static ALWAYS_INLINE void holdings_grant(Allocator *allocator, Agent *agent, AgentId id, SubscriptionNode *subscription,
                                         const Resources *resources)
{
    if (G_LIKELY(!agent->last_subscription && allocator->takes_short_cuts) ||
        !holdings_merge_grant(allocator, (Grant){subscription->framework_id, id, subscription->path, resources})) {
        agent->last_grant_index = allocator->result.grants.count;
        *vec_add(allocator->result.grants) = (Grant){subscription->framework_id, id, subscription->path, resources};
    }
    agent->last_subscription = subscription;
    agent->last_grant = resources;
    subscription->holding_count++;
    if (G_UNLIKELY(!allocator->takes_short_cuts))
        holdings_of(allocator, id);
}

void holdings_add_used(Allocator *allocator, AgentId id, SubscriptionNode *subscription, const Resources *resources);
void holdings_launch(Allocator *allocator, AgentId id, SubscriptionNode *subscription, const Resources *resources);
void holdings_release(Allocator *allocator, AgentId id, SubscriptionNode *subscription, const Resources *offered,
                      const Resources *used);

/* True if each of @per_agent was the last grant of its agent, so that none has been declined on since the last pass. */
bool holdings_decline(Allocator *allocator, SubscriptionNode *subscription, AgentResourcesList per_agent);
void holdings_decline_one(Allocator *allocator, SubscriptionNode *subscription, AgentResources on_agent);

void holdings_release_all(Allocator *allocator, AgentId id, const Framework *only);
bool holdings_convert(Allocator *allocator, AgentId id, SubscriptionNode *subscription, Conversion conversion);
