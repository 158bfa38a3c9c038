/* Sums by resource name of what exists and what is held: all that shares and quota are worked out from. */
#pragma once

#include "allocator/tree.h"

typedef enum { CHARGE_GRANT, CHARGE_MORE, CHARGE_ADDED, CHARGE_ADDED_MORE, CHARGE_RELEASE } Charge;
const Resources *ledger_charge_items(Allocator *allocator, SubscriptionNode *subscription, const Resources *resources,
                                     Charge charge);
void ledger_count_total(Allocator *allocator, const Resources *total, Amount sign);
void ledger_count_free(Allocator *allocator, Parts free, Amount sign);

/* Charges all but the set's simple part, and returns that, for which tree_charge() or tree_release() must follow. */
static inline const Resources *ledger_charge_all_but_simple(Allocator *allocator, SubscriptionNode *subscription,
                                                            const Resources *resources, Charge charge)
{
    return G_LIKELY(resources->is_simple) ? resources : ledger_charge_items(allocator, subscription, resources, charge);
}

static inline void ledger_charge(Allocator *allocator, SubscriptionNode *subscription, const Resources *resources,
                                 Charge charge)
{
    const Resources *simple = ledger_charge_all_but_simple(allocator, subscription, resources, charge);

    if (charge == CHARGE_RELEASE)
        tree_release(allocator, subscription, narrow_of(simple->scalars));
    else
        tree_charge(allocator, &subscription->node, narrow_of(simple->scalars), 1,
                    charge == CHARGE_GRANT || charge == CHARGE_ADDED);
}
