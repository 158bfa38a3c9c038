/* What each client holds on each agent. */
#include "allocator/core.h"

bool holdings_merge_grant(Allocator *allocator, const Holding *holding, const Grant *grant)
{
    if (holding->grant_index >= allocator->result.grants.count)
        return false;

    Grant *earlier = &allocator->result.grants.at[holding->grant_index];
    if (earlier->agent != grant->agent || earlier->framework != grant->framework || earlier->role != grant->role)
        return false;
    earlier->resources = resources_add(allocator->pool, earlier->resources, grant->resources);
    return true;
}

void holdings_add_used(Allocator *allocator, AgentId id, Client *client, const Resources *resources)
{
    Agent *agent = agent_of(allocator, id);

    if (resources == NO_RESOURCES)
        return;
    Holding *holding = holdings_find_or_add(agent, client);
    client_refresh(allocator, client);
    ledger_charge(allocator, client, resources, holding->used == NO_RESOURCES ? CHARGE_ADDED : CHARGE_ADDED_MORE);
    holding->used = resources_add(allocator->pool, holding->used, resources);
    agent->overcommitted |= !resources_contain(agent->free, resources);
    agent_set_free(allocator, agent, resources_subtract(allocator->pool, agent->free, resources));
}

void holdings_launch(Allocator *allocator, AgentId id, Client *client, const Resources *resources)
{
    Holding *holding = holdings_find(agent_of(allocator, id), client);

    g_assert(holding);
    holding->offered = resources_subtract(allocator->pool, holding->offered, resources);
    holding->used = resources_add(allocator->pool, holding->used, resources);
}

/* All but the ledger. */
static inline void release(Allocator *allocator, AgentId id, Client *client, const Resources *offered,
                           const Resources *used)
{
    ResourcePool *pool = allocator->pool;
    Agent *agent = agent_of(allocator, id);
    Holding *holding = holdings_find(agent, client);

    g_assert(holding);
    holding->offered = resources_subtract(pool, holding->offered, offered);
    holding->used = resources_subtract(pool, holding->used, used);
    if (holding->offered == NO_RESOURCES && holding->used == NO_RESOURCES) {
        if (holding != &agent->holdings.at[--agent->holdings.count])
            *holding = agent->holdings.at[agent->holdings.count];
        client->holding_count--;
    }
    if (G_UNLIKELY(agent->overcommitted)) {
        agents_refresh_free(allocator, id);
        return;
    }
    agent_set_free(allocator, agent, resources_add(pool, agent->free, resources_add(pool, offered, used)));
    agent_wake(allocator, id);
}

void holdings_release(Allocator *allocator, AgentId id, Client *client, const Resources *offered, const Resources *used)
{
    release(allocator, id, client, offered, used);
    ledger_charge(allocator, client, resources_add(allocator->pool, offered, used), CHARGE_RELEASE);
    if (!client->subscribed)
        client_refresh(allocator, client);
}

void holdings_decline(Allocator *allocator, Client *client, Spots spots)
{
    Narrow change = {0};

    for (uint32_t i = 0; i < spots.count; i++) {
        const Resources *resources = spots.at[i].resources;

        if (i + 12 < spots.count)
            agents_prefetch(allocator, spots.at[i + 12].agent, spots.at[i + 6].agent);
        release(allocator, spots.at[i].agent, client, resources, NO_RESOURCES);
        if (is_simple(resources))
            change -= resources->scalars;
        else
            ledger_charge_items(allocator, client, resources, CHARGE_RELEASE);
    }
    ledger_charge_plain(allocator, client, &change, 0);
    if (!client->subscribed)
        client_refresh(allocator, client);
}

/* With @only NULL, of every framework. */
void holdings_release_all(Allocator *allocator, AgentId id, const Framework *only)
{
    const Agent *agent = agent_of(allocator, id);

    for (uint32_t i = agent->holdings.count; i-- > 0;) {
        Holding holding = agent->holdings.at[i];

        if (!only || holding.client->framework == only)
            holdings_release(allocator, id, holding.client, holding.offered, holding.used);
    }
}

/* With @client NULL, an operator's. */
bool holdings_convert(Allocator *allocator, AgentId id, Client *client, Conversion conversion)
{
    Agent *agent = agent_of(allocator, id);

    if (client) {
        Holding *holding = holdings_find(agent, client);

        g_assert(holding);
        holding->offered = conversion_apply(allocator->pool, conversion, holding->offered);
        ledger_charge(allocator, client, conversion.consumed, CHARGE_RELEASE);
        ledger_charge(allocator, client, conversion.produced, CHARGE_MORE);
    } else if (!resources_contain(agent->free, conversion.consumed)) {
        return false;
    }
    agents_set_total(allocator, id, conversion_apply(allocator->pool, conversion, agent->total));
    return true;
}

uint32_t allocator_holding_count(const Allocator *allocator, AgentId agent)
{
    return agent_of(allocator, agent)->holdings.count;
}

HoldingView allocator_holding(const Allocator *allocator, AgentId agent, uint32_t index)
{
    const Holding *holding = &agent_of(allocator, agent)->holdings.at[index];

    return (HoldingView){holding->client->framework_id, holding->client->path, holding->offered, holding->used};
}
