/* Sums by resource name of what exists and what is held: all that shares and quota are worked out from. */
#pragma once

#include "allocator/tree.h"

typedef enum { CHARGE_GRANT, CHARGE_MORE, CHARGE_ADDED, CHARGE_ADDED_MORE, CHARGE_RELEASE } Charge;
const Resources *ledger_charge_items(Allocator *allocator, SubscriptionNode *subscription, const Resources *resources,
                                     Charge charge);
void ledger_touch_siblings(Allocator *allocator, const Node *subscription);
void ledger_count_total(Allocator *allocator, const Resources *total, Amount sign);
void ledger_count_free(Allocator *allocator, Parts free, Amount sign);

/* For the scalars of simple sets, from @first up to the root. It counts as so many @grants. */
static inline void ledger_charge_plain(Allocator *allocator, Node *first, Narrow amounts, Amount sign, uint64_t grants)
{
    bool moves_siblings = G_UNLIKELY(rule_shares_within_role(allocator->config)) && first->type == NODE_SUBSCRIPTION;

    for (Node *node = first; node; node = node->parent) {
        narrow_count(node->held.of, amounts, sign);
        node->count += grants;
        tree_touch(allocator, node);
    }
    if (moves_siblings)
        ledger_touch_siblings(allocator, first);
}

/* Charges all but the set's simple part, and returns that, for which ledger_charge_plain() must follow. */
static inline const Resources *ledger_charge_all_but_simple(Allocator *allocator, SubscriptionNode *subscription,
                                                            const Resources *resources, Charge charge)
{
    return G_LIKELY(resources->is_simple) ? resources : ledger_charge_items(allocator, subscription, resources, charge);
}

static inline void ledger_charge(Allocator *allocator, SubscriptionNode *subscription, const Resources *resources,
                                 Charge charge)
{
    const Resources *simple = ledger_charge_all_but_simple(allocator, subscription, resources, charge);

    ledger_charge_plain(allocator, &subscription->node, narrow_of(simple->scalars), charge == CHARGE_RELEASE ? -1 : 1,
                        charge == CHARGE_GRANT || charge == CHARGE_ADDED);
}
