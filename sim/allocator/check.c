#include "allocator/check.h"

#include "allocator/shares.h"
#include "allocator/shuffles.h"

/* What the holdings and filters say of one subscription. */
typedef struct {
    Quantities open, reserved; /* the scalars that it holds */
    Quantities open_revocable;
    uint32_t holdings, filters;
} Tally;

typedef struct {
    const Allocator *allocator;
    Tally *tallies;             /* by subscription */
    Quantities *reserved_for;   /* by role */
    Quantities total, reserved; /* of the agents */
    Quantities held, held_reserved, free_revocable;
    PassWork work;
    uint32_t awake, candidates, present, maintenances, own_minimums, constrained, releasers;
} Recount;

/* Adds the scalars of @set whose traits among @mask are @traits. */
static void add_scalars(Quantities *sum, const Resources *set, unsigned mask, unsigned traits)
{
    ITEMS_EACH (item, set)
        if ((item->traits & (mask | TRAIT_MEMBERS)) == traits)
            sum->of[item->name] += item->amount;
}

static void add_quantities(Quantities *sum, const Quantities *more)
{
    for (size_t name = 0; name < MAX_RESOURCE_NAMES; name++)
        sum->of[name] += more->of[name];
}

static bool are_equal(const Quantities *a, const Quantities *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* Returns what is held on the agent, given that @held is apart from this holding. */
static const Resources *count_holding(Recount *recount, const Holding *holding, const Resources *held)
{
    ResourcePool *pool = recount->allocator->pool;
    const Resources *own = resources_add(pool, holding->offered, holding->used);
    Tally *tally = &recount->tallies[holding->subscription->index];

    g_assert(own != NO_RESOURCES);
    tally->holdings++;
    add_scalars(&tally->open, own, TRAIT_RESERVED, 0);
    add_scalars(&tally->reserved, own, TRAIT_RESERVED, TRAIT_RESERVED);
    add_scalars(&tally->open_revocable, own, TRAIT_RESERVED | TRAIT_REVOCABLE, TRAIT_REVOCABLE);
    add_scalars(&recount->held, own, 0, 0);
    add_scalars(&recount->held_reserved, own, TRAIT_RESERVED, TRAIT_RESERVED);
    return resources_add(pool, held, own);
}

static void check_free(Recount *recount, const Agent *agent, const AgentDetails *details)
{
    ResourcePool *pool = recount->allocator->pool;
    const Resources *held = NO_RESOURCES;

    VEC_EACH (holding, details->holdings)
        held = count_holding(recount, holding, held);
    if (agent->last_subscription)
        held = count_holding(recount, &(Holding){agent->last_subscription, agent->last_grant, NO_RESOURCES}, held);

    const Resources *free = resources_subtract(pool, details->total, held);
    Parts parts = resources_parts(pool, free);
    g_assert(agent->free.open == parts.open && agent->free.reserved == parts.reserved);
    g_assert(agent->overcommitted == !resources_contain(details->total, held));
    g_assert(agent->is_open == (agent->active && free != NO_RESOURCES));
    add_scalars(&recount->free_revocable, free, TRAIT_REVOCABLE, TRAIT_REVOCABLE);
}

static void count_total(Recount *recount, const Resources *total)
{
    add_scalars(&recount->total, total, 0, 0);
    add_scalars(&recount->reserved, total, TRAIT_RESERVED, TRAIT_RESERVED);
    ITEMS_EACH (item, total)
        if ((item->traits & (TRAIT_RESERVED | TRAIT_MEMBERS)) == TRAIT_RESERVED)
            recount->reserved_for[item->kind->reservation->role->id].of[item->name] += item->amount;
}

static void check_refusals(const Agent *agent, const Refusals *refusals)
{
    g_autofree uint64_t *words = g_new0(uint64_t, refusals->words.count);

    g_assert(refusals->free->items && refusals->filters <= agent->filters.count);
    for (const Filter *filter = agent->filters.at; filter != agent->filters.at + refusals->filters; filter++)
        if (resources_contain(filter->resources, refusals->free))
            words[filter->subscription / 64] |= UINT64_C(1) << filter->subscription % 64;
    g_assert(memcmp(words, refusals->words.at, refusals->words.count * sizeof *words) == 0);
}

static void check_agent(Recount *recount, AgentId id)
{
    const Allocator *allocator = recount->allocator;
    const Agent *agent = agent_of(allocator, id);
    const AgentDetails *details = details_of(allocator, id);

    check_free(recount, agent, details);
    count_total(recount, details->total);
    if (details->info)
        g_assert((agent->needs & ~(unsigned)NEEDS_EARMARK) ==
                 rule_capabilities_needed(allocator->config, allocator->pool, details->info, details->total));
    else
        g_assert(!agent->active && details->total == NO_RESOURCES && agent->filters.count == 0);
    g_assert(agent->listed_awake || !agent->awake);
    VEC_EACH (filter, agent->filters) {
        recount->tallies[filter->subscription].filters++;
        g_assert(allocator->subscriptions.at[filter->subscription]->first_filtered <= id);
        for (const Filter *other = agent->filters.at; other != filter; other++)
            g_assert(other->group != filter->group);
        g_assert(allocator->groups.at[filter->group].timers > 0);
    }
    if (agent->keeps_filters)
        check_refusals(agent, &allocator->refusals.at[id]);
    recount->work.agents += agent->active;
    recount->work.open_agents += agent->is_open;
    recount->work.filters += agent->is_open ? agent->filters.count : 0;
    recount->awake += agent->listed_awake;
    recount->candidates += agent->candidate;
    recount->present += details->info != NULL;
    recount->maintenances += details->maintenance != NULL;
}

static void check_agent_lists(const Recount *recount)
{
    const Allocator *allocator = recount->allocator;

    g_assert(allocator->awake.count == recount->awake);
    VEC_EACH (id, allocator->awake)
        g_assert(agent_of(allocator, *id)->listed_awake);
    g_assert(allocator->candidates.count == recount->candidates);
    VEC_EACH (id, allocator->candidates)
        g_assert(agent_of(allocator, *id)->candidate);
    g_assert(allocator->maintenances.count == recount->maintenances);
    if (allocator->by_name_is_stale)
        return;
    g_assert(allocator->by_name.count == recount->present);
    VEC_EACH (id, allocator->by_name)
        g_assert(details_of(allocator, *id)->info &&
                 (id == allocator->by_name.at ||
                  strcmp(details_of(allocator, id[-1])->info->name, details_of(allocator, *id)->info->name) <= 0));
}

/* What a subtree is charged for, as its parent sees it, and the reserved and revocable part of that. */
typedef struct {
    Quantities held, apart;
} Charged;

static void check_subscription(Recount *recount, const SubscriptionNode *subscription, Charged *roles)
{
    const AllocatorConfig *config = recount->allocator->config;
    Tally *tally = &recount->tallies[subscription->index];
    const Quantities *reserved = subscription->charged_reserved ? subscription->charged_reserved : &tally->reserved;
    Quantities own = tally->open;

    for (size_t name = 0; name < MAX_RESOURCE_NAMES; name++)
        g_assert(reserved->of[name] >= 0 && reserved->of[name] <= tally->reserved.of[name]);
    add_quantities(&own, reserved);
    g_assert(are_equal(&subscription->node.held, &own));
    add_quantities(&roles->held, config->share_accounting == ACCOUNT_UNRESERVED ? &tally->open : &own);
    add_quantities(&roles->apart, &tally->open_revocable);
    if (config->share_accounting != ACCOUNT_UNRESERVED)
        add_quantities(&roles->apart, reserved);
    recount->work.subscriptions += subscription->node.listed;
    recount->own_minimums += subscription->node.listed && subscription->minimum != config->minimum;
    recount->constrained += subscription->node.listed && subscription->constraints;
}

static void check_framework(Recount *recount, const Framework *framework)
{
    VEC_EACH (entry, framework->subscriptions) {
        const SubscriptionNode *subscription = *entry;
        Tally *tally = &recount->tallies[subscription->index];

        narrow_count(tally->open.of, subscription->released, 1);
        narrow_count(recount->held.of, subscription->released, 1);
        recount->releasers += subscription->has_released;
        g_assert(subscription->holding_count == tally->holdings);
        g_assert(subscription->filter_count == tally->filters);
        g_assert(subscription->node.tracked == (subscription->subscribed || tally->holdings > 0));
        g_assert(subscription->asks == (subscription->subscribed && !subscription->suppressed && framework->active));
        g_assert(subscription->node.listed == (subscription->asks && !framework->withheld));
    }
}

static void check_order(const Recount *recount, const Node *parent)
{
    const Allocator *allocator = recount->allocator;
    const AllocatorConfig *config = allocator->config;
    /* A sorter tells of other changes to its keys only before a pass. */
    bool keys_hold = !allocator->all_stale && allocator->releasers.count == 0 && !config->role_sorter->keys_changed &&
                     !config->framework_sorter->keys_changed;
    uint32_t listed = 0;
    uint32_t stale = 0;

    VEC_EACH (member, parent->members) {
        g_assert((*member)->tracked && (*member)->parent == parent);
        g_assert(member == parent->members.at || (strcmp(member[-1]->name, (*member)->name) <= 0 &&
                                                  member[-1]->rank.name_rank < (*member)->rank.name_rank));
        listed += (*member)->listed;
    }
    g_assert(parent->order.count == listed);
    VEC_EACH (rank, parent->order) {
        const Node *node = node_of(*rank);

        g_assert(node->listed && node->parent == parent);
        g_assert(rank == parent->order.at || rank_is_before(rank[-1], *rank));
        if (listed > 1 && !node->stale && keys_hold)
            g_assert(node->rank.count == node->count && node->rank.key == shares_sort_key(allocator, node));
    }
    VEC_EACH (node, allocator->stale)
        stale += (*node)->stale && (*node)->parent == parent;
    g_assert(parent->stale_children == stale);
    if (listed > 0)
        g_assert(parent->fork == (listed == 1 ? node_of(parent->order.at[0])->fork : parent));
}

/* Adds to @above what @node is charged for. */
static void check_subtree(Recount *recount, const Node *node, Charged *above)
{
    Charged own = {0};

    if (node->type == NODE_SUBSCRIPTION) {
        check_subscription(recount, subscription_of(node), above);
        return;
    }
    g_assert(node->members.count > 0 && node->listed == (node->order.count > 0));
    check_order(recount, node);
    VEC_EACH (member, node->members)
        check_subtree(recount, *member, &own);
    g_assert(are_equal(&node->held, &own.held));
    if (node == &node->role->top->node)
        g_assert(are_equal(&node->role->held_apart, &own.apart));
    add_quantities(&above->held, &own.held);
    add_quantities(&above->apart, &own.apart);
    recount->work.roles += node->type == NODE_OWN;
}

static void check_role(const Recount *recount, const Role *role)
{
    Quantities in_tree = {0};

    g_assert(are_equal(&role->reserved, &recount->reserved_for[role->path->id]));
    VEC_EACH (other, recount->allocator->roles)
        if (*other && (*other)->top == role)
            add_quantities(&in_tree, &recount->reserved_for[(*other)->path->id]);
    g_assert(are_equal(&role->reserved_in_tree, &in_tree));
    if (role->deck_is_stale)
        return;
    g_assert(role->deck.count == role->own.order.count);
    VEC_EACH (subscription, role->deck)
        g_assert((*subscription)->node.listed && (*subscription)->node.role == role);
}

static void check_ledger(const Recount *recount)
{
    const Allocator *allocator = recount->allocator;
    ShareBase base;

    g_assert(are_equal(&allocator->total, &recount->total));
    g_assert(are_equal(&allocator->reserved, &recount->reserved));
    g_assert(are_equal(&allocator->root.held, &recount->held));
    g_assert(are_equal(&allocator->held_reserved, &recount->held_reserved));
    g_assert(are_equal(&allocator->free_revocable, &recount->free_revocable));
    g_assert(memcmp(&allocator->full_work, &recount->work, sizeof recount->work) == 0);
    g_assert(allocator->own_minimums == recount->own_minimums);
    g_assert(allocator->constrained == recount->constrained);
    g_assert(allocator->releasers.count == recount->releasers);
    if (allocator->all_stale)
        return;
    shares_find_base(allocator, &base);
    g_assert(allocator->share_base.names == base.names);
    NAMES_EACH (name, base.names)
        g_assert(allocator->share_base.of[name] == base.of[name]);
}

static void check_lottery(const Allocator *allocator)
{
    const RoleLottery *kept = &allocator->role_lottery;
    RoleLottery fresh = {0};

    if (allocator->lottery_is_stale)
        return;
    shuffles_fill_lottery(&fresh, &allocator->root);
    g_assert(kept->roles.count == fresh.roles.count && kept->lottery.left == fresh.lottery.left);
    for (uint32_t i = 0; i < fresh.roles.count; i++)
        g_assert(kept->roles.at[i] == fresh.roles.at[i] && kept->lottery.weights.at[i] == fresh.lottery.weights.at[i]);
    shuffles_clear_lottery(&fresh);
}

static void check_timers(const Allocator *allocator)
{
    uint64_t timers = 0;
    uint32_t spare = 0;

    VEC_EACH (group, allocator->groups) {
        timers += group->timers;
        spare += group->timers == 0;
    }
    g_assert(timers == expiry_queue_count(&allocator->expiries) && spare == allocator->spare_groups.count);
}

void check_caches(const Allocator *allocator)
{
    g_autofree Tally *tallies = g_new0(Tally, allocator->subscriptions.count + 1);
    g_autofree Quantities *reserved_for = g_new0(Quantities, allocator->roles.count + 1);
    Recount recount = {.allocator = allocator, .tallies = tallies, .reserved_for = reserved_for};
    Charged all = {0};

    for (AgentId id = 0; id < allocator->agents.count; id++)
        check_agent(&recount, id);
    check_agent_lists(&recount);
    VEC_EACH (framework, allocator->frameworks)
        if (*framework)
            check_framework(&recount, *framework);
    check_order(&recount, &allocator->root);
    VEC_EACH (member, allocator->root.members)
        check_subtree(&recount, *member, &all);
    VEC_EACH (role, allocator->roles)
        if (*role)
            check_role(&recount, *role);
    check_ledger(&recount);
    check_lottery(allocator);
    check_timers(allocator);
}
