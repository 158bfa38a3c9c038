/* Amounts by name alone, whatever the kind: totals, quotas and minimum sizes. */
#pragma once

#include "resources/algebra.h"

typedef struct {
    Amount of[MAX_RESOURCE_NAMES];
} Quantities;

/* Quantities in which a name that is listed with 0 differs from one that is absent. */
typedef struct {
    NameSet names;
    Quantities amounts;
} Bounds;

typedef struct {
    Bounds guarantees, limits;
} Quota;

/* An offer is big enough if it is not empty and meets all bounds of one alternative, or if there are none. */
typedef struct Minimum {
    const Bounds *alternatives;
    uint32_t count;
} Minimum;

/* Loops with @name set to each member of @names. */
#define NAMES_EACH(name, names)                                                                                        \
    for (NameSet name##_rest = (names), name; name##_rest && (name = (NameSet)__builtin_ctz(name##_rest), 1);          \
         name##_rest &= name##_rest - 1)

/* Adds (@sign 1) or takes away (-1) the items that have none of the traits in @except. */
static inline void quantities_count(Quantities *quantities, const Resources *set, unsigned except, Amount sign)
{
    if (!resources_are_wide(set) && !(set->traits & except)) {
        narrow_count(quantities->of, narrow_of(set->amounts), sign);
        return;
    }
    ITEMS_EACH (item, set)
        if (!(item->traits & except))
            quantities->of[item->name] += sign * item->amount;
}

/* The amounts of @names as plain scalars. */
const Resources *resources_of_quantities(ResourcePool *pool, const Quantities *quantities, NameSet names);

static inline bool bounds_are_met(const Bounds *bounds, const Resources *set)
{
    NAMES_EACH (name, bounds->names)
        if (resources_amount(set, (NameId)name) < bounds->amounts.of[name])
            return false;
    return true;
}

/* Lowers @least so that @demand meets it, or, @afresh, sets it to @demand. */
static inline void bounds_lower(Bounds *least, const Resources *demand, bool afresh)
{
    if (afresh)
        least->names = demand->names;
    NAMES_EACH (name, least->names) {
        Amount amount = resources_amount(demand, (NameId)name);

        least->amounts.of[name] = afresh ? amount : MIN(least->amounts.of[name], amount);
    }
}

bool minimum_check(const Minimum *minimum, const Resources *set);

static inline bool minimum_is_met(const Minimum *minimum, const Resources *set)
{
    return set->minimum == minimum ? set->meets_minimum : set != NO_RESOURCES && minimum_check(minimum, set);
}

/* The double that Mesos computes shares from. Other ways to divide by 1000 would break ties differently. */
static inline double amount_to_double(Amount amount)
{
    /* Every way is exact for whole eighths. The product is their number, and out of range for any other amount. */
    const uint64_t inverse_of_125 = UINT64_C(0x1cac083126e978d5);
    uint64_t eighths = (uint64_t)amount * inverse_of_125;

    G_STATIC_ASSERT(AMOUNT_UNIT == 8 * 125);
    if (G_LIKELY(eighths <= INT64_MAX / 125))
        return (double)(int64_t)eighths / 8;

    Amount whole = amount / AMOUNT_UNIT;
    Amount rest = amount % AMOUNT_UNIT;

    return (double)whole + (double)rest / 1000.0;
}

/* What shares are measured against. */
typedef struct {
    NameSet names; /* those that count, and that there is some of */
    double of[MAX_RESOURCE_NAMES];
} ShareBase;

static inline void share_base_set(ShareBase *base, const Quantities *total, NameSet names)
{
    base->names = 0;
    NAMES_EACH (name, names)
        if (total->of[name] > 0) {
            base->names |= NAME_BIT(name);
            base->of[name] = amount_to_double(total->of[name]);
        }
}

static ALWAYS_INLINE double share_or_more(double share, const Quantities *held, const ShareBase *base, unsigned name)
{
    double part = amount_to_double(held->of[name]) / base->of[name];

    return MAX(share, part);
}

static ALWAYS_INLINE double dominant_share(const Quantities *held, const ShareBase *base)
{
    double share = 0;

#pragma GCC unroll 4
    for (unsigned name = 0; name < NARROW_NAMES; name++)
        if (base->names & NAME_BIT(name))
            share = share_or_more(share, held, base, name);
    NAMES_EACH (name, base->names & ~(NAME_BIT(NARROW_NAMES) - 1))
        share = share_or_more(share, held, base, name);
    return share;
}
