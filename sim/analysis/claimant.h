/* Who asks for a share of the cluster, and what there is to share. */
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
