#include "allocator/quota.h"

#include "allocator/tree.h"

void quota_set(Allocator *allocator, const RolePath *path, const Quota *quota)
{
    Role *role = tree_role(allocator, path);

    if (role->quota)
        vec_remove_value(allocator->quota_roles, role);
    role->quota = quota->guarantees.names || quota->limits.names ? quota : NULL;
    role->node.unmet = false;
    if (role->quota)
        *vec_add(allocator->quota_roles) = role;
}

static inline Amount less(Amount a, Amount b)
{
    return MAX(a - b, 0);
}

static inline Amount unmet_amount(const Role *role, NameId name)
{
    return rule_unmet(role->quota, name, role->consumed.of[name]);
}

static void refresh_unmet(Allocator *allocator, Role *role)
{
    bool unmet = false;

    /* Stage 1 has nothing for a role with no framework of its own to offer to. */
    if (role->own.listed)
        NAMES_EACH (name, role->quota->guarantees.names)
            unmet |= unmet_amount(role, (NameId)name) > 0;
    allocator->unmet_roles += (uint32_t)unmet - (uint32_t)role->node.unmet;
    role->node.unmet = unmet;
}

static Amount headroom_of(const Allocator *allocator, unsigned name)
{
    Amount idle_reserved = less(allocator->reserved.of[name], allocator->held_reserved.of[name]);

    return less(allocator->total.of[name],
                allocator->root.held.of[name] + idle_reserved + allocator->free_revocable.of[name]);
}

const Resources *quota_headroom(Allocator *allocator)
{
    Quantities headroom;

    tree_settle(allocator);
    NAMES_EACH (name, allocator->names)
        headroom.of[name] = headroom_of(allocator, name);
    return resources_of_quantities(allocator->pool, &headroom, allocator->names);
}

void quota_begin_pass(Allocator *allocator)
{
    tree_settle(allocator);
    allocator->required = (Quantities){0};
    allocator->required_names = 0;
    allocator->unmet_roles = 0;
    VEC_EACH (entry, allocator->quota_roles) {
        Role *role = *entry;

        NAMES_EACH (name, role->quota->guarantees.names | role->quota->limits.names) {
            role->consumed.of[name] =
                rule_consumed(role->reserved_in_tree.of[name], role->node.held.of[name] - role->held_apart.of[name]);
            allocator->required.of[name] += unmet_amount(role, (NameId)name);
            allocator->required_names |= allocator->required.of[name] > 0 ? NAME_BIT(name) : 0;
        }
        role->node.unmet = false;
        refresh_unmet(allocator, role);
    }
    NAMES_EACH (name, allocator->names)
        allocator->headroom.of[name] = headroom_of(allocator, name);
}

/* What the role may yet be given, beyond @granted. */
static inline Amount room_below_limit(const Role *role, unsigned name, Amount granted)
{
    return rule_room_below_limit(role->quota, name, role->consumed.of[name] + granted);
}

/* What need not be held back for guarantees. */
static inline Amount surplus_of(const Allocator *allocator, unsigned name)
{
    return allocator->required_names ? rule_surplus(allocator->headroom.of[name], allocator->required.of[name])
                                     : INT64_MAX;
}

/* Takes as much of @amount as is left of @budget, or nothing of an indivisible item that does not fit. */
static inline Amount shrink(const Item *item, Amount amount, Amount *budget)
{
    if (amount > *budget)
        amount = item->traits & TRAITS_INDIVISIBLE ? 0 : *budget;
    *budget -= amount;
    return amount;
}

/* Sets @amounts for the items from @first that have its name, and returns the index after them. */
static uint32_t trim_name(const Allocator *allocator, const Role *role, const Resources *available, uint32_t first,
                          bool for_guarantee, Amount *amounts, Amount *guaranteed)
{
    const Item *items = available->items;
    NameId name = items[first].name;
    Amount unmet = for_guarantee ? unmet_amount(role, name) : 0;
    uint32_t end = first;

    *guaranteed = 0;
    for (; end < available->count && items[end].name == name; end++) {
        bool is_plain = rule_is_plain(&items[end]);

        amounts[end] = is_plain ? shrink(&items[end], items[end].amount, &unmet) : items[end].amount;
        *guaranteed += is_plain ? amounts[end] : 0;
    }

    Amount to_limit = room_below_limit(role, name, *guaranteed);
    Amount surplus = surplus_of(allocator, name);
    for (uint32_t i = first; i < end; i++)
        amounts[i] += shrink(&items[i], shrink(&items[i], items[i].amount - amounts[i], &to_limit), &surplus);
    return end;
}

