#include "allocator/ledger.h"

#include "allocator/tree.h"

/* All but the root. */
static void charge_path(Client *client, const Item *item, Amount amount)
{
    for (Node *node = &client->node; node->parent; node = node->parent)
        node->held.of[item->name] += amount;
    if (item->traits & TRAITS_NOT_PLAIN)
        client->node.role->top->held_apart.of[item->name] += amount;
}

/* How reserved resources count towards shares is the question of MESOS-2176. */
static void charge_reserved(const Allocator *allocator, Client *client, const Item *item, Amount amount, Charge charge)
{
    Amount *charged = &client->charged_reserved.of[item->name];

    switch (allocator->config->share_accounting) {
    case ACCOUNT_ALL:
        charge_path(client, item, amount);
        break;
    case ACCOUNT_UNRESERVED:
        client->node.held.of[item->name] += amount;
        break;
    case ACCOUNT_INCONSISTENT:
        if (charge == CHARGE_GRANT || charge == CHARGE_MORE)
            break;
        amount = MAX(amount, -*charged);
        *charged += amount;
        charge_path(client, item, amount);
        break;
    }
}

/* With ACCOUNT_UNRESERVED, what the role holds is its frameworks' divisor. */
void ledger_touch_siblings(Allocator *allocator, const Node *client)
{
    VEC_EACH (sibling, client->parent->members)
        tree_touch(allocator, *sibling);
}

static void charge_items(Allocator *allocator, Client *client, const Resources *resources, Charge charge)
{
    ITEMS_EACH (item, resources) {
        Amount amount = charge == CHARGE_RELEASE ? -item->amount : item->amount;

        if (item->traits & TRAIT_MEMBERS)
            continue;
        allocator->root.held.of[item->name] += amount;
        if (item->traits & TRAIT_RESERVED) {
            allocator->held_reserved.of[item->name] += amount;
            charge_reserved(allocator, client, item, amount, charge);
        } else {
            charge_path(client, item, amount);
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
    Quantities pool = allocator->total;

    if (allocator->config->share_accounting == ACCOUNT_UNRESERVED)
        NAMES_EACH (name, allocator->names)
            pool.of[name] -= allocator->reserved.of[name];
    share_base_set(&allocator->share_base, &pool, allocator->names & ~allocator->config->unshared_names);
}

/* Against the reservations that are open to the role, plus the unreserved resources that it holds. */
static double share_within_role(const Allocator *allocator, const Node *client)
{
    Quantities pool = client->parent->held;
    ShareBase base;

    for (const Node *node = &client->role->node; node->parent; node = node->parent)
        NAMES_EACH (name, allocator->names)
            pool.of[name] += node->role->reserved.of[name];
    share_base_set(&base, &pool, allocator->names & ~allocator->config->unshared_names);
    return dominant_share(&client->held, &base);
}

double ledger_share(const Allocator *allocator, const Node *node)
{
    if (G_UNLIKELY(allocator->config->share_accounting == ACCOUNT_UNRESERVED) && node->type == NODE_CLIENT)
        return share_within_role(allocator, node);
    return dominant_share(&node->held, &allocator->share_base);
}

const Quantities *allocator_cluster_total(const Allocator *allocator)
{
    return &allocator->total;
}
