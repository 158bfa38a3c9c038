/* What counts against quota, and what quota then allows. Quota is set on top-level roles. What is reserved for a role
 * or its sub-roles counts against it, held or not, and so do the plain resources that they hold. Only plain resources
 * are ever withheld. */
#pragma once

#include "resources/quantities.h"

static inline bool quota_is_set(const Quota *quota)
{
    return quota && (quota->guarantees.names || quota->limits.names);
}

static inline bool rule_is_plain(const Item *item)
{
    return !(item->traits & TRAITS_NOT_PLAIN);
}

/* Adds (@sign 1) or takes away (-1) the plain part of @set. */
static inline void rule_count_plain(Quantities *sum, const Resources *set, Amount sign)
{
    quantities_count(sum, set, TRAITS_NOT_PLAIN, sign);
}

/* The role whose quota an @item of an agent's total counts against, or NULL. */
static inline const RolePath *rule_reserved_against(const Item *item)
{
    return (item->traits & (TRAIT_RESERVED | TRAIT_MEMBERS)) == TRAIT_RESERVED ? item->kind->reservation->role->top
                                                                               : NULL;
}

static inline Amount rule_consumed(Amount reserved_in_tree, Amount plain_held_in_tree)
{
    return reserved_in_tree + plain_held_in_tree;
}

/* @quota is that of the very role that asks, or NULL: a guarantee gives a sub-role nothing, and a limit does not bind
 * it. */
static inline Amount rule_unmet(const Quota *quota, unsigned name, Amount consumed)
{
    return quota ? MAX(quota->guarantees.amounts.of[name] - consumed, 0) : 0;
}

static inline Amount rule_room_below_limit(const Quota *quota, unsigned name, Amount consumed)
{
    return quota && quota->limits.names & NAME_BIT(name) ? MAX(quota->limits.amounts.of[name] - consumed, 0)
                                                         : INT64_MAX;
}

/* What need not be held back of @headroom, the plain resources that nobody holds, for the @unmet guarantees of all. */
static inline Amount rule_surplus(Amount headroom, Amount unmet)
{
    return MAX(headroom - unmet, 0);
}
