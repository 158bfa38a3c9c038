/* One agent's turn, by the whole rule. */
#include "allocator/turn.h"

#include "allocator/grant.h"
#include "allocator/shuffles.h"

typedef struct Turn Turn;

/* The orders do not change while it lasts: grants only mark ranks as stale. */
struct Turn {
    Allocator *allocator;
    Agent *agent;
    AgentId id;
    SimTime reached;
    bool for_guarantees;
    bool takes_short_cuts, is_needless;
    bool left_out_roles;
    bool draws_roles, draws_frameworks; /* at random */
    bool trimmed;                       /* quota has kept something from a subscription that would have it */
    bool over;                          /* nobody can get anything more */

    /* What becomes of a subscription that would accept @grant: it gets it, or its claim is heard. */
    void (*approach)(Turn *turn, SubscriptionNode *subscription, const Resources *grant);
    SubscriptionNode *claimant;
    double claim;

    /* The last trimming, which holds until there is a grant. Roles with no quota all get the same. */
    const Resources *last_available, *last_trimmed;
    const Role *last_quota_role;
};

static inline bool is_spent(const Allocator *allocator, Parts free)
{
    if (!is_too_small(allocator, free.open))
        return false;
    return free.reserved == NO_RESOURCES ||
           (is_too_small(allocator, free.reserved) &&
            is_too_small(allocator, resources_add(allocator->pool, free.open, free.reserved)));
}

/* Saves the walk where no role could get a grant that is worth making. */
static bool quota_leaves_nothing(const Turn *turn)
{
    const Allocator *allocator = turn->allocator;
    Parts free = turn->agent->free;

    if (!allocator->required_names)
        return false;
    if (turn->for_guarantees)
        return !((free.open->names | free.reserved->names) & allocator->required_names);
    return free.reserved == NO_RESOURCES && quota_is_exhausted(allocator, free.open);
}

static inline bool is_acceptable(const Turn *turn, const SubscriptionNode *subscription, const Resources *resources)
{
    if (G_UNLIKELY(!turn->takes_short_cuts))
        return resources != NO_RESOURCES && minimum_check(subscription->minimum, resources) &&
               !filters_block(turn->allocator, turn->agent, subscription, resources, turn->reached);
    return minimum_is_met(subscription->minimum, resources) &&
           !chain_has_filter(turn->allocator, turn->agent, subscription, resources);
}

static inline void hear_claim(Turn *turn, SubscriptionNode *subscription, const Resources *grant)
{
    const Allocator *allocator = turn->allocator;
    double claim = allocator->config->filter_policy->claim(context_of(allocator, SLOT_FILTER_POLICY),
                                                           subscription->framework_id, grant);

    if (claim > turn->claim) {
        turn->claimant = subscription;
        turn->claim = claim;
    }
}

static void tell_policy(const Turn *turn, SubscriptionNode *subscription, const Resources *grant)
{
    const Allocator *allocator = turn->allocator;

    if (!allocator->config->filter_policy->on_offer(context_of(allocator, SLOT_FILTER_POLICY),
                                                    subscription->framework_id, turn->id, grant,
                                                    subscription == turn->claimant))
        for (Node *node = &subscription->node; node->parent; node = node->parent)
            node->count--;
}

static void grant_to_subscription(Turn *turn, SubscriptionNode *subscription, const Resources *grant)
{
    Allocator *allocator = turn->allocator;
    const AllocatorConfig *config = allocator->config;

    grant_make(allocator, turn->id, subscription, grant);
    turn->last_available = NULL;
    if (config->filter_policy->on_offer)
        tell_policy(turn, subscription, grant);
    turn->over = is_spent(allocator, turn->agent->free);
    /* What a random sorter draws next depends on how far each walk went. */
    if (turn->trimmed && !turn->over && !plugins_sort_at_random(config))
        turn->over = quota_leaves_nothing(turn);
}

