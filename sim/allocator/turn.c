/* One stage of a pass. Each agent has a turn: down the roles and their frameworks, until nothing worth offering is
 * left.
 *
 * An agent falls asleep after a turn in stage 2 in which quota trimmed nothing. Every client has then either taken all
 * that it may, or been refused the whole of it and so any part; that stays true until something wakes the agent. */
#include "allocator/core.h"

typedef struct {
    Allocator *allocator;
    bool for_guarantees;

    Node *fork; /* the first node from the root down that has not just one child to offer to: perhaps a client */

    Agent *agent;
    AgentId id;
    bool trimmed;
    bool over;
    const Resources *last_available, *last_trimmed; /* roles with no quota all get the same, until there is a grant */
    bool hears_claims;                              /* the walk only looks for the best claim, and grants nothing */
    Client *claimant;
    double claim;
} Turn;

static inline bool is_spent(const Allocator *allocator, const Resources *free)
{
    return free == NO_RESOURCES || (!allocator->own_minimums && !minimum_is_met(allocator->config->minimum, free));
}

/* Chains the agent's live filters by client, so that each client finds its own without a search. */
static inline void chain_filters(Allocator *allocator, Agent *agent, SimTime reached)
{
    uint64_t turn = ++allocator->turn;

    vec_reserve(allocator->next_filter, agent->filters.count);
    for (uint32_t i = 0; i < agent->filters.count; i++) {
        Filter *filter = &agent->filters.at[i];
        Client *client = filter->client;

        if (G_UNLIKELY(filter->deadline <= reached)) {
            if (filter->set_after_pass + 1 == allocator->pass)
                filter->set_after_pass = NO_ID;
            continue;
        }
        allocator->next_filter.at[i] = client->filter_turn == turn ? client->first_filter : NO_ID;
        client->first_filter = i;
        client->filter_turn = turn;
    }
}

static inline bool is_filtered(const Turn *turn, const Client *client, const Resources *resources)
{
    if (client->filter_turn != turn->allocator->turn)
        return false;
    for (uint32_t i = client->first_filter; i != NO_ID; i = turn->allocator->next_filter.at[i])
        if (resources_contain(turn->agent->filters.at[i].resources, resources))
            return true;
    return false;
}

static inline bool is_acceptable(const Turn *turn, const Client *client, const Resources *resources)
{
    return !is_filtered(turn, client, resources) && minimum_is_met(client->minimum, resources);
}

static void hear_claim(Turn *turn, Client *client, const Resources *grant)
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

static ALWAYS_INLINE void grant_to_client(Turn *turn, Client *client, const Resources *grant)
{
    Allocator *allocator = turn->allocator;
    Role *role = client->node.role;

    if (G_UNLIKELY(role->quota || allocator->required_names)) {
        quota_charge(allocator, role, grant);
        turn->last_available = NULL;
    }
    holdings_grant(allocator, turn->agent, turn->id, client, grant);
    ledger_charge(allocator, client, grant, CHARGE_GRANT);
    if (G_UNLIKELY(allocator->config->policy->on_offer))
        tell_policy(turn, client, grant);
    turn->over = is_spent(allocator, turn->agent->free);
}

static inline bool suits(const Allocator *allocator, const Agent *agent, AgentId id, const Client *client)
{
    return !(agent->needs & ~client->capabilities) &&
           (!client->constraints || constraints_admit(client->constraints, file_of(allocator, id)->info->attributes));
}

/* What is free and open to @client; nothing if the agent is not for it. */
static const Resources *narrow_down(const Turn *turn, const Client *client)
{
    const Agent *agent = turn->agent;
    ResourcePool *pool = turn->allocator->pool;

    if (!suits(turn->allocator, agent, turn->id, client))
        return NO_RESOURCES;
    return resources_without(pool, resources_for_role(pool, agent->free, client->path),
                             traits_hidden_from(client->capabilities));
}

