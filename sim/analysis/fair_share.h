/* What everyone would have under weighted DRF, if the cluster were divided afresh down the role tree, and each could
 * draw only on what is within its reach. */
#pragma once

#include "analysis/network.h"

/* Tasks of one framework and role that can run in the same places. They grow together. */
typedef struct {
    const RolePath *role;
    FrameworkId framework;
    uint32_t reach;
    uint32_t site;                     /* all that have this number can run no more than @slots tasks between them */
    double slots, tasks;               /* above 0 */
    double demand[MAX_RESOURCE_NAMES]; /* of all its tasks, in thousandths */
    double part;                       /* the answer: how much of its demand it would have, from 0 to 1 */
} Claimant;

typedef struct {
    double weight;
    const Quota *quota;         /* or NULL */
    const Quantities *reserved; /* for this very role, or NULL */
} RoleTerms;

typedef struct {
    NameSet names; /* that are divided */
    const Quantities *total;
    Network *network;
    uint32_t site_count;
    RoleTerms (*terms_of)(const void *context, const RolePath *role);
    const void *context;
} Commons;

/* A role is first given what fits inside its guarantee. As in the allocator, a limit binds the role's own frameworks
 * and not its sub-roles, and does not keep it from its reservations.
 *
 * The @claimants of one role must be side by side, and among them those of one framework. Returns whether they were in
 * each other's way. */
bool fair_share_divide(const Commons *commons, Claimant *const *claimants, uint32_t count);