/* What is free and open to @subscription; nothing if the agent is not for it. */
static inline const Resources *available_to(const Turn *turn, const SubscriptionNode *subscription)
{
    if (!agent_suits(turn->allocator, turn->agent, turn->id, subscription))
        return NO_RESOURCES;
    return rule_open_to(turn->allocator->pool, turn->agent->free, subscription->path, subscription->capabilities);
}

static inline const Resources *trim(Turn *turn, const Role *role, const Resources *available)
{
    const Role *quota_role = role->quota ? role : NULL;

    if (available != turn->last_available || quota_role != turn->last_quota_role || !turn->takes_short_cuts) {
        turn->last_trimmed = quota_trim(turn->allocator, role, available, turn->for_guarantees);
        turn->last_available = available;
        turn->last_quota_role = quota_role;
    }
    turn->trimmed |= turn->last_trimmed != available;
    return turn->last_trimmed;
}

static ALWAYS_INLINE void offer_to_subscription(Turn *turn, SubscriptionNode *subscription)
{
    const Role *role = subscription->node.role;
    const Resources *grant = available_to(turn, subscription);

    if (quota_applies(turn->allocator, role)) {
        /* Who refuses the whole refuses any part, so this test only tells whether quota is what is in the way. */
        if (!turn->trimmed && !is_acceptable(turn, subscription, grant))
            return;
        grant = trim(turn, role, grant);
    }
    if (is_acceptable(turn, subscription, grant))
        turn->approach(turn, subscription, grant);
}

static inline bool role_goes_on(const Turn *turn, const Role *role)
{
    return !turn->over && (!turn->for_guarantees || role->node.unmet);
}

static void offer_to_shuffled_subscriptions(Turn *turn, Role *role)
{
    shuffles_prepare_deck(role);
    for (uint32_t i = 0; i < role->deck.count && role_goes_on(turn, role); i++)
        offer_to_subscription(turn, shuffles_draw(role, i, &turn->allocator->random));
}

/* offer_to_subscription() for each, where all would get the same and nothing is granted. Such a walk leaves no
 * subscription out. */
static void hear_plain_claims(Turn *turn, const Order *subscriptions)
{
    const Allocator *allocator = turn->allocator;
    const Agent *agent = turn->agent;
    const Resources *free = agent->free.open;

    VEC_EACH (rank, *subscriptions) {
        SubscriptionNode *subscription = subscription_of(node_of(*rank));

        if (agent_suits(allocator, agent, turn->id, subscription) && is_acceptable(turn, subscription, free))
            hear_claim(turn, subscription, free);
    }
}

static ALWAYS_INLINE void offer_to_role(Turn *turn, Role *role)
{
    const Order *subscriptions = &role->own.order;

    if (turn->draws_frameworks)
        offer_to_shuffled_subscriptions(turn, role);
    else if (turn->approach == hear_claim && turn->takes_short_cuts && rule_is_open_to_all(turn->agent->free) &&
             !quota_applies(turn->allocator, role))
        hear_plain_claims(turn, subscriptions);
    else
        for (uint32_t i = 0; i < subscriptions->count && role_goes_on(turn, role); i++)
            offer_to_subscription(turn, subscription_of(node_of(subscriptions->at[i])));
}

static void offer_to_subtree(Turn *turn, Node *node);

static ALWAYS_INLINE void offer_to_node(Turn *turn, Node *node)
{
    if (G_LIKELY(turn->takes_short_cuts))
        node = node->fork;
    if (node->type == NODE_SUBSCRIPTION && !turn->draws_frameworks)
        offer_to_subscription(turn, subscription_of(node));
    else if (node->type != NODE_ROLE)
        offer_to_role(turn, node->role);
    else
        offer_to_subtree(turn, node);
}

static void offer_to_subtree(Turn *turn, Node *node)
{
    for (uint32_t i = 0; i < node->order.count && !turn->over; i++)
        offer_to_node(turn, node_of(node->order.at[i]));
}