/* Stage 2 mostly leaves each name of a simple set whole, or takes all of it. Then it sets @kept and returns true. */
static inline bool keeps_whole_names(const Allocator *allocator, const Role *role, const Resources *available,
                                     NameSet *kept)
{
    *kept = available->names;
    NAMES_EACH (name, available->names) {
        Amount room = MIN(room_below_limit(role, name, 0), surplus_of(allocator, name));

        if (available->scalars[name] <= room)
            continue;
        if (room > 0 || available->scalars[name] != available->amounts[name])
            return false;
        *kept &= ~NAME_BIT(name);
    }
    return true;
}

/* The grant that quota allows out of @available. In stage 1 it is empty unless some of it meets the guarantee. */
const Resources *quota_trim(Allocator *allocator, const Role *role, const Resources *available, bool for_guarantee)
{
    bool helps = !for_guarantee;
    NameSet kept;

    if (!for_guarantee && available->is_simple && allocator->takes_short_cuts &&
        keeps_whole_names(allocator, role, available, &kept)) {
        for (size_t name = 0; name < NARROW_NAMES; name++)
            allocator->guaranteed.of[name] = 0;
        return resources_keep_names(allocator->pool, available, kept);
    }
    vec_reserve(allocator->amounts, available->count);
    for (uint32_t i = 0; i < available->count;) {
        Amount *guaranteed = &allocator->guaranteed.of[available->items[i].name];

        i = trim_name(allocator, role, available, i, for_guarantee, allocator->amounts.at, guaranteed);
        helps |= *guaranteed > 0;
    }
    return helps ? resources_cut(allocator->pool, available, allocator->amounts.at) : NO_RESOURCES;
}

/* The most of @name that a grant can have, going by @subject. */
typedef Amount (*GrantBound)(const Allocator *allocator, const void *subject, unsigned name);

static inline Amount not_held_back(const Allocator *allocator, const void *free, unsigned name)
{
    return MIN(resources_amount(free, (NameId)name), surplus_of(allocator, name));
}

static inline Amount below_limit(const Allocator *allocator G_GNUC_UNUSED, const void *role, unsigned name)
{
    return room_below_limit(role, name, 0);
}

/* Whether any framework's minimum may be met by a grant within @most. */
static ALWAYS_INLINE bool may_meet_minimum(const Allocator *allocator, GrantBound most, const void *subject)
{
    const Minimum *minimum = allocator->config->minimum;

    if (allocator->own_minimums || minimum->count == 0)
        return true;
    for (const Bounds *bounds = minimum->alternatives; bounds < minimum->alternatives + minimum->count; bounds++) {
        bool may_be_met = true;

        NAMES_EACH (name, bounds->names & allocator->names)
            may_be_met &= most(allocator, subject, name) >= bounds->amounts.of[name];
        if (may_be_met)
            return true;
    }
    return false;
}

/* Whether so much of @free, which is unreserved, is held back that stage 2 has nothing for anyone. */
bool quota_is_exhausted(const Allocator *allocator, const Resources *free)
{
    return !(free->traits & TRAIT_REVOCABLE) && !may_meet_minimum(allocator, not_held_back, free);
}

/* Whether its limits leave the role's own frameworks nothing that is neither reserved nor revocable. */
bool quota_shuts_out(const Allocator *allocator, const Role *role)
{
    return role->quota && !may_meet_minimum(allocator, below_limit, role);
}

/* For the grant that quota_trim() last returned. */
void quota_charge(Allocator *allocator, Role *role, const Resources *grant)
{
    ITEMS_EACH (item, grant)
        if (rule_is_plain(item)) {
            allocator->headroom.of[item->name] = less(allocator->headroom.of[item->name], item->amount);
            role->consumed.of[item->name] += item->amount;
        }
    NAMES_EACH (name, grant->names & allocator->required_names) {
        allocator->required.of[name] -= allocator->guaranteed.of[name];
        if (allocator->required.of[name] == 0)
            allocator->required_names &= ~NAME_BIT(name);
    }
    if (role->node.unmet)
        refresh_unmet(allocator, role);
}
