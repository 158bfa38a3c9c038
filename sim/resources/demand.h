/* Fitting a task into resources.
 *
 * A demand is a set of unreserved items. A scalar is met from items of its name, reserved ones first; if those are
 * ranges or a set, it counts members, so that `ports:2` is any two ports. Ranges and sets ask for those very members.
 * Revocable demand is met from revocable items alone, and other demand never is. A mount disk is taken whole. Volumes,
 * and reservations that a stateful task has made, are left alone. */
#pragma once

#include "resources/algebra.h"

bool demand_fits(const Resources *demand, const Resources *available);

/* At most how many such tasks fit into @available together, given that one does. Sets @scarcest to the item of
 * @demand that decides it. */
uint64_t demand_count_fits(const Resources *demand, const Resources *available, const Item **scarcest);

/* Whether @have can meet any of @demand. */
bool demand_can_use(const Resources *demand, const Item *have);

/* The part of @available that meets @demand, or NULL if it does not fit. */
const Resources *demand_take(ResourcePool *pool, const Resources *demand, const Resources *available);
