/* Arithmetic on resource sets. It works kind by kind; subtraction stops at zero, and empty items vanish. A volume or
 * mount disk is indivisible: it matches only an item of the same kind and size. */
#pragma once

#include "resources/pool.h"

const Resources *resources_combine(ResourcePool *pool, MemoOperation operation, const Resources *a, const Resources *b);
bool resources_contain_items(const Resources *whole, const Resources *part);
const Resources *resources_select_for_role(ResourcePool *pool, const Resources *set, const RolePath *role);

static inline const Resources *resources_add(ResourcePool *pool, const Resources *a, const Resources *b)
{
    if (a == NO_RESOURCES)
        return b;
    return b == NO_RESOURCES ? a : resources_combine(pool, MEMO_ADD, a, b);
}

static inline const Resources *resources_subtract(ResourcePool *pool, const Resources *a, const Resources *b)
{
    if (a == b)
        return NO_RESOURCES;
    return b == NO_RESOURCES ? a : resources_combine(pool, MEMO_SUBTRACT, a, b);
}

/* A quick no: @have has less of some name than @want. */
static inline bool resources_are_plainly_short(const Resources *have, const Resources *want)
{
    Narrow left = have->amounts - want->amounts;

    return (left[0] | left[1] | left[2] | left[3]) < 0;
}

static inline bool resources_contain(const Resources *whole, const Resources *part)
{
    return whole == part || resources_contain_items(whole, part);
}

/* The items that are unreserved, or whose owner is @role or an ancestor of it. */
static inline const Resources *resources_for_role(ResourcePool *pool, const Resources *set, const RolePath *role)
{
    return set->traits & TRAIT_RESERVED ? resources_select_for_role(pool, set, role) : set;
}

/* The items that have none of @traits. */
const Resources *resources_without(ResourcePool *pool, const Resources *set, unsigned traits);

/* @set with each scalar item cut to its entry in @amounts. */
const Resources *resources_cut(ResourcePool *pool, const Resources *set, const Amount *amounts);

/* The value of @item as a set of its own, of another @kind of the same type. */
const Resources *resources_of_item(ResourcePool *pool, const Kind *kind, const Item *item);

const Resources *resources_of_scalar(ResourcePool *pool, const Kind *kind, Amount amount);

/* The sum of the items of @name, whatever their kind. */
static inline Amount resources_amount(const Resources *set, NameId name)
{
    Amount sum = 0;

    if (name < NARROW_NAMES)
        return set->amounts[name];
    ITEMS_EACH (item, set)
        sum += item->name == name ? item->amount : 0;
    return sum;
}

static inline NameSet resources_names(const Resources *set)
{
    NameSet names = 0;

    ITEMS_EACH (item, set)
        names |= NAME_BIT(item->name);
    return names;
}
