/* Arithmetic on resource sets. It works kind by kind; subtraction stops at zero, and empty items vanish. A volume or
 * mount disk is indivisible: it matches only an item of the same kind and size. */
#pragma once

#include "resources/pool.h"

enum { LARGE_SET = 16 }; /* a set with more items is large */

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

/* Subtraction for bookkeeping: it aborts unless @held contains @part. */
static inline const Resources *resources_deduct(ResourcePool *pool, const Resources *held, const Resources *part)
{
    if (held == part)
        return NO_RESOURCES;
    return part == NO_RESOURCES ? held : resources_combine(pool, MEMO_DEDUCT, held, part);
}

/* The sum of @count sets, which it overwrites. They are added in pairs, so that few of the sums are large. */
const Resources *resources_sum(ResourcePool *pool, const Resources **sets, uint32_t count);

/* The same, for sets of one item each. It makes no set but the sum, unless two are of one kind. */
const Resources *resources_sum_items(ResourcePool *pool, const Resources **items, uint32_t count);

/* @set less @old, plus @new. */
const Resources *resources_replace(ResourcePool *pool, const Resources *set, const Resources *old,
                                   const Resources *new);

/* A quick no: @have has less of some name than @want. */
static inline bool resources_are_plainly_short(const Resources *have, const Resources *want)
{
    Amount signs = 0;

    for (size_t name = 0; name < NARROW_NAMES; name++)
        signs |= have->amounts[name] - want->amounts[name];
    return signs < 0;
}

static inline bool resources_contain(const Resources *whole, const Resources *part)
{
    return whole == part || (!(part->names & ~whole->names) && resources_contain_items(whole, part));
}

/* A quick yes: all of @set is reserved for roles that have nothing to do with @role. */
static inline bool resources_are_plainly_foreign(const Resources *set, const RolePath *role)
{
    return !set->has_open && set->sole_owner != NO_ID && set->sole_owner != role->top->id;
}

/* The items that are unreserved, or whose owner is @role or an ancestor of it. */
static inline const Resources *resources_for_role(ResourcePool *pool, const Resources *set, const RolePath *role)
{
    if (!(set->traits & TRAIT_RESERVED))
        return set;
    if (set->sole_owner != NO_ID && set->sole_owner != role->top->id)
        return NO_RESOURCES;
    return set->sole_owner != NO_ID && !set->has_sub_role ? set : resources_select_for_role(pool, set, role);
}

Parts resources_split(ResourcePool *pool, const Resources *set);

static inline Parts resources_parts(ResourcePool *pool, const Resources *set)
{
    return G_UNLIKELY(set->traits & TRAIT_RESERVED) ? resources_split(pool, set) : (Parts){set, NO_RESOURCES};
}

static ALWAYS_INLINE Parts parts_add(ResourcePool *pool, Parts a, const Resources *set)
{
    if (G_LIKELY(!(set->traits & TRAIT_RESERVED)))
        return (Parts){resources_add(pool, a.open, set), a.reserved};

    Parts b = resources_split(pool, set);
    return (Parts){resources_add(pool, a.open, b.open), resources_add(pool, a.reserved, b.reserved)};
}

static inline Parts parts_subtract(ResourcePool *pool, Parts a, const Resources *set)
{
    Parts b = resources_parts(pool, set);

    return (Parts){resources_subtract(pool, a.open, b.open), resources_subtract(pool, a.reserved, b.reserved)};
}

static inline Parts parts_deduct(ResourcePool *pool, Parts held, const Resources *set)
{
    Parts part = resources_parts(pool, set);

    return (Parts){resources_deduct(pool, held.open, part.open), resources_deduct(pool, held.reserved, part.reserved)};
}

static inline bool parts_contain(ResourcePool *pool, Parts whole, const Resources *set)
{
    Parts part = resources_parts(pool, set);

    return resources_contain(whole.open, part.open) && resources_contain(whole.reserved, part.reserved);
}

/* The items that have none of @traits. */
const Resources *resources_without(ResourcePool *pool, const Resources *set, unsigned traits);

const Resources *resources_keep_names(ResourcePool *pool, const Resources *set, NameSet names);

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
