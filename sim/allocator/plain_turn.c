#include "allocator/plain_turn.h"

#include "allocator/holdings.h"
#include "allocator/refusals.h"
#include "allocator/suitors.h"
#include "allocator/turn.h"

/* Among few, a search for each subscription costs less than a look at them all. What that look finds among many is
 * kept. */
enum { FEW_FILTERS = 6, MANY_FILTERS = 16 };

bool plain_turns_apply(const Allocator *allocator)
{
    const AllocatorConfig *config = allocator->config;

    return allocator->takes_short_cuts && allocator->quota_roles.count == 0 && !plugins_sort_at_random(config) &&
           !rule_shares_within_role(config) && config->filter_policy->clock != CLOCK_ON_WALL &&
           !policy_watches_turns(config->filter_policy);
}

/* How a turn finds the filters of a subscription. */
typedef enum { BY_SEARCH, BY_STAMP, BY_REFUSALS } Lookup;

typedef struct {
    const Allocator *allocator;
    const Agent *agent;
    AgentId id;
    const Refusals *refusals;
} PlainTurn;

static ALWAYS_INLINE bool is_filtered(const PlainTurn *turn, const SubscriptionNode *subscription, Lookup lookup)
{
    const Resources *free = turn->agent->free.open;

    if (lookup == BY_REFUSALS)
        return refusals_have(turn->refusals, subscription);
    if (lookup == BY_STAMP)
        return turn->allocator->chains.at[subscription->index].turn == turn->allocator->turn;
    return subscription->filter_count > 0 && filters_block(turn->allocator, turn->agent, subscription, free, 0);
}

static ALWAYS_INLINE bool accepts(const PlainTurn *turn, const SubscriptionNode *subscription, Lookup lookup)
{
    return !is_filtered(turn, subscription, lookup) && minimum_is_met(subscription->minimum, turn->agent->free.open) &&
           agent_suits(turn->allocator, turn->agent, turn->id, subscription);
}

static SubscriptionNode *find_taker_below(PlainTurn turn, const Node *fork, Lookup lookup);

static ALWAYS_INLINE SubscriptionNode *find_taker(const PlainTurn *turn, const Node *fork, Lookup lookup)
{
    VEC_EACH (child, fork->order) {
        Node *node = node_of(*child)->fork;

        if (node->type != NODE_SUBSCRIPTION) {
            SubscriptionNode *taker = find_taker_below(*turn, node, lookup);

            if (taker)
                return taker;
        } else if (accepts(turn, subscription_of(node), lookup)) {
            return subscription_of(node);
        }
    }
    return NULL;
}

static SubscriptionNode *find_taker_below(PlainTurn turn, const Node *fork, Lookup lookup)
{
    if (lookup == BY_REFUSALS)
        return find_taker(&turn, fork, BY_REFUSALS);
    return lookup == BY_STAMP ? find_taker(&turn, fork, BY_STAMP) : find_taker(&turn, fork, BY_SEARCH);
}

/* The one that a walk would find. */
static SubscriptionNode *find_taker_among(PlainTurn turn, const Suitors *suitors)
{
    SubscriptionNode *first = NULL;

    VEC_EACH (index, suitors->indexes) {
        SubscriptionNode *suitor = turn.allocator->subscriptions.at[*index];

        if (suitor && suitor->node.listed && (!first || tree_is_before(&suitor->node, &first->node)) &&
            accepts(&turn, suitor, BY_SEARCH))
            first = suitor;
    }
    return first;
}

/* Begins a turn, and stamps with it the chains of those whose filters cover all that is free. */
static inline void stamp_refusers(Allocator *allocator, const Agent *agent)
{
    const uint64_t turn = ++allocator->turn;
    FilterChain *const chains = allocator->chains.at;
    const Resources *free = agent->free.open;

    VEC_EACH (filter, agent->filters)
        if (resources_contain(filter->resources, free))
            chains[filter->subscription].turn = turn;
}

static ALWAYS_INLINE SubscriptionNode *choose(Allocator *allocator, const Agent *agent, AgentId id, Node *fork)
{
    PlainTurn turn = {allocator, agent, id, NULL};

    if (fork->type == NODE_SUBSCRIPTION)
        return accepts(&turn, subscription_of(fork), BY_SEARCH) ? subscription_of(fork) : NULL;
    if (is_too_small(allocator, agent->free.open))
        return NULL;

    const Suitors *suitors = suitors_are_worth_finding(allocator) ? suitors_get(allocator, id) : NULL;
    if (G_UNLIKELY(suitors))
        return find_taker_among(turn, suitors);
    if (agent->filters.count <= FEW_FILTERS)
        return find_taker(&turn, fork, BY_SEARCH);
    if (agent->filters.count >= MANY_FILTERS && refusals_are_worth_keeping(allocator, agent)) {
        turn.refusals = refusals_get(allocator, id);
        return find_taker_below(turn, fork, BY_REFUSALS);
    }
    stamp_refusers(allocator, agent);
    return find_taker(&turn, fork, BY_STAMP);
}

void plain_turns_take(Allocator *allocator, const AgentList *visits)
{
    Agent *const agents = allocator->agents.at;
    /* It and the nodes above it have no siblings to be compared with, so their charge can wait. */
    Node *const fork = allocator->root.fork;
    bool reads_filters = fork->type != NODE_SUBSCRIPTION || subscription_of(fork)->filter_count > 0;
    bool has_offers_out = false; /* some agent so far had, so later ones may */
    Narrow granted = {0};
    uint64_t grants = 0;

    VEC_EACH (visit, *visits) {
        AgentId id = *visit;
        Agent *agent = &agents[id];
        const Resources *free = agent->free.open;

        if (visit_end - visit > AGENT_LEAD) {
            __builtin_prefetch(&agents[visit[AGENT_LEAD]]);
            agent_prefetch_free(&agents[visit[PARTS_LEAD]]);
            if (G_UNLIKELY(has_offers_out))
                holdings_prefetch(allocator, visit[PARTS_LEAD], visit[SET_LEAD]);
            if (reads_filters)
                agent_prefetch_filters(&agents[visit[PARTS_LEAD]]);
        }
        if (G_UNLIKELY(!free->is_simple || !rule_is_open_to_all(agent->free) || agent->overcommitted)) {
            if (visit_end - visit > SET_LEAD)
                pool_prefetch_by_parts(allocator->pool, agents[visit[SET_LEAD]].free);
            turn_take(allocator, id, false, 0);
            continue;
        }
        agent->awake = false;

        SubscriptionNode *subscription = choose(allocator, agent, id, fork);
        if (!subscription)
            continue;
        has_offers_out |= agent->last_subscription != NULL;
        holdings_grant(allocator, agent, id, subscription, free);
        agent_set_free(allocator, agent, (Parts){NO_RESOURCES, NO_RESOURCES});
        granted = narrow_plus(granted, free->scalars);
        grants++;
        if (&subscription->node != fork)
            tree_grant(allocator, subscription, fork, free);
    }
    tree_charge(allocator, fork, granted, 1, grants);
}
