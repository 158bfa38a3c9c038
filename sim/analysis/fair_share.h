/* What everyone would have under weighted DRF, if the cluster were one pool divided afresh down the role tree. */
#pragma once

#include "resources/quantities.h"

typedef struct {
    const RolePath *role;
    double demand[MAX_RESOURCE_NAMES]; /* in thousandths */
    double part;                       /* the answer: how much of its demand it would have, from 0 to 1 */
} Claimant;

typedef struct {
    double weight;
    const Quota *quota;         /* or NULL */
    const Quantities *reserved; /* for this very role, or NULL */
} RoleTerms;

typedef struct {
    NameSet names;  /* that are divided */
    NameSet shared; /* those of them that count towards shares */
    const Quantities *total, *reserved;
    RoleTerms (*terms_of)(const void *context, const RolePath *role);
    const void *context;
} Commons;

/* A role is first given what fits inside its guarantee. As in the allocator, a limit binds the role's own frameworks
 * and not its sub-roles, and does not keep it from its reservations. */
void fair_share_divide(const Commons *commons, Claimant *claimants, uint32_t count);