static ALWAYS_INLINE void offer_to_client(Turn *turn, Client *client)
{
    Allocator *allocator = turn->allocator;
    Agent *agent = turn->agent;
    Role *role = client->node.role;
    bool all_is_open =
        !(agent->needs | (agent->free->traits & (TRAIT_RESERVED | TRAIT_REVOCABLE))) && !client->constraints;
    const Resources *available = all_is_open ? agent->free : narrow_down(turn, client);

    if (!is_acceptable(turn, client, available))
        return;

    const Resources *grant = available;
    if (G_UNLIKELY(role->quota || allocator->required_names)) {
        if (role->quota || available != turn->last_available) {
            turn->last_trimmed = quota_trim(allocator, role, available, turn->for_guarantees);
            turn->last_available = role->quota ? NULL : available;
        }
        grant = turn->last_trimmed;
        turn->trimmed |= grant != available;
        if (grant != available && !is_acceptable(turn, client, grant))
            return;
    }
    if (G_UNLIKELY(turn->hears_claims))
        hear_claim(turn, client, grant);
    else
        grant_to_client(turn, client, grant);
}

static inline bool role_goes_on(const Turn *turn, const Role *role)
{
    return !turn->over && (!turn->for_guarantees || role->node.unmet);
}

static void offer_to_shuffled_clients(Turn *turn, Role *role)
{
    if (role->deck_is_stale) {
        role->deck_is_stale = false;
        role->deck.count = 0;
        VEC_EACH (member, role->own.members)
            if ((*member)->listed)
                *vec_add(role->deck) = (Client *)*member;
    }
    for (uint32_t i = 0; i < role->deck.count && role_goes_on(turn, role); i++) {
        Client **pick = &role->deck.at[i + random_below(&turn->allocator->random, role->deck.count - i)];
        Client *client = *pick;

        *pick = role->deck.at[i];
        role->deck.at[i] = client;
        offer_to_client(turn, client);
    }
}

static void offer_to_role(Turn *turn, Role *role)
{
    const Order *clients = &role->own.order;

    if (turn->allocator->config->framework_sorter == SORTER_RANDOM) {
        offer_to_shuffled_clients(turn, role);
        return;
    }
    for (uint32_t i = 0; i < clients->count && role_goes_on(turn, role); i++) {
        Client *client = (Client *)clients->at[i];

        /* Most filters hold exactly what is free. */
        if (client->filter_turn != turn->allocator->turn ||
            turn->agent->filters.at[client->first_filter].resources != turn->agent->free)
            offer_to_client(turn, client);
    }
}

static void offer_to_subtree(Turn *turn, Node *node)
{
    if (node->type == NODE_OWN)
        offer_to_role(turn, node->role);
    else
        for (uint32_t i = 0; i < node->order.count && !turn->over; i++)
            offer_to_subtree(turn, node_of(node->order.at[i]));
}

static void offer_to_unmet_roles(Turn *turn)
{
    const Order *roles = &turn->allocator->root.order;

    for (uint32_t i = 0, left = turn->allocator->unmet_roles; left > 0 && !turn->over; i++)
        if (node_of(roles->at[i])->unmet) {
            offer_to_role(turn, node_of(roles->at[i])->role);
            left--;
        }
}

static void offer_to_all_roles(Turn *turn)
{
    const Order *roles = &turn->allocator->root.order;

    for (uint32_t i = 0; i < roles->count && !turn->over; i++) {
        const RolePath *owner = turn->agent->free->sole_owner;

        if (owner) {
            Node *node = &turn->allocator->roles.at[owner->id]->node;

            if (node->listed && !rank_is_before(&node->rank, roles->at[i]))
                offer_to_subtree(turn, node);
            return;
        }
        offer_to_subtree(turn, node_of(roles->at[i]));
    }
}

