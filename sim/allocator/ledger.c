#include "allocator/ledger.h"

/* All but the root. */
static void charge_path(SubscriptionNode *subscription, const Item *item, ShareCharge charge)
{
    subscription->node.held.of[item->name] += charge.framework;
    for (Node *node = subscription->node.parent; node->parent; node = node->parent)
        node->held.of[item->name] += charge.roles;
    if (!rule_is_plain(item))
        subscription->node.role->top->held_apart.of[item->name] += charge.roles;
}

static void charge_items(Allocator *allocator, SubscriptionNode *subscription, const Resources *resources,
                         Charge charge)
{
    bool came_with_agent = charge == CHARGE_ADDED || charge == CHARGE_ADDED_MORE;

    ITEMS_EACH (item, resources) {
        Amount amount = charge == CHARGE_RELEASE ? -item->amount : item->amount;

        if (item->traits & TRAIT_MEMBERS)
            continue;
        allocator->root.held.of[item->name] += amount;
        if (item->traits & TRAIT_RESERVED) {
            Amount unnoted = 0;
            Amount *charged =
                subscription->charged_reserved ? &subscription->charged_reserved->of[item->name] : &unnoted;

            allocator->held_reserved.of[item->name] += amount;
            charge_path(subscription, item, rule_charge_reserved(allocator->config, amount, came_with_agent, charged));
        } else {
            charge_path(subscription, item, (ShareCharge){amount, amount});
        }
    }
}

/* The same for a set that is all reserved and that shares count in full, without a look at its items. */
static void charge_narrow_reserved(Allocator *allocator, SubscriptionNode *subscription, Narrow amounts, Amount sign)
{
    narrow_count(allocator->held_reserved.of, amounts, sign);
    narrow_count(subscription->node.role->top->held_apart.of, amounts, sign);
    for (Node *node = &subscription->node; node; node = node->parent)
        narrow_count(node->held.of, amounts, sign);
}

/* Only the sums. It returns the set's simple part, for which tree_charge() or tree_release() must follow. */
const Resources *ledger_charge_items(Allocator *allocator, SubscriptionNode *subscription, const Resources *resources,
                                     Charge charge)
{
    Parts parts = resources_parts(allocator->pool, resources);

    if (allocator->takes_short_cuts && allocator->config->share_accounting == ACCOUNT_ALL &&
        !resources_are_wide(parts.reserved))
        charge_narrow_reserved(allocator, subscription, narrow_of(parts.reserved->scalars),
                               charge == CHARGE_RELEASE ? -1 : 1);
    else
        charge_items(allocator, subscription, parts.reserved, charge);
    if (parts.open->is_simple)
        return parts.open;
    charge_items(allocator, subscription, parts.open, charge);
    return NO_RESOURCES;
}

static void count_revocable(Quantities *sum, const Resources *set, Amount sign)
{
    ITEMS_EACH (item, set)
        if ((item->traits & (TRAIT_REVOCABLE | TRAIT_MEMBERS)) == TRAIT_REVOCABLE)
            sum->of[item->name] += sign * item->amount;
}

void ledger_count_free(Allocator *allocator, Parts free, Amount sign)
{
    count_revocable(&allocator->free_revocable, free.open, sign);
    count_revocable(&allocator->free_revocable, free.reserved, sign);
}

void ledger_count_total(Allocator *allocator, const Resources *total, Amount sign)
{
    ITEMS_EACH (item, total) {
        Amount amount = sign * item->amount;

        if (item->traits & TRAIT_MEMBERS)
            continue;
        allocator->names |= NAME_BIT(item->name);
        allocator->total.of[item->name] += amount;
        if (item->traits & TRAIT_RESERVED) {
            Role *owner = tree_role(allocator, item->kind->reservation->role);

            allocator->reserved.of[item->name] += amount;
            owner->reserved.of[item->name] += amount;
            owner->top->reserved_in_tree.of[item->name] += amount;
        }
    }
    allocator->all_stale = true;
}
