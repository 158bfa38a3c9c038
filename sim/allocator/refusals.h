/* Which subscriptions have a filter that covers all that is free on an agent. Where filters last long, an agent has
 * hundreds and each pass adds one. A turn then looks only at the new one, as long as the same is free. */
#pragma once

#include "allocator/core.h"

/* A bit for each subscription must not take more memory than the filters do. */
static inline bool refusals_are_worth_keeping(const Allocator *allocator, const Agent *agent)
{
    return allocator->subscriptions.count / CHAR_BIT <= agent->filters.count * sizeof(Filter);
}

/* For an agent with no free reservations, and a clock by which filters do not lapse. */
const Refusals *refusals_get(Allocator *allocator, AgentId id);

static inline bool refusals_have(const Refusals *refusals, const SubscriptionNode *subscription)
{
    return refusals->words.at[subscription->index / 64] >> subscription->index % 64 & 1;
}

void refusals_mark(const Allocator *allocator);
void refusals_free(Allocator *allocator);