static inline bool gets_nothing_more(const Allocator *allocator, const Node *top, bool for_guarantees)
{
    if (for_guarantees)
        return !top->unmet;

    bool has_only_own_subscriptions = top->fork->role == top->role && top->fork->type != NODE_ROLE;
    return has_only_own_subscriptions && quota_shuts_out(allocator, top->role);
}

/* How many roles at the front of the order get nothing more in this stage. They stay there, since only a grant moves a
 * role, and it moves it back unless the sorter has its own keys. */
static inline uint32_t count_passed_roles(Allocator *allocator, bool for_guarantees)
{
    const Order *roles = &allocator->root.order;

    if (allocator->stale.count == 0 && allocator->takes_short_cuts && !allocator->config->role_sorter->key)
        while (allocator->passed_roles < roles->count &&
               gets_nothing_more(allocator, node_of(roles->at[allocator->passed_roles]), for_guarantees))
            allocator->passed_roles++;
    return allocator->passed_roles;
}

static void offer_to_unmet_roles(Turn *turn)
{
    Allocator *allocator = turn->allocator;
    const Order *roles = &allocator->root.order;

    for (uint32_t i = count_passed_roles(allocator, true), left = allocator->unmet_roles; left > 0 && !turn->over; i++)
        if (node_of(roles->at[i])->unmet) {
            offer_to_role(turn, node_of(roles->at[i])->role);
            left--;
        }
}

static void offer_to_all_roles(Turn *turn)
{
    Allocator *allocator = turn->allocator;
    const Order *roles = &allocator->root.order;
    const Parts *free = &turn->agent->free;

    for (uint32_t i = 0; i < roles->count && !turn->over;) {
        Node *node = node_of(roles->at[i++]);

        /* If all that is left is reserved within one role, that is the last to be asked. */
        if (free->open == NO_RESOURCES && free->reserved->sole_owner != NO_ID && !turn->is_needless) {
            Node *owner = &allocator->roles.at[free->reserved->sole_owner]->node;

            turn->left_out_roles = true;
            if (!owner->listed || rank_is_before(&owner->rank, &node->rank))
                return;
            node = owner;
            i = roles->count;
        }
        offer_to_node(turn, node);
        /* Once the turn is known to be trimmed, roles that are shut out have nothing to add. */
        if (turn->trimmed && !turn->over && rule_is_open_to_all(turn->agent->free) &&
            !plugins_sort_at_random(allocator->config)) {
            uint32_t passed = count_passed_roles(allocator, false);

            i = MAX(i, passed);
        }
    }
}

/* Whether many reservations are free, and nothing depends on how far the walk goes. */
static inline bool goes_by_lots(const Turn *turn)
{
    const Allocator *allocator = turn->allocator;
    const Resources *reserved = turn->agent->free.reserved;

    return reserved != NO_RESOURCES && reserved->count > LARGE_SET && reserved->sole_owner == NO_ID &&
           turn->takes_short_cuts && allocator->quota_roles.count == 0 && !turn->draws_frameworks &&
           !policy_watches_turns(allocator->config->filter_policy);
}

/* While a top-level role is asked, the agent shows only that role's lot of its reservations. */
static void offer_by_lots(Turn *turn)
{
    Allocator *allocator = turn->allocator;
    Agent *agent = turn->agent;

    lots_divide(&allocator->lots, agent->free.reserved);
    VEC_EACH (rank, allocator->root.order) {
        Node *node = node_of(*rank);
        const Resources *lot = lots_get(&allocator->lots, allocator->pool, node->role->path);

        agent_set_free(allocator, agent, (Parts){agent->free.open, lot});
        turn->over = is_spent(allocator, agent->free);
        if (!turn->over)
            offer_to_node(turn, node);
        if (agent->free.reserved != lot)
            lots_replace(&allocator->lots, node->role->path, agent->free.reserved);
    }
    agent_set_free(allocator, agent, (Parts){agent->free.open, lots_join(&allocator->lots, allocator->pool)});
}

