/* What everyone would have under weighted DRF, if the cluster were divided afresh down the role tree, and each could
 * draw only on what is within its reach. */
#pragma once

#include "analysis/claimant.h"

/* A role is first given what fits inside its guarantee. As in the allocator, a limit binds the role's own frameworks
 * and not its sub-roles, and does not keep it from its reservations.
 *
 * The @claimants of one role must be side by side, and among them those of one framework. Returns whether they were in
 * each other's way. */
bool fair_share_divide(const Commons *commons, Claimant *const *claimants, uint32_t count);
