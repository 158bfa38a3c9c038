/* What each client holds on each agent. */
#pragma once

#include "allocator/core.h"

/* The agent's details, with its holdings brought up to date. */
AgentDetails *holdings_of(Allocator *allocator, AgentId id);

static inline void holdings_prefetch(const Allocator *allocator, AgentId id)
{
    const AgentDetails *details = details_of(allocator, id);

    for (uint32_t i = 0; i < details->holdings.count; i += 2)
        __builtin_prefetch(&details->holdings.at[i]);
}

static inline void holdings_prefetch_ahead(const Allocator *allocator, AgentId later, AgentId sooner)
{
    __builtin_prefetch(details_of(allocator, later));
    holdings_prefetch(allocator, sooner);
}

/* For an agent that has a last grant: adds @grant to the one that this pass has made at the same place, if there is
 * one, and returns whether there is. */
bool holdings_merge_grant(Allocator *allocator, Grant grant);

/* The caller sees to what is free, and to the ledger. */
static ALWAYS_INLINE void holdings_grant(Allocator *allocator, Agent *agent, AgentId id, Client *client,
                                         const Resources *resources)
{
    if (G_LIKELY(!agent->last_client) ||
        !holdings_merge_grant(allocator, (Grant){client->framework_id, id, client->path, resources})) {
        agent->last_grant_index = allocator->result.grants.count;
        *vec_add(allocator->result.grants) = (Grant){client->framework_id, id, client->path, resources};
    }
    agent->last_client = client;
    agent->last_grant = resources;
    client->holding_count++;
}

void holdings_add_used(Allocator *allocator, AgentId id, Client *client, const Resources *resources);
void holdings_launch(Allocator *allocator, AgentId id, Client *client, const Resources *resources);
void holdings_release(Allocator *allocator, AgentId id, Client *client, const Resources *offered,
                      const Resources *used);

/* True if each of @per_agent was the last grant of its agent, so that none has been declined on since the last pass. */
bool holdings_decline(Allocator *allocator, Client *client, AgentResourcesList per_agent);
void holdings_release_all(Allocator *allocator, AgentId id, const Framework *only);
bool holdings_convert(Allocator *allocator, AgentId id, Client *client, Conversion conversion);