static void offer_to_shuffled_roles(Turn *turn)
{
    Allocator *allocator = turn->allocator;
    RoleLottery *roles = shuffles_get_lottery(allocator);

    while (roles->lottery.left > 0 && !turn->over)
        offer_to_role(turn, roles->roles.at[lottery_draw(&roles->lottery, &allocator->random)]);
    lottery_restart(&roles->lottery);
}

static inline void offer_in_order(Turn *turn)
{
    if (turn->draws_roles)
        offer_to_shuffled_roles(turn);
    else if (turn->for_guarantees)
        offer_to_unmet_roles(turn);
    else if (G_UNLIKELY(goes_by_lots(turn)))
        offer_by_lots(turn);
    else
        offer_to_all_roles(turn);
}

static void offer_to_best_claim(Turn *turn)
{
    turn->approach = hear_claim;
    offer_in_order(turn);
    turn->approach = grant_to_subscription;
    if (turn->claimant)
        offer_to_subscription(turn, turn->claimant);
    turn->claimant = NULL;
}

static void walk(Turn *turn)
{
    Allocator *allocator = turn->allocator;
    const FilterPolicy *policy = allocator->config->filter_policy;
    Node *fork = allocator->root.fork;

    /* With only one subscription there is no order, and nothing to draw. */
    if (fork->type == NODE_SUBSCRIPTION && !policy_watches_turns(policy)) {
        offer_to_subscription(turn, subscription_of(fork));
        return;
    }

    bool hears_claims = !policy->hears_claims || policy->hears_claims(context_of(allocator, SLOT_FILTER_POLICY),
                                                                      turn->id, allocator->pass_start);
    if (hears_claims && policy->claim)
        offer_to_best_claim(turn);
    offer_in_order(turn);
    /* Only now: the order is that of the turn's beginning. */
    tree_mend(allocator);
}

static inline Turn turn_of(Allocator *allocator, AgentId id, bool for_guarantees, SimTime reached)
{
    return (Turn){.allocator = allocator,
                  .agent = agent_of(allocator, id),
                  .id = id,
                  .reached = reached,
                  .for_guarantees = for_guarantees,
                  .takes_short_cuts = allocator->takes_short_cuts,
                  .approach = grant_to_subscription};
}

void turn_take_needlessly(Allocator *allocator, AgentId id, bool for_guarantees, SimTime reached)
{
    Turn turn = turn_of(allocator, id, for_guarantees, reached);

    turn.is_needless = turn.trimmed = true;
    if (!rule_shuts_agent(allocator->config, turn.agent->overcommitted))
        offer_in_order(&turn);
    tree_mend(allocator);
}

void turn_take(Allocator *allocator, AgentId id, bool for_guarantees, SimTime reached)
{
    const AllocatorConfig *config = allocator->config;
    Turn turn = turn_of(allocator, id, for_guarantees, reached);
    Agent *agent = turn.agent;
    bool is_shut = rule_shuts_agent(config, agent->overcommitted) || is_spent(allocator, agent->free);

    turn.trimmed = !is_shut && quota_leaves_nothing(&turn);
    turn.over = is_shut || turn.trimmed;
    if (!turn.over) {
        turn.draws_roles = config->role_sorter->is_random;
        turn.draws_frameworks = config->framework_sorter->is_random;
        chain_filters(allocator, agent, reached);
        walk(&turn);
    }
    if (G_UNLIKELY(!turn.takes_short_cuts) && (turn.over || turn.left_out_roles))
        turn_take_needlessly(allocator, id, for_guarantees, reached);
    if (!for_guarantees)
        agent->awake = turn.trimmed && !is_spent(allocator, agent->free);
}
