#include "allocator/shares.h"

void shares_find_base(const Allocator *allocator, ShareBase *base)
{
    rule_share_base(allocator->config, allocator->names, &allocator->total, &allocator->reserved, base);
}

static G_GNUC_NO_INLINE double share_within_role(const Allocator *allocator, const Node *subscription)
{
    Quantities reserved = {0};

    for (const Node *node = &subscription->role->node; node->parent; node = node->parent)
        NAMES_EACH (name, allocator->names)
            reserved.of[name] += node->role->reserved.of[name];
    return rule_share_within_role(allocator->config, allocator->names, &subscription->held, &subscription->parent->held,
                                  &reserved);
}

double shares_of(const Allocator *allocator, const Node *node)
{
    if (G_UNLIKELY(rule_shares_within_role(allocator->config)) && node->type == NODE_SUBSCRIPTION)
        return share_within_role(allocator, node);
    return dominant_share(&node->held, &allocator->share_base);
}

static G_GNUC_NO_INLINE double ask_sorter(const Allocator *allocator, const Node *node, double share)
{
    bool is_role = node->type != NODE_SUBSCRIPTION;
    const Sorter *sorter = is_role ? allocator->config->role_sorter : allocator->config->framework_sorter;
    Standing standing = {.framework = is_role ? NO_ID : subscription_of(node)->framework_id,
                         .role = node->role->path,
                         .share = share,
                         .is_own = node->type == NODE_OWN,
                         .weight = node->weight,
                         .held = &node->held,
                         .base = &allocator->share_base};

    return sorter->key
               ? sorter->key(context_of(allocator, is_role ? SLOT_ROLE_SORTER : SLOT_FRAMEWORK_SORTER), &standing)
               : share;
}

uint64_t shares_sort_key_by_whole_rule(const Allocator *allocator, const Node *node)
{
    double share = shares_of(allocator, node);

    if (node->weight != 1)
        share /= node->weight;
    return rank_key(G_UNLIKELY(allocator->has_own_keys) ? ask_sorter(allocator, node, share) : share);
}
