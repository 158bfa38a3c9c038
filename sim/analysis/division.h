/* Divides the cluster fairly among the demands, and sums what they would have by framework and by role. */
#pragma once

#include "analysis/demands.h"
#include "analysis/fair_share.h"

/* The demands of one framework and role that have the same site, and ask for the same resources if not as much. */
struct Claim {
    uint64_t hash; /* first, as its table's key */
    SubscriptionAccount *subscription;
    const Site *site; /* NULL if they can run nowhere */
    GQueue demands;
    double running;   /* of BASIS_PRESENT */
    uint32_t counted; /* of BASIS_IDEAL: how many of the demands are in the claimant */
    Claimant claimant;
};

/* What one framework or role would have. */
typedef struct {
    Account *account;
    FrameworkAccount *framework; /* NULL for a role */
    double share;                /* the dominant one */
} FairShare;

/* @by_hash owns the @claims, each of which has a demand. Unless it @is_stale, their parts and the @shares are those of
 * the supply at @edition. */
struct Division {
    Demands *demands;
    Basis basis;
    SupplyEdition edition;
    GHashTable *by_hash;
    VEC(Claim *) claims; /* by role, and then by framework */
    bool is_stale;       /* whoever changes a claim, a weight or a quota sets it */
    bool is_contended;
    uint64_t divisions; /* so far */
    VEC(FairShare) shares;
    VEC(double) amounts; /* while they are summed: for each of the shares, by name */
};

Division *division_new(Demands *demands, Basis basis);
void division_free(Division *division);

/* Gives a claim to each demand that has changed and wants anything. Those of BASIS_PRESENT are counted into theirs. */
void division_gather(Division *division);

/* Counts @tasks more of @demand into @claim. */
void claim_count(Claim *claim, const Demand *demand, double tasks);

/* Sets the `part` of each claim, and the shares. */
void division_divide(Division *division);

static inline void division_update(Division *division)
{
    division_gather(division);
    division_divide(division);
}

/* NULL if it wants nothing that can be had. */
static inline FairShare *division_share_of(const Division *division, const Account *account)
{
    uint32_t place = account->places[division->basis];

    return place < division->shares.count && division->shares.at[place].account == account ? &division->shares.at[place]
                                                                                           : NULL;
}

static inline bool claim_wants_anything(const Claim *claim)
{
    return claim->claimant.tasks > 0;
}
