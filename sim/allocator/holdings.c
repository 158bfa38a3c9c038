#include "allocator/holdings.h"

#include "allocator/hooks.h"
#include "allocator/subscriptions.h"

static inline Holding *find(AgentDetails *details, const SubscriptionNode *subscription)
{
    /* Offers are usually in the newest holding. */
    for (uint32_t i = details->holdings.count; i-- > 0;)
        if (details->holdings.at[i].subscription == subscription)
            return &details->holdings.at[i];
    return NULL;
}

static inline Holding *find_or_add(AgentDetails *details, SubscriptionNode *subscription)
{
    Holding *holding = find(details, subscription);

    if (!holding) {
        holding = vec_add(details->holdings);
        *holding = (Holding){subscription, NO_RESOURCES, NO_RESOURCES};
        subscription->holding_count++;
    }
    return holding;
}

void holdings_enter_last_grant(Allocator *allocator, AgentId id)
{
    Agent *agent = agent_of(allocator, id);
    SubscriptionNode *subscription = agent->last_subscription;
    Holding *holding = find_or_add(details_of(allocator, id), subscription);

    holding->offered = resources_add(allocator->pool, holding->offered, agent->last_grant);
    subscription->holding_count--;
    agent->last_subscription = NULL;
}

void holdings_refresh_free(Allocator *allocator, AgentId id)
{
    ResourcePool *pool = allocator->pool;
    Agent *agent = agent_of(allocator, id);
    const AgentDetails *details = holdings_of(allocator, id);
    const Resources *held = NO_RESOURCES;

    VEC_EACH (holding, details->holdings)
        held = resources_add(pool, held, resources_add(pool, holding->offered, holding->used));
    agent->overcommitted = !resources_contain(details->total, held);
    agent_set_free(allocator, agent, resources_parts(pool, resources_subtract(pool, details->total, held)));
    agent_wake(allocator, agent, id);
}

/* @total is the agent's old one less @gone, plus @come. */
static void change_total(Allocator *allocator, AgentId id, const Resources *total, const Resources *gone,
                         const Resources *come)
{
    Agent *agent = agent_of(allocator, id);
    AgentDetails *details = details_of(allocator, id);

    ledger_count_total(allocator, gone, -1);
    ledger_count_total(allocator, come, 1);
    details->total = total;
    agent->had_revocable |= (total->traits & TRAIT_REVOCABLE) != 0;
    agent->needs &= NEEDS_EARMARK;
    agent->needs |= (uint8_t)rule_capabilities_needed(allocator->config, allocator->pool, details->info, total);
}