static void enter_lottery(Allocator *allocator, const Node *node, double chance)
{
    double sum = 0;

    if (node->type == NODE_OWN) {
        lottery_add(&allocator->lottery, chance);
        *vec_add(allocator->lottery_roles) = node->role;
        return;
    }
    VEC_EACH (member, node->members)
        sum += (*member)->weight;
    VEC_EACH (member, node->members)
        if ((*member)->listed)
            enter_lottery(allocator, *member, chance * (*member)->weight / sum);
}

static void offer_to_shuffled_roles(Turn *turn)
{
    Allocator *allocator = turn->allocator;

    if (allocator->lottery_is_stale) {
        allocator->lottery_is_stale = false;
        allocator->lottery_roles.count = 0;
        lottery_empty(&allocator->lottery);
        enter_lottery(allocator, &allocator->root, 1);
    }
    while (allocator->lottery.left > 0 && !turn->over)
        offer_to_role(turn, allocator->lottery_roles.at[lottery_draw(&allocator->lottery, &allocator->random)]);
    lottery_restart(&allocator->lottery);
}

/* Saves the walk where no role could get a grant that is worth making. */
static bool quota_leaves_nothing(Allocator *allocator, const Resources *free, bool for_guarantees)
{
    if (for_guarantees)
        return !(resources_names(free) & allocator->required_names);
    return quota_is_exhausted(allocator, free);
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
    turn->hears_claims = true;
    turn->claim = 0;
    offer_in_order(turn);
    turn->hears_claims = false;
    if (turn->claimant)
        offer_to_client(turn, turn->claimant);
    turn->claimant = NULL;
}

static void walk(Turn *turn)
{
    Allocator *allocator = turn->allocator;
    const FilterPolicy *policy = allocator->config->policy;

    if (G_UNLIKELY(policy->hears_claims) &&
        policy->hears_claims(allocator->policy_state, turn->id, allocator->pass_start))
        offer_to_best_claim(turn);
    offer_in_order(turn);
    /* Only now: the order is that of the turn's beginning. */
    tree_mend(allocator);
}

static bool policy_watches_turns(const FilterPolicy *policy)
{
    return policy->on_offer || policy->hears_claims;
}

static void take_turn(Turn *turn, AgentId id, SimTime reached)
{
    Allocator *allocator = turn->allocator;
    Agent *agent = agent_of(allocator, id);

    turn->agent = agent;
    turn->id = id;
    turn->over = (agent->overcommitted && allocator->config->overcommit == OVERCOMMIT_WHOLE_AGENT) ||
                 is_spent(allocator, agent->free);
    turn->trimmed =
        !turn->over && allocator->required_names && quota_leaves_nothing(allocator, agent->free, turn->for_guarantees);
    turn->last_available = NULL;
    if (!turn->over && !turn->trimmed) {
        chain_filters(allocator, agent, reached);
        if (turn->fork->type == NODE_CLIENT && !policy_watches_turns(allocator->config->policy))
            offer_to_client(turn, (Client *)turn->fork);
        else
            walk(turn);
    }
    if (!turn->for_guarantees)
        agent->awake = turn->trimmed && !turn->over;
}

enum { FEW_FILTERS = 8 };

static inline Node *skip_only_children(Node *node)
{
    while (node->order.count == 1)
        node = node_of(node->order.at[0]);
    return node;
}

static ALWAYS_INLINE bool takes_all(const Allocator *allocator, const Agent *agent, AgentId id, const Client *client,
                                    bool chained)
{
    const Resources *free = agent->free;

    if (chained) {
        if (client->filter_turn == allocator->turn)
            for (uint32_t i = client->first_filter; i != NO_ID; i = allocator->next_filter.at[i])
                if (resources_contain(agent->filters.at[i].resources, free))
                    return false;
    } else {
        VEC_EACH (filter, agent->filters)
            if (filter->client == client && resources_contain(filter->resources, free))
                return false;
    }
    return minimum_is_met(client->minimum, free) && suits(allocator, agent, id, client);
}

