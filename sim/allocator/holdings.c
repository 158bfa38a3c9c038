#include "allocator/holdings.h"

#include "allocator/agents.h"
#include "allocator/frameworks.h"
#include "allocator/ledger.h"

static inline Holding *find(AgentDetails *details, const Client *client)
{
    /* Offers are usually in the newest holding. */
    for (uint32_t i = details->holdings.count; i-- > 0;)
        if (details->holdings.at[i].client == client)
            return &details->holdings.at[i];
    return NULL;
}

static inline Holding *find_or_add(AgentDetails *details, Client *client)
{
    Holding *holding = find(details, client);

    if (!holding) {
        holding = vec_add(details->holdings);
        *holding = (Holding){client, NO_RESOURCES, NO_RESOURCES};
        client->holding_count++;
    }
    return holding;
}

AgentDetails *holdings_of(Allocator *allocator, AgentId id)
{
    Agent *agent = agent_of(allocator, id);
    AgentDetails *details = details_of(allocator, id);
    Client *client = agent->last_client;

    if (client) {
        Holding *holding = find_or_add(details, client);

        holding->offered = resources_add(allocator->pool, holding->offered, agent->last_grant);
        client->holding_count--;
        agent->last_client = NULL;
    }
    return details;
}

bool holdings_merge_grant(Allocator *allocator, Grant grant)
{
    Grant *const grants = allocator->result.grants.at;
    const uint32_t count = allocator->result.grants.count;
    const uint32_t last = agent_of(allocator, grant.agent)->last_grant_index;

    holdings_of(allocator, grant.agent);
    vec_cover(allocator->earlier_grants, count);
    /* An index that is left from another pass leads to another agent's grant, or not backwards. */
    for (uint32_t i = last, later = count; i < later && grants[i].agent == grant.agent;
         later = i, i = allocator->earlier_grants.at[i])
        if (grants[i].framework == grant.framework && grants[i].role == grant.role) {
            grants[i].resources = resources_add(allocator->pool, grants[i].resources, grant.resources);
            return true;
        }
    allocator->earlier_grants.at[count] = last;
    return false;
}

void holdings_add_used(Allocator *allocator, AgentId id, Client *client, const Resources *resources)
{
    Agent *agent = agent_of(allocator, id);

    if (resources == NO_RESOURCES)
        return;
    Holding *holding = find_or_add(holdings_of(allocator, id), client);
    client_refresh(allocator, client);
    ledger_charge(allocator, client, resources, holding->used == NO_RESOURCES ? CHARGE_ADDED : CHARGE_ADDED_MORE);
    holding->used = resources_add(allocator->pool, holding->used, resources);
    agent->overcommitted |= !parts_contain(allocator->pool, agent->free, resources);
    agent_take_free(allocator, agent, resources);
}

void holdings_launch(Allocator *allocator, AgentId id, Client *client, const Resources *resources)
{
    Holding *holding = find(holdings_of(allocator, id), client);

    g_assert(holding);
    holding->offered = resources_subtract(allocator->pool, holding->offered, resources);
    holding->used = resources_add(allocator->pool, holding->used, resources);
}

static void take_from_holding(Allocator *allocator, AgentId id, Client *client, const Resources *offered,
                              const Resources *used)
{
    AgentDetails *details = holdings_of(allocator, id);
    Holding *holding = find(details, client);

    g_assert(holding);
    holding->offered = resources_subtract(allocator->pool, holding->offered, offered);
    holding->used = resources_subtract(allocator->pool, holding->used, used);
    if (holding->offered == NO_RESOURCES && holding->used == NO_RESOURCES) {
        *holding = details->holdings.at[--details->holdings.count];
        client->holding_count--;
    }
}

static ALWAYS_INLINE void return_to_free(Allocator *allocator, Agent *agent, AgentId id, const Resources *released)
{
    if (G_UNLIKELY(agent->overcommitted)) {
        agents_refresh_free(allocator, id);
        return;
    }
    agent_set_free(allocator, agent, parts_add(allocator->pool, agent->free, released));
    agent_wake(allocator, agent, id);
}

void holdings_release(Allocator *allocator, AgentId id, Client *client, const Resources *offered, const Resources *used)
{
    const Resources *released = resources_add(allocator->pool, offered, used);

    take_from_holding(allocator, id, client, offered, used);
    return_to_free(allocator, agent_of(allocator, id), id, released);
    ledger_charge(allocator, client, released, CHARGE_RELEASE);
    if (!client->subscribed)
        client_refresh(allocator, client);
}

bool holdings_decline(Allocator *allocator, Client *client, AgentResourcesList per_agent)
{
    Agent *const agents = allocator->agents.at;
    Narrow sum = {0};
    bool are_first = true;

    PER_AGENT_EACH(on_agent, per_agent)
    {
        const Resources *resources = on_agent->resources;
        AgentId id = on_agent->agent;
        Agent *agent = &agents[id];

        if (on_agent_end - on_agent > AGENT_LEAD)
            __builtin_prefetch(&agents[on_agent[AGENT_LEAD].agent]);
        if (G_UNLIKELY(!are_first) && on_agent_end - on_agent > FILTERS_LEAD)
            holdings_prefetch_ahead(allocator, on_agent[FILTERS_LEAD].agent, on_agent[HOLDINGS_LEAD].agent);
        sum = narrow_plus(sum, ledger_charge_all_but_simple(allocator, client, resources, CHARGE_RELEASE)->scalars);
        if (G_LIKELY(agent->last_client == client && agent->last_grant == resources)) {
            agent->last_client = NULL;
            client->holding_count--;
        } else {
            take_from_holding(allocator, id, client, resources, NO_RESOURCES);
            are_first = false;
        }
        return_to_free(allocator, agent, id, resources);
    }
    ledger_charge_plain(allocator, &client->node, sum, -1, 0);
    if (!client->subscribed)
        client_refresh(allocator, client);
    return are_first;
}

/* With @only NULL, of every framework. */
void holdings_release_all(Allocator *allocator, AgentId id, const Framework *only)
{
    const AgentDetails *details = holdings_of(allocator, id);

    for (uint32_t i = details->holdings.count; i-- > 0;) {
        Holding holding = details->holdings.at[i];

        if (!only || holding.client->framework == only)
            holdings_release(allocator, id, holding.client, holding.offered, holding.used);
    }
}

/* With @client NULL, an operator's. */
bool holdings_convert(Allocator *allocator, AgentId id, Client *client, Conversion conversion)
{
    AgentDetails *details = holdings_of(allocator, id);

    if (client) {
        Holding *holding = find(details, client);

        g_assert(holding);
        holding->offered = conversion_apply(allocator->pool, conversion, holding->offered);
        ledger_charge(allocator, client, conversion.consumed, CHARGE_RELEASE);
        ledger_charge(allocator, client, conversion.produced, CHARGE_MORE);
    } else if (!parts_contain(allocator->pool, agent_of(allocator, id)->free, conversion.consumed)) {
        return false;
    }
    agents_set_total(allocator, id, conversion_apply(allocator->pool, conversion, details->total));
    return true;
}

HoldingView allocator_holding(Allocator *allocator, const Call *call)
{
    const Holding *holding =
        find(holdings_of(allocator, call->agent), frameworks_client(allocator, call->framework, call->role));

    return holding ? (HoldingView){holding->offered, holding->used} : (HoldingView){NO_RESOURCES, NO_RESOURCES};
}
