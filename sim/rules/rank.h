/* The order in which roles and frameworks are offered to: siblings go by their weighted dominant share, then by how
 * many grants they have had, then by name. How reserved resources count towards shares is the question of MESOS-2176.
 */
#pragma once

#include "rules/config.h"

typedef struct {
    uint64_t key; /* from rank_key() */
    uint64_t count;
    uint32_t name_rank; /* unique among siblings */
} Rank;

/* A whole number that sorts as @key does. */
static inline uint64_t rank_key(double key)
{
    union {
        double number;
        uint64_t bits;
    } value = {key + 0.0}; /* -0 is 0 */

    return value.bits >> 63 ? ~value.bits : value.bits | UINT64_C(1) << 63;
}

/* The same, for what is never below 0. */
static inline uint64_t rank_key_of_share(double share)
{
    uint64_t bits;

    memcpy(&bits, &share, sizeof bits);
    return bits | UINT64_C(1) << 63;
}

static inline bool rank_is_before(const Rank *a, const Rank *b)
{
    return a->key < b->key + (a->count < b->count + (a->name_rank < b->name_rank));
}

/* What is added to the holdings of a framework, and to those of the roles above it. */
typedef struct {
    Amount framework, roles;
} ShareCharge;

/* For an @amount of a reserved resource that a framework gains or, if it is negative, gives up. @charged is the
 * caller's note, from 0, of what ACCOUNT_INCONSISTENT has counted: only what came in use with a new agent. */
static inline ShareCharge rule_charge_reserved(const AllocatorConfig *config, Amount amount, bool came_with_agent,
                                               Amount *charged)
{
    if (config->share_accounting != ACCOUNT_INCONSISTENT)
        return (ShareCharge){amount, config->share_accounting == ACCOUNT_ALL ? amount : 0};
    amount = amount > 0 && !came_with_agent ? 0 : MAX(amount, -*charged);
    *charged += amount;
    return (ShareCharge){amount, amount};
}

/* What shares are measured against, in a cluster that has @total of the scalars @names, of which @reserved is so. */
static inline void rule_share_base(const AllocatorConfig *config, NameSet names, const Quantities *total,
                                   const Quantities *reserved, ShareBase *base)
{
    Quantities counted = *total;

    if (config->share_accounting == ACCOUNT_UNRESERVED)
        NAMES_EACH (name, names)
            counted.of[name] -= reserved->of[name];
    share_base_set(base, &counted, names & ~config->unshared_names);
}

/* Whether a framework's share is rule_share_within_role() instead. */
static inline bool rule_shares_within_role(const AllocatorConfig *config)
{
    return config->share_accounting == ACCOUNT_UNRESERVED;
}

/* The share of @held in what the role's own frameworks are charged for, plus the reservations that are open to it. */
static inline double rule_share_within_role(const AllocatorConfig *config, NameSet names, const Quantities *held,
                                            const Quantities *role_held, const Quantities *open_reserved)
{
    Quantities counted;
    ShareBase base;

    NAMES_EACH (name, names)
        counted.of[name] = role_held->of[name] + open_reserved->of[name];
    share_base_set(&base, &counted, names & ~config->unshared_names);
    return dominant_share(held, &base);
}