void holdings_set_total(Allocator *allocator, AgentId id, const Resources *total)
{
    change_total(allocator, id, total, details_of(allocator, id)->total, total);
    holdings_refresh_free(allocator, id);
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

void holdings_add_used(Allocator *allocator, AgentId id, SubscriptionNode *subscription, const Resources *resources)
{
    Agent *agent = agent_of(allocator, id);

    if (resources == NO_RESOURCES)
        return;
    Holding *holding = find_or_add(holdings_of(allocator, id), subscription);
    subscription_refresh(allocator, subscription);
    ledger_charge(allocator, subscription, resources, holding->used == NO_RESOURCES ? CHARGE_ADDED : CHARGE_ADDED_MORE);
    holding->used = resources_add(allocator->pool, holding->used, resources);
    hooks_show_use(allocator, subscription, id, resources, 1);
    agent->overcommitted |= !parts_contain(allocator->pool, agent->free, resources);
    agent_set_free(allocator, agent, parts_subtract(allocator->pool, agent->free, resources));
}

void holdings_launch(Allocator *allocator, AgentId id, SubscriptionNode *subscription, const Resources *resources)
{
    Agent *agent = agent_of(allocator, id);
    Holding *holding;

    /* What is left of the last grant will most likely come back next. */
    if (agent->last_subscription == subscription && agent->last_grant != resources &&
        resources_contain(agent->last_grant, resources)) {
        holding = find_or_add(details_of(allocator, id), subscription);
        agent->last_grant = resources_deduct(allocator->pool, agent->last_grant, resources);
    } else {
        holding = find(holdings_of(allocator, id), subscription);
        g_assert(holding);
        holding->offered = resources_deduct(allocator->pool, holding->offered, resources);
    }
    holding->used = resources_add(allocator->pool, holding->used, resources);
    hooks_show_use(allocator, subscription, id, resources, 1);
}

static ALWAYS_INLINE void take_from_holding(Allocator *allocator, AgentId id, SubscriptionNode *subscription,
                                            const Resources *offered, const Resources *used)
{
    AgentDetails *details = holdings_of(allocator, id);
    Holding *holding = find(details, subscription);

    g_assert(holding);
    holding->offered = resources_deduct(allocator->pool, holding->offered, offered);
    holding->used = resources_deduct(allocator->pool, holding->used, used);
    if (holding->offered == NO_RESOURCES && holding->used == NO_RESOURCES) {
        *holding = details->holdings.at[--details->holdings.count];
        subscription->holding_count--;
    }
}

static ALWAYS_INLINE void return_to_free(Allocator *allocator, Agent *agent, AgentId id, const Resources *released)
{
    if (G_UNLIKELY(agent->overcommitted)) {
        holdings_refresh_free(allocator, id);
        return;
    }
    agent_set_free(allocator, agent, parts_add(allocator->pool, agent->free, released));
    agent_wake(allocator, agent, id);
}

void holdings_release(Allocator *allocator, AgentId id, SubscriptionNode *subscription, const Resources *offered,
                      const Resources *used)
{
    const Resources *released = resources_add(allocator->pool, offered, used);

    take_from_holding(allocator, id, subscription, offered, used);
    hooks_show_use(allocator, subscription, id, used, -1);
    return_to_free(allocator, agent_of(allocator, id), id, released);
    ledger_charge(allocator, subscription, released, CHARGE_RELEASE);
    if (!subscription->subscribed)
        subscription_refresh(allocator, subscription);
}

static ALWAYS_INLINE bool decline(Allocator *allocator, SubscriptionNode *subscription, AgentResourcesList per_agent)
{
    Agent *const agents = allocator->agents.at;
    Narrow sum = {0};
    bool are_first = true;

    PER_AGENT_EACH (on_agent, per_agent) {
        const Resources *resources = on_agent->resources;
        AgentId id = on_agent->agent;
        Agent *agent = &agents[id];

        if (on_agent_end - on_agent > AGENT_LEAD)
            __builtin_prefetch(&agents[on_agent[AGENT_LEAD].agent]);
        if (G_UNLIKELY(!are_first) && on_agent_end - on_agent > PARTS_LEAD)
            holdings_prefetch(allocator, on_agent[PARTS_LEAD].agent, on_agent[SET_LEAD].agent);
        sum =
            narrow_plus(sum, ledger_charge_all_but_simple(allocator, subscription, resources, CHARGE_RELEASE)->scalars);
        if (G_LIKELY(agent->last_subscription == subscription && agent->last_grant == resources)) {
            agent->last_subscription = NULL;
            subscription->holding_count--;
        } else {
            take_from_holding(allocator, id, subscription, resources, NO_RESOURCES);
            are_first = false;
        }
        return_to_free(allocator, agent, id, resources);
    }
    tree_release(allocator, subscription, sum);
    if (!subscription->subscribed)
        subscription_refresh(allocator, subscription);
    return are_first;
}

bool holdings_decline(Allocator *allocator, SubscriptionNode *subscription, AgentResourcesList per_agent)
{
    return decline(allocator, subscription, per_agent);
}

void holdings_decline_one(Allocator *allocator, SubscriptionNode *subscription, AgentResources on_agent)
{
    decline(allocator, subscription, (AgentResourcesList){&on_agent, 1});
}

/* With @only NULL, of every framework. */
void holdings_release_all(Allocator *allocator, AgentId id, const Framework *only)
{
    const AgentDetails *details = holdings_of(allocator, id);

    for (uint32_t i = details->holdings.count; i-- > 0;) {
        Holding holding = details->holdings.at[i];

        if (!only || holding.subscription->framework == only)
            holdings_release(allocator, id, holding.subscription, holding.offered, holding.used);
    }
}

/* With @subscription NULL, an operator's. */
bool holdings_convert(Allocator *allocator, AgentId id, SubscriptionNode *subscription, Conversion conversion)
{
    Agent *agent = agent_of(allocator, id);
    AgentDetails *details = holdings_of(allocator, id);

    if (subscription) {
        Holding *holding = find(details, subscription);

        g_assert(holding && resources_contain(holding->offered, conversion.consumed));
        holding->offered = conversion_apply(allocator->pool, conversion, holding->offered);
        ledger_charge(allocator, subscription, conversion.consumed, CHARGE_RELEASE);
        ledger_charge(allocator, subscription, conversion.produced, CHARGE_MORE);
    } else if (!parts_contain(allocator->pool, agent->free, conversion.consumed)) {
        return false;
    }
    g_assert(resources_contain(details->total, conversion.consumed));
    change_total(allocator, id, conversion_apply(allocator->pool, conversion, details->total), conversion.consumed,
                 conversion.produced);
    /* Scalars that are converted within an offer leave what is free as it is. */
    if (subscription && !agent->overcommitted && !(conversion.produced->traits & TRAIT_MEMBERS) &&
        allocator->takes_short_cuts)
        agent_wake(allocator, agent, id);
    else
        holdings_refresh_free(allocator, id);
    return true;
}

const Holding *holdings_find(Allocator *allocator, AgentId id, const SubscriptionNode *subscription)
{
    return find(holdings_of(allocator, id), subscription);
}
