#include "replay/ranking.h"

#include "rules/rank.h"

/* A role, the frameworks of a role together, or one framework in a role. */
typedef struct Node Node;
struct Node {
    Rank rank;
    const char *name;
    Node *parent;
    GPtrArray *children; /* of a role, the first is the node of its own frameworks */
    double weight, share;
    Quantities held;
    Quantities reserved; /* for this very role */
    const FrameworkState *framework;
    const SubscriptionState *subscription;
};

typedef struct {
    const Ranking *ranking;
    const ClusterState *state;
    const AllocatorConfig *config;
    Arena *arena;
    GHashTable *nodes; /* by RolePath or SubscriptionState; the root by NULL */
    ShareBase base;
} Tree;

static bool keeps_charges(const Ranking *ranking)
{
    return ranking->recording->facts.allocator.share_accounting == ACCOUNT_INCONSISTENT;
}

bool ranking_needs_history(const Ranking *ranking)
{
    return keeps_charges(ranking) || ranking->saw_departure;
}

static void count_in_group(GroupHistory *group, bool joins, uint64_t offers)
{
    group->subscriptions += joins ? 1 : UINT32_MAX;
    group->offers_to_removed = group->subscriptions > 0 ? group->offers_to_removed + offers : 0;
}

static void note_membership(Ranking *ranking, const Event *call)
{
    bool joins = call->call == CALL_ADD_FRAMEWORK;

    SUBSCRIPTIONS_EACH (subscription, ranking->recording->state.frameworks.at[call->framework]) {
        uint64_t offers = joins ? 0 : subscription->offers;

        for (const RolePath *role = subscription->role; role; role = role->parent) {
            vec_cover(ranking->roles, role->id);

            RoleHistory *history = &ranking->roles.at[role->id];
            if (role == subscription->role)
                count_in_group(&history->own, joins, offers);
            else if (joins && history->own.subscriptions > 0 &&
                     history->own.subscriptions == history->tree.subscriptions)
                history->own.offers_to_removed = history->tree.offers_to_removed; /* as the first sub-role comes */
            count_in_group(&history->tree, joins, offers);
        }
    }
}

static void note_charge(Ranking *ranking, const Event *event, const Resources *set, Amount sign)
{
    const SubscriptionState *subscription =
        state_subscription(&ranking->recording->state, event->framework, event->role);

    if (!ranking->charged)
        ranking->charged = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!g_hash_table_contains(ranking->charged, subscription))
        g_hash_table_insert(ranking->charged, (SubscriptionState *)subscription, g_new0(Quantities, 1));

    Quantities *charged = g_hash_table_lookup(ranking->charged, subscription);
    ITEMS_EACH (item, set)
        if (item->traits & TRAIT_RESERVED)
            rule_charge_reserved(&ranking->recording->facts.allocator, sign * item->amount, true,
                                 &charged->of[item->name]);
}

void ranking_see(Ranking *ranking, const Event *event)
{
    if (event->type == EVENT_MASTER_FAILED)
        ranking_clear(ranking);
    ranking->saw_snapshot |= ranking->recording->in_snapshot;
    ranking->saw_departure |= event->type == EVENT_FRAMEWORK_LEFT;
    if (event->type != EVENT_CALL)
        return;
    if (event->call == CALL_ADD_FRAMEWORK || event->call == CALL_REMOVE_FRAMEWORK)
        note_membership(ranking, event);
    if (!event->role || event->framework == NO_ID || !keeps_charges(ranking))
        return;
    if (event->call == CALL_ADD_USED || event->call == CALL_DECLINE || event->call == CALL_FINISH)
        note_charge(ranking, event, event->resources, event->call == CALL_ADD_USED ? 1 : -1);
    else if (event->call == CALL_CONVERT)
        note_charge(ranking, event,
                    conversion_of(ranking->recording->pool, event->conversion, event->resources).consumed, -1);
}

void ranking_clear(Ranking *ranking)
{
    g_clear_pointer(&ranking->charged, g_hash_table_unref);
    vec_free(ranking->roles);
}

static Node *add_node(const Tree *tree, Node *parent, const char *name)
{
    Node *node = arena_array(tree->arena, Node, 1);

    *node = (Node){.name = name, .parent = parent, .children = g_ptr_array_new(), .weight = 1};
    arena_adopt(tree->arena, node->children, (GDestroyNotify)g_ptr_array_unref);
    if (parent)
        g_ptr_array_add(parent->children, node);
    return node;
}

static Node *node_of_role(const Tree *tree, const RolePath *role)
{
    Node *node = g_hash_table_lookup(tree->nodes, role);

    if (node)
        return node;

    double weight = role ? state_role(tree->state, role).weight : 0;
    const char *slash = role ? strrchr(role->text, '/') : NULL;
    node = add_node(tree, role ? node_of_role(tree, role->parent) : NULL, slash ? slash + 1 : role ? role->text : "");
    node->weight = weight > 0 ? weight : 1;

    Node *own = add_node(tree, node, ".");
    if (role && role->id < tree->ranking->roles.count) {
        node->rank.count = tree->ranking->roles.at[role->id].tree.offers_to_removed;
        own->rank.count = tree->ranking->roles.at[role->id].own.offers_to_removed;
    }
    g_hash_table_insert(tree->nodes, (RolePath *)role, node);
    return node;
}

