#include "allocator/tree.h"

#include "allocator/shares.h"

Role *tree_role(Allocator *allocator, const RolePath *path)
{
    vec_cover(allocator->roles, path->id);
    if (allocator->roles.at[path->id])
        return allocator->roles.at[path->id];

    Role *parent = path->parent ? tree_role(allocator, path->parent) : NULL;
    Role *role = g_new0(Role, 1);
    const char *slash = strrchr(path->text, '/');

    role->path = path;
    role->top = parent ? parent->top : role;
    role->node = (Node){.type = NODE_ROLE,
                        .parent = parent ? &parent->node : &allocator->root,
                        .role = role,
                        .weight = 1,
                        .name = slash ? slash + 1 : path->text};
    role->own = (Node){.type = NODE_OWN, .parent = &role->node, .role = role, .weight = 1, .name = "."};
    return allocator->roles.at[path->id] = role;
}

static void node_clear(Node *node)
{
    order_clear(&node->order);
    vec_free(node->members);
}

void tree_free(Allocator *allocator)
{
    VEC_EACH (role, allocator->roles)
        if (*role) {
            node_clear(&(*role)->node);
            node_clear(&(*role)->own);
            vec_free((*role)->deck);
            g_free(*role);
        }
    node_clear(&allocator->root);
    vec_free(allocator->roles);
    vec_free(allocator->stale);
    vec_free(allocator->releasers);
}