static Client *find_taker_below(const Allocator *allocator, const Agent *agent, AgentId id, const Node *fork,
                                bool chained);

static ALWAYS_INLINE Client *find_taker(const Allocator *allocator, const Agent *agent, AgentId id, const Node *fork,
                                        bool chained)
{
    VEC_EACH (child, fork->order) {
        Node *node = skip_only_children(node_of(*child));
        Client *client = (Client *)node;

        if (node->type == NODE_CLIENT ? takes_all(allocator, agent, id, client, chained)
                                      : (client = find_taker_below(allocator, agent, id, node, chained)) != NULL)
            return client;
    }
    return NULL;
}

static Client *find_taker_below(const Allocator *allocator, const Agent *agent, AgentId id, const Node *fork,
                                bool chained)
{
    return chained ? find_taker(allocator, agent, id, fork, true) : find_taker(allocator, agent, id, fork, false);
}

static bool allows_plain_turns(const Allocator *allocator)
{
    const AllocatorConfig *config = allocator->config;

    return allocator->quota_roles.count == 0 && config->role_sorter == SORTER_DRF &&
           config->framework_sorter == SORTER_DRF && config->share_accounting != ACCOUNT_UNRESERVED &&
           config->policy->clock != CLOCK_ON_WALL && !policy_watches_turns(config->policy);
}

static void take_plain_turns(Turn *turn, const AgentList *visits)
{
    Allocator *allocator = turn->allocator;
    Agent *const agents = allocator->agents.at;
    Node *const fork = turn->fork;
    Narrow granted = {0};
    uint64_t grants = 0;

    VEC_EACH (visit, *visits) {
        AgentId id = *visit;
        Agent *agent = &agents[id];
        const Resources *free = agent->free;
        Client *client;

        if (visit_end - visit > AGENT_LEAD)
            agents_prefetch(&agents[visit[AGENT_LEAD]], &agents[visit[FILTERS_LEAD]]);
        if (G_UNLIKELY(!free->is_simple || agent->overcommitted)) {
            take_turn(turn, id, 0);
            continue;
        }
        agent->awake = false;
        if (is_spent(allocator, free))
            continue;
        if (fork->type == NODE_CLIENT) {
            client = takes_all(allocator, agent, id, (Client *)fork, false) ? (Client *)fork : NULL;
        } else if (agent->filters.count <= FEW_FILTERS) {
            client = find_taker(allocator, agent, id, fork, false);
        } else {
            chain_filters(allocator, agent, 0);
            client = find_taker_below(allocator, agent, id, fork, true);
        }
        if (!client)
            continue;
        holdings_grant(allocator, agent, id, client, free);
        granted += free->scalars;
        grants++;
        if (&client->node != fork)
            tree_grant(allocator, client, fork, free);
    }
    ledger_charge_plain(allocator, fork, &granted, grants);
}

void turns_take(Allocator *allocator, const AgentList *agents, bool for_guarantees)
{
    Turn turn = {
        .allocator = allocator, .for_guarantees = for_guarantees, .fork = skip_only_children(&allocator->root)};
    /* On the wall clock, filters lapse during the pass, which is taken to move at the pace of the last full one. */
    bool on_wall = allocator->config->policy->clock == CLOCK_ON_WALL;
    double pace = (double)allocator->last_full_length / MAX(agents->count, 1);
    const AgentId *ids = agents->at;

    if (allows_plain_turns(allocator)) {
        take_plain_turns(&turn, agents);
        return;
    }
    for (uint32_t i = 0, count = agents->count; i < count && (!for_guarantees || allocator->unmet_roles > 0); i++) {
        if (i + AGENT_LEAD < count)
            agents_prefetch(agent_of(allocator, ids[i + AGENT_LEAD]), agent_of(allocator, ids[i + FILTERS_LEAD]));
        take_turn(&turn, ids[i], on_wall ? allocator->pass_start + (SimTime)(pace * i) : 0);
    }
}