static void charge(Node *node, NameId name, ShareCharge amounts)
{
    node->held.of[name] += amounts.framework;
    while ((node = node->parent))
        node->held.of[name] += amounts.roles;
}

static void add_framework(const Tree *tree, const FrameworkState *framework)
{
    for (uint32_t i = 0; i < framework->info->subscription_count; i++) {
        const SubscriptionState *subscription = &framework->subscriptions[i];
        const Quantities *charged =
            tree->ranking->charged ? g_hash_table_lookup(tree->ranking->charged, subscription) : NULL;
        Node *node = add_node(tree, node_of_role(tree, subscription->role)->children->pdata[0], framework->info->name);

        node->framework = framework;
        node->subscription = subscription;
        g_hash_table_insert(tree->nodes, (SubscriptionState *)subscription, node);
        for (Node *above = node; above; above = above->parent)
            above->rank.count += subscription->offers;
        NAMES_EACH (name, charged ? tree->state->scalar_names : 0)
            charge(node, (NameId)name, (ShareCharge){charged->of[name], charged->of[name]});
    }
}

static void add_held(const Tree *tree, FrameworkId framework, const RolePath *role, const Resources *set)
{
    Node *node = g_hash_table_lookup(tree->nodes, state_subscription(tree->state, framework, role));

    ITEMS_EACH (item, set)
        if (node)
            charge(node, item->name,
                   item->traits & TRAIT_RESERVED ? rule_charge_reserved(tree->config, item->amount, false, &(Amount){0})
                                                 : (ShareCharge){item->amount, item->amount});
}

static void add_holdings(Tree *tree)
{
    const ClusterState *state = tree->state;
    g_autoptr(GPtrArray) jobs = state_dup_jobs(state);
    Quantities total = state->total;
    Quantities reserved = {0};

    for (AgentId id = 0; id < state->agents.count; id++) {
        if (state->agents.at[id].unregistered) { /* the allocator knows neither it nor its tasks */
            quantities_count(&total, state->agents.at[id].total, 0, -1);
            continue;
        }
        for (uint32_t i = 0; i < state_offer_count(state, id); i++)
            add_held(tree, state_offer(state, id, i)->framework, state_offer(state, id, i)->role,
                     state_offer(state, id, i)->resources);
        ITEMS_EACH (item, state->agents.at[id].total)
            if (item->traits & TRAIT_RESERVED) {
                node_of_role(tree, item->kind->reservation->role)->reserved.of[item->name] += item->amount;
                reserved.of[item->name] += item->amount;
            }
    }
    for (guint j = 0; j < jobs->len; j++) {
        const JobState *job = jobs->pdata[j];

        for (uint32_t i = 0; job->tasks && i < job->task_count; i++)
            if (job->tasks[i].is == TASK_IS_RUNNING && !state->agents.at[job->tasks[i].agent].unregistered)
                add_held(tree, job->framework, job->tasks[i].role, job->tasks[i].resources);
    }
    rule_share_base(tree->config, state->scalar_names, &total, &reserved, &tree->base);
}

static double share_of(const Tree *tree, const Node *node)
{
    Quantities reserved = {0};

    if (!node->parent || !node->subscription || !rule_shares_within_role(tree->config))
        return dominant_share(&node->held, &tree->base) / node->weight;
    for (const Node *above = node->parent; above; above = above->parent)
        NAMES_EACH (name, tree->state->scalar_names)
            reserved.of[name] += above->reserved.of[name];
    return rule_share_within_role(tree->config, tree->state->scalar_names, &node->held, &node->parent->held, &reserved);
}

static int compare_nodes(const void *a, const void *b)
{
    const Node *left = *(const Node *const *)a;
    const Node *right = *(const Node *const *)b;

    if (rank_is_before(&left->rank, &right->rank))
        return -1;
    return rank_is_before(&right->rank, &left->rank) ? 1 : strcmp(left->name, right->name);
}

static void sort_nodes(const Tree *tree, Node *node)
{
    for (guint i = 0; i < node->children->len; i++)
        sort_nodes(tree, node->children->pdata[i]);
    node->share = share_of(tree, node);
    node->rank.key = rank_key(node->share);
    g_ptr_array_sort(node->children, compare_nodes);
}

static void list_standings(const Node *node, bool listed, GArray *standings)
{
    for (guint i = 0; i < node->children->len; i++)
        list_standings(node->children->pdata[i], listed, standings);
    if (node->subscription && listed == (node->framework->connected && !node->subscription->suppressed))
        g_array_append_vals(
            standings,
            &(SubscriptionRank){node->framework, node->subscription, listed, node->parent->parent->share, node->share},
            1);
}

GArray *ranking_dup_standings(const Ranking *ranking)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    Tree tree = {ranking, &ranking->recording->state, &ranking->recording->facts.allocator, arena, .nodes = nodes};
    Node *root = node_of_role(&tree, NULL);
    GArray *standings = g_array_new(FALSE, FALSE, sizeof(SubscriptionRank));

    VEC_EACH (framework, tree.state->frameworks)
        if (!(*framework)->left)
            add_framework(&tree, *framework);
    add_holdings(&tree);
    sort_nodes(&tree, root);
    list_standings(root, true, standings);
    list_standings(root, false, standings);
    return standings;
}
