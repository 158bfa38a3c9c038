/* Divides the cluster fairly among the demands: sets the portion of each, and sums those by framework and by role. */
#pragma once

#include "analysis/demands.h"

/* @wanted_by gives a number of tasks, and is asked only of demands that can run somewhere. */
const Division *division_update(Demands *demands, Basis basis, double (*wanted_by)(const Demands *, const Demand *));

/* Among the tasks that run and wait now. */
const Division *division_of_present(Demands *demands);

/* NULL if it wants nothing. */
static inline FairShare *division_share_of(const Demands *demands, Basis basis, const Account *account)
{
    const Division *division = &demands->divisions[basis];
    uint32_t place = account->places[basis];

    return place < division->shares.count && division->shares.at[place].account == account ? &division->shares.at[place]
                                                                                           : NULL;
}