/* Where @node is among its parent's members, or would be. */
static uint32_t member_index(const Node *node)
{
    uint32_t low = 0;
    uint32_t high = node->parent->members.count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (strcmp(node->parent->members.at[middle]->name, node->name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void track(Allocator *allocator, Node *node)
{
    Node *parent = node->parent;

    if (!parent || node->tracked)
        return;
    track(allocator, parent);
    /* In Mesos the own node comes into being only now, beside the first sub-role, as a copy of the role's node. */
    if (node->type == NODE_ROLE && parent->members.count == 1 && parent->members.at[0]->type == NODE_OWN)
        parent->members.at[0]->count = parent->count;

    uint32_t index = member_index(node);
    vec_insert(parent->members, index, node);
    node->rank.name_rank = index ? parent->members.at[index - 1]->rank.name_rank + 1 : 0;
    for (Node **member = parent->members.at + index; ++index < parent->members.count; member++) {
        if (member[1]->rank.name_rank > member[0]->rank.name_rank)
            break;
        member[1]->rank.name_rank = member[0]->rank.name_rank + 1;
    }
    node->tracked = true;
    allocator->full_work.roles += node->type == NODE_OWN;
    allocator->lottery_is_stale |= node->type != NODE_SUBSCRIPTION;
}

static void untrack(Allocator *allocator, Node *node)
{
    for (; node->parent && node->members.count == 0; node = node->parent) {
        uint32_t index = member_index(node);

        while (node->parent->members.at[index] != node) /* frameworks may share a name */
            index++;
        vec_remove(node->parent->members, index);
        node->tracked = false;
        node->count = 0;
        allocator->full_work.roles -= node->type == NODE_OWN;
        allocator->lottery_is_stale |= node->type != NODE_SUBSCRIPTION;
    }
}

void tree_set_tracked(Allocator *allocator, SubscriptionNode *subscription, bool tracked)
{
    if (tracked) {
        track(allocator, &subscription->node);
    } else if (subscription->node.tracked) {
        tree_settle(allocator);
        untrack(allocator, &subscription->node);
    }
}

static void rank_afresh(const Allocator *allocator, Node *node)
{
    node->rank.key = shares_sort_key(allocator, node);
    node->rank.count = node->count;
}

void tree_set_listed(Allocator *allocator, SubscriptionNode *subscription, bool listed)
{
    Node *node = &subscription->node;

    if (node->listed == listed)
        return;
    allocator->full_work.subscriptions += listed ? 1 : UINT64_MAX;
    allocator->all_awake |= listed;
    node->role->deck_is_stale = true;
    for (; node->parent && node->listed != listed && (listed || node->order.count == 0); node = node->parent) {
        Order *order = &node->parent->order;

        node->listed = listed;
        allocator->lottery_is_stale |= node->type == NODE_OWN;
        if (!listed) {
            order_remove(order, &node->rank);
            continue;
        }
        if (order->count == 1)
            rank_afresh(allocator, node_of(order->at[0]));
        rank_afresh(allocator, node);
        order_insert(order, &node->rank);
    }
    for (node = &subscription->node; node; node = node->parent)
        node->fork = node->order.count == 1 ? node_of(node->order.at[0])->fork : node;
}

static unsigned depth_of(const Node *node)
{
    unsigned depth = 0;

    while ((node = node->parent))
        depth++;
    return depth;
}

bool tree_is_before(const Node *a, const Node *b)
{
    unsigned depth = depth_of(a);
    unsigned other_depth = depth_of(b);

    for (; depth > other_depth; depth--)
        a = a->parent;
    for (; other_depth > depth; other_depth--)
        b = b->parent;
    for (; a->parent != b->parent; b = b->parent)
        a = a->parent;
    return rank_is_before(&a->rank, &b->rank);
}

void tree_set_weight(Allocator *allocator, const RolePath *path, double weight)
{
    Node *node = &tree_role(allocator, path)->node;

    node->weight = weight;
    allocator->lottery_is_stale = true;
    tree_touch(allocator, node);
}

static void touch_subtree(Allocator *allocator, const Node *node)
{
    for (uint32_t i = 0; i < node->order.count; i++) {
        tree_touch(allocator, node_of(node->order.at[i]));
        touch_subtree(allocator, node_of(node->order.at[i]));
    }
}

static inline void set_fresh(Node *node)
{
    node->parent->stale_children -= node->stale;
    node->stale = false;
}

/* When many are stale, as after the declines of a pass. */
static void mend_children(const Allocator *allocator, Node *parent)
{
    VEC_EACH (child, parent->order)
        if (node_of(*child)->stale) {
            rank_afresh(allocator, node_of(*child));
            set_fresh(node_of(*child));
        }
    order_sort(&parent->order);
}

void tree_touch_siblings(Allocator *allocator, const Node *subscription)
{
    VEC_EACH (sibling, subscription->parent->members)
        tree_touch(allocator, *sibling);
}

void tree_settle(Allocator *allocator)
{
    VEC_EACH (entry, allocator->releasers) {
        SubscriptionNode *subscription = *entry;

        tree_charge(allocator, &subscription->node, subscription->released, -1, 0);
        subscription->released = (Narrow){0};
        subscription->has_released = false;
    }
    allocator->releasers.count = 0;
}

void tree_mend(Allocator *allocator)
{
    if (allocator->releasers.count > 0)
        tree_settle(allocator);
    if (G_UNLIKELY(allocator->all_stale || !allocator->takes_short_cuts)) {
        allocator->all_stale = false;
        shares_find_base(allocator, &allocator->share_base);
        touch_subtree(allocator, &allocator->root);
    }
    VEC_EACH (entry, allocator->stale) {
        Node *node = *entry;

        if (node->stale && node->listed && node->parent->stale_children > 2 + node->parent->order.count / 4)
            mend_children(allocator, node->parent);
        if (node->stale && node->listed)
            order_move(&node->parent->order, &node->rank, shares_sort_key(allocator, node), node->count);
        set_fresh(node);
    }
    allocator->stale.count = 0;
}

void tree_grant(Allocator *allocator, SubscriptionNode *subscription, const Node *end, const Resources *grant)
{
    for (Node *node = &subscription->node; node != end; node = node->parent) {
        narrow_count(node->held.of, narrow_of(grant->scalars), 1);
        node->count++;
        if (node->parent->order.count > 1)
            order_move(&node->parent->order, &node->rank, shares_sort_key(allocator, node), node->count);
    }
}
