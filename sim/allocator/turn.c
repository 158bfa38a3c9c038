/* One agent's turn, by the whole rule. */
#include "allocator/turn.h"

#include "allocator/agents.h"
#include "allocator/holdings.h"
#include "allocator/ledger.h"
#include "allocator/quota.h"
#include "allocator/shuffles.h"
#include "allocator/tree.h"

typedef struct Turn Turn;
struct Turn {
    Allocator *allocator;
    Agent *agent;
    AgentId id;
    bool for_guarantees;
    bool trimmed;
    bool over;

    /* What becomes of a client that would accept @grant: it gets it, or its claim is heard. */
    void (*approach)(Turn *turn, Client *client, const Resources *grant);
    Client *claimant;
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

static inline bool quota_applies(const Turn *turn, const Role *role)
{
    return role->quota || turn->allocator->required_names;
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

static inline bool is_acceptable(const Turn *turn, const Client *client, const Resources *resources)
{
    return minimum_is_met(client->minimum, resources) &&
           !chain_has_filter(turn->allocator, turn->agent, client, resources);
}

static inline void hear_claim(Turn *turn, Client *client, const Resources *grant)
{
    const Allocator *allocator = turn->allocator;
    double claim = allocator->config->policy->claim(allocator->policy_state, client->framework_id, grant);

    if (claim > turn->claim) {
        turn->claimant = client;
        turn->claim = claim;
    }
}

static void tell_policy(const Turn *turn, Client *client, const Resources *grant)
{
    const Allocator *allocator = turn->allocator;

    if (!allocator->config->policy->on_offer(allocator->policy_state, client->framework_id, turn->id, grant,
                                             client == turn->claimant))
        for (Node *node = &client->node; node->parent; node = node->parent)
            node->count--;
}

static void grant_to_client(Turn *turn, Client *client, const Resources *grant)
{
    Allocator *allocator = turn->allocator;
    const AllocatorConfig *config = allocator->config;
    Role *role = client->node.role;

    if (quota_applies(turn, role)) {
        quota_charge(allocator, role, grant);
        turn->last_available = NULL;
    }
    holdings_grant(allocator, turn->agent, turn->id, client, grant);
    agent_take_free(allocator, turn->agent, grant);
    ledger_charge(allocator, client, grant, CHARGE_GRANT);
    if (config->policy->on_offer)
        tell_policy(turn, client, grant);
    turn->over = is_spent(allocator, turn->agent->free);
    if (turn->trimmed && !turn->over && sorts_by_share(config))
        turn->over = quota_leaves_nothing(turn);
}

/* What is free and open to @client; nothing if the agent is not for it. */
static inline const Resources *available_to(const Turn *turn, const Client *client)
{
    if (!agent_suits(turn->allocator, turn->agent, turn->id, client))
        return NO_RESOURCES;
    return rule_open_to(turn->allocator->pool, turn->agent->free, client->path, client->capabilities);
}

static inline const Resources *trim(Turn *turn, const Role *role, const Resources *available)
{
    const Role *quota_role = role->quota ? role : NULL;

    if (available != turn->last_available || quota_role != turn->last_quota_role) {
        turn->last_trimmed = quota_trim(turn->allocator, role, available, turn->for_guarantees);
        turn->last_available = available;
        turn->last_quota_role = quota_role;
    }
    turn->trimmed |= turn->last_trimmed != available;
    return turn->last_trimmed;
}

static ALWAYS_INLINE void offer_to_client(Turn *turn, Client *client)
{
    const Role *role = client->node.role;
    const Resources *grant = available_to(turn, client);

    if (quota_applies(turn, role)) {
        /* Who refuses the whole refuses any part, so this test only tells whether quota is what is in the way. */
        if (!turn->trimmed && !is_acceptable(turn, client, grant))
            return;
        grant = trim(turn, role, grant);
    }
    if (is_acceptable(turn, client, grant))
        turn->approach(turn, client, grant);
}

static inline bool role_goes_on(const Turn *turn, const Role *role)
{
    return !turn->over && (!turn->for_guarantees || role->node.unmet);
}

static void offer_to_shuffled_clients(Turn *turn, Role *role)
{
    shuffles_prepare_deck(role);
    for (uint32_t i = 0; i < role->deck.count && role_goes_on(turn, role); i++) {
        Client **pick = &role->deck.at[i + random_below(&turn->allocator->random, role->deck.count - i)];
        Client *client = *pick;

        *pick = role->deck.at[i];
        role->deck.at[i] = client;
        offer_to_client(turn, client);
    }
}

/* offer_to_client() for each, where all would get the same and nothing is granted. Such a walk leaves no client out. */
static void hear_plain_claims(Turn *turn, const Order *clients)
{
    const Allocator *allocator = turn->allocator;
    const Agent *agent = turn->agent;
    const Resources *free = agent->free.open;

    VEC_EACH (rank, *clients) {
        Client *client = (Client *)*rank;

        if (agent_suits(allocator, agent, turn->id, client) && is_acceptable(turn, client, free))
            hear_claim(turn, client, free);
    }
}

static ALWAYS_INLINE void offer_to_role(Turn *turn, Role *role)
{
    const Order *clients = &role->own.order;

    if (turn->allocator->config->framework_sorter == SORTER_RANDOM)
        offer_to_shuffled_clients(turn, role);
    else if (turn->approach == hear_claim && rule_is_open_to_all(turn->agent->free) && !quota_applies(turn, role))
        hear_plain_claims(turn, clients);
    else
        for (uint32_t i = 0; i < clients->count && role_goes_on(turn, role); i++)
            offer_to_client(turn, (Client *)clients->at[i]);
}

static void offer_to_subtree(Turn *turn, Node *node);

static ALWAYS_INLINE void offer_to_node(Turn *turn, Node *node)
{
    node = node->fork;
    if (node->type != NODE_ROLE)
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

    bool has_only_own_clients = top->fork->role == top->role && top->fork->type != NODE_ROLE;
    return has_only_own_clients && quota_shuts_out(allocator, top->role);
}

/* How many roles at the front of the order get nothing more in this stage. They stay there, since only a grant moves a
 * role, and it moves it back unless the policy has its own keys. */
static inline uint32_t count_passed_roles(Allocator *allocator, bool for_guarantees)
{
    const Order *roles = &allocator->root.order;

    if (allocator->stale.count == 0 && !allocator->config->policy->sort_key)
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
        if (free->open == NO_RESOURCES && free->reserved->sole_owner != NO_ID) {
            Node *owner = &allocator->roles.at[free->reserved->sole_owner]->node;

            if (!owner->listed || rank_is_before(&owner->rank, &node->rank))
                return;
            node = owner;
            i = roles->count;
        }
        offer_to_node(turn, node);
        /* Once the turn is known to be trimmed, roles that are shut out have nothing to add. */
        if (turn->trimmed && !turn->over && rule_is_open_to_all(turn->agent->free) &&
            sorts_by_share(allocator->config)) {
            uint32_t passed = count_passed_roles(allocator, false);

            i = MAX(i, passed);
        }
    }
}

static void offer_to_shuffled_roles(Turn *turn)
{
    Allocator *allocator = turn->allocator;

    shuffles_prepare_lottery(allocator);
    while (allocator->lottery.left > 0 && !turn->over)
        offer_to_role(turn, allocator->lottery_roles.at[lottery_draw(&allocator->lottery, &allocator->random)]);
    lottery_restart(&allocator->lottery);
}

static inline void offer_in_order(Turn *turn)
{
    if (turn->allocator->config->role_sorter == SORTER_RANDOM)
        offer_to_shuffled_roles(turn);
    else if (turn->for_guarantees)
        offer_to_unmet_roles(turn);
    else
        offer_to_all_roles(turn);
}

static void offer_to_best_claim(Turn *turn)
{
    turn->approach = hear_claim;
    offer_in_order(turn);
    turn->approach = grant_to_client;
    if (turn->claimant)
        offer_to_client(turn, turn->claimant);
    turn->claimant = NULL;
}

static void walk(Turn *turn)
{
    Allocator *allocator = turn->allocator;
    const FilterPolicy *policy = allocator->config->policy;
    Node *fork = allocator->root.fork;

    /* With only one client there is no order, and nothing to draw. */
    if (fork->type == NODE_CLIENT && !policy_watches_turns(policy)) {
        offer_to_client(turn, (Client *)fork);
        return;
    }
    if (policy->hears_claims && policy->hears_claims(allocator->policy_state, turn->id, allocator->pass_start))
        offer_to_best_claim(turn);
    offer_in_order(turn);
    /* Only now: the order is that of the turn's beginning. */
    tree_mend(allocator);
}

void turn_take(Allocator *allocator, AgentId id, bool for_guarantees, SimTime reached)
{
    Agent *agent = agent_of(allocator, id);
    Turn turn = {.allocator = allocator,
                 .agent = agent,
                 .id = id,
                 .for_guarantees = for_guarantees,
                 .approach = grant_to_client};
    bool is_shut = rule_shuts_agent(allocator->config, agent->overcommitted) || is_spent(allocator, agent->free);

    turn.trimmed = !is_shut && quota_leaves_nothing(&turn);
    if (!is_shut && !turn.trimmed) {
        chain_filters(allocator, agent, reached);
        walk(&turn);
    }
    if (!for_guarantees)
        agent->awake = turn.trimmed && !is_spent(allocator, agent->free);
}
