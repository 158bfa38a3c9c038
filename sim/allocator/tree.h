/* The role tree, and the order of each node's children. */
#pragma once

#include "allocator/core.h"

Role *tree_role(Allocator *allocator, const RolePath *path);
/* Whether a walk comes to the listed subscription @a before @b. */
bool tree_is_before(const Node *a, const Node *b);

void tree_free(Allocator *allocator);
void tree_set_tracked(Allocator *allocator, SubscriptionNode *subscription, bool tracked);
void tree_set_listed(Allocator *allocator, SubscriptionNode *subscription, bool listed);
void tree_set_weight(Allocator *allocator, const RolePath *path, double weight);

/* Brings what the nodes hold up to date. */
void tree_settle(Allocator *allocator);

/* That, and then every rank that is stale, and with them the orders. */
void tree_mend(Allocator *allocator);

/* Charges one grant of a simple set from @subscription up to, but not including, @end, and mends the order at once. */
void tree_grant(Allocator *allocator, SubscriptionNode *subscription, const Node *end, const Resources *grant);

static inline void tree_touch(Allocator *allocator, Node *node)
{
    /* An only child has no place to move to. Its rank is made up when a sibling comes. */
    if (!node->stale && node->listed && node->parent->order.count > 1) {
        node->stale = true;
        node->parent->stale_children++;
        *vec_add(allocator->stale) = node;
    }
}

void tree_touch_siblings(Allocator *allocator, const Node *subscription);

/* For the scalars of simple sets, from @first up to the root. It counts as so many @grants. */
static inline void tree_charge(Allocator *allocator, Node *first, Narrow amounts, Amount sign, uint64_t grants)
{
    /* What the role holds is then its frameworks' divisor. */
    if (G_UNLIKELY(rule_shares_within_role(allocator->config)) && first->type == NODE_SUBSCRIPTION)
        tree_touch_siblings(allocator, first);
    for (Node *node = first; node; node = node->parent) {
        narrow_count(node->held.of, amounts, sign);
        node->count += grants;
        tree_touch(allocator, node);
    }
}

/* A subscription gives back much between two passes, so the nodes hear of it only in tree_settle(). */
static ALWAYS_INLINE void tree_release(Allocator *allocator, SubscriptionNode *subscription, Narrow amounts)
{
    subscription->released.low += amounts.low;
    subscription->released.high += amounts.high;
    if (!subscription->has_released) {
        subscription->has_released = true;
        *vec_add(allocator->releasers) = subscription;
    }
    if (G_UNLIKELY(!allocator->takes_short_cuts))
        tree_settle(allocator);
}
