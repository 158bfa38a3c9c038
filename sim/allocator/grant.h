/* Giving resources to a subscription during a pass. */
#pragma once

#include "allocator/holdings.h"
#include "allocator/quota.h"

/* Enters in all the books, and in the pass's result, that @subscription gets @resources, which must be free on the
 * agent. Where quota applies, they must be what quota_trim() last returned. The order awaits tree_mend(). */
static inline void grant_make(Allocator *allocator, AgentId id, SubscriptionNode *subscription,
                              const Resources *resources)
{
    Agent *agent = agent_of(allocator, id);

    if (quota_applies(allocator, subscription->node.role))
        quota_charge(allocator, subscription->node.role, resources);
    holdings_grant(allocator, agent, id, subscription, resources);
    agent_set_free(allocator, agent, parts_deduct(allocator->pool, agent->free, resources));
    ledger_charge(allocator, subscription, resources, CHARGE_GRANT);
}
