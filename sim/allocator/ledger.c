#include "allocator/ledger.h"

#include "allocator/tree.h"

/* All but the root. */
static void charge_path(Client *client, const Item *item, ShareCharge charge)
{
    client->node.held.of[item->name] += charge.framework;
    for (Node *node = client->node.parent; node->parent; node = node->parent)
        node->held.of[item->name] += charge.roles;
    if (!rule_is_plain(item))
        client->node.role->top->held_apart.of[item->name] += charge.roles;
}

/* With ACCOUNT_UNRESERVED, what the role holds is its frameworks' divisor. */
void ledger_touch_siblings(Allocator *allocator, const Node *client)
{
    VEC_EACH (sibling, client->parent->members)
        tree_touch(allocator, *sibling);
}

static void charge_items(Allocator *allocator, Client *client, const Resources *resources, Charge charge)
{
    bool came_with_agent = charge == CHARGE_ADDED || charge == CHARGE_ADDED_MORE;

    ITEMS_EACH (item, resources) {
        Amount amount = charge == CHARGE_RELEASE ? -item->amount : item->amount;

        if (item->traits & TRAIT_MEMBERS)
            continue;
        allocator->root.held.of[item->name] += amount;
        if (item->traits & TRAIT_RESERVED) {
            allocator->held_reserved.of[item->name] += amount;
            charge_path(client, item,
                        rule_charge_reserved(allocator->config, amount, came_with_agent,
                                             &client->charged_reserved.of[item->name]));
        } else {
            charge_path(client, item, (ShareCharge){amount, amount});
        }
    }
}

/* The same for a set that is all reserved and that shares count in full, without a look at its items. */
static void charge_narrow_reserved(Allocator *allocator, Client *client, Narrow amounts, Amount sign)
{
    narrow_count(allocator->held_reserved.of, amounts, sign);
    narrow_count(client->node.role->top->held_apart.of, amounts, sign);
    for (Node *node = &client->node; node; node = node->parent)
        narrow_count(node->held.of, amounts, sign);
}

/* Only the sums. It returns the set's simple part, for which ledger_charge_plain() must follow. */
const Resources *ledger_charge_items(Allocator *allocator, Client *client, const Resources *resources, Charge charge)
{
    Parts parts = resources_parts(allocator->pool, resources);

    if (allocator->config->share_accounting == ACCOUNT_ALL && !resources_are_wide(parts.reserved))
        charge_narrow_reserved(allocator, client, narrow_of(parts.reserved->scalars),
                               charge == CHARGE_RELEASE ? -1 : 1);
    else
        charge_items(allocator, client, parts.reserved, charge);
    if (parts.open->is_simple)
        return parts.open;
    charge_items(allocator, client, parts.open, charge);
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

void ledger_refresh_share_base(Allocator *allocator)
{
    rule_share_base(allocator->config, allocator->names, &allocator->total, &allocator->reserved,
                    &allocator->share_base);
}

static double share_within_role(const Allocator *allocator, const Node *client)
{
    Quantities reserved = {0};

    for (const Node *node = &client->role->node; node->parent; node = node->parent)
        NAMES_EACH (name, allocator->names)
            reserved.of[name] += node->role->reserved.of[name];
    return rule_share_within_role(allocator->config, allocator->names, &client->held, &client->parent->held, &reserved);
}

double ledger_share(const Allocator *allocator, const Node *node)
{
    if (G_UNLIKELY(rule_shares_within_role(allocator->config)) && node->type == NODE_CLIENT)
        return share_within_role(allocator, node);
    return dominant_share(&node->held, &allocator->share_base);
}

const Quantities *allocator_cluster_total(const Allocator *allocator)
{
    return &allocator->total;
}
