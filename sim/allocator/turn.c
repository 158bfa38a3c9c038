/* One agent's turn in one stage of a pass: down the roles and their frameworks, until nothing worth offering is left.
 *
 * An agent falls asleep after a turn in stage 2 in which quota trimmed nothing. Every client has then either taken all
 * that it may, or been refused the whole of it and so any part; that stays true until something wakes the agent. */
#include "allocator/core.h"

typedef struct {
    Allocator *allocator;
    Agent *agent;
    AgentId id;
    bool for_guarantees;
    bool trimmed;
    bool over;
    const Resources *last_available, *last_trimmed; /* roles with no quota all get the same, until there is a grant */
} Turn;

static inline bool is_spent(const Allocator *allocator, const Resources *free)
{
    return allocator->own_minimums ? free == NO_RESOURCES : !minimum_is_met(allocator->config->minimum, free);
}

/* Chains the agent's live filters by client, so that each client finds its own without a search. */
static void chain_filters(Allocator *allocator, Agent *agent, SimTime reached)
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

static void offer_to_client(Turn *turn, Client *client)
{
    Allocator *allocator = turn->allocator;
    Agent *agent = turn->agent;
    Role *role = client->node.role;
    const Resources *available = resources_for_role(allocator->pool, agent->free, role->path);

    if (agent->needs & ~client->capabilities ||
        (client->constraints && !constraints_admit(client->constraints, agent->info->attributes)))
        return;
    if (available->traits & (TRAIT_REVOCABLE | TRAIT_REFINED))
        available = resources_without(allocator->pool, available, traits_hidden_from(client->capabilities));
    if (!is_acceptable(turn, client, available))
        return;

    const Resources *grant = available;
    if (role->quota || allocator->required_names) {
        if (role->quota || available != turn->last_available) {
            turn->last_trimmed = quota_trim(allocator, role, available, turn->for_guarantees);
            turn->last_available = role->quota ? NULL : available;
        }
        grant = turn->last_trimmed;
        turn->trimmed |= grant != available;
        if (grant != available && !is_acceptable(turn, client, grant))
            return;
        quota_charge(allocator, role, grant);
        turn->last_available = NULL;
    }
    holdings_grant(allocator, turn->id, client, grant);
    turn->over = is_spent(allocator, agent->free);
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
    return allocator->required_names && quota_is_exhausted(allocator, free);
}

void turn_take(Allocator *allocator, AgentId id, bool for_guarantees, SimTime reached)
{
    Agent *agent = agent_of(allocator, id);
    Turn turn = {allocator, agent, id, for_guarantees, false, false, NULL, NULL};
    bool is_closed = agent->overcommitted && allocator->config->overcommit == OVERCOMMIT_WHOLE_AGENT;

    if (is_closed || is_spent(allocator, agent->free)) {
        turn.over = true;
    } else if (quota_leaves_nothing(allocator, agent->free, for_guarantees)) {
        turn.trimmed = true;
    } else {
        chain_filters(allocator, agent, reached);
        if (allocator->config->role_sorter == SORTER_RANDOM)
            offer_to_shuffled_roles(&turn);
        else if (for_guarantees)
            offer_to_unmet_roles(&turn);
        else
            offer_to_all_roles(&turn);
        /* Only now: the order is that of the turn's beginning. */
        tree_mend(allocator);
    }
    if (!for_guarantees)
        agent->awake = turn.trimmed && !turn.over;
}
