/* What the allocator's work costs in simulated time (docs/allocator.md). */
#pragma once

#include "allocator/pass_result.h"
#include "rules/config.h"

/* Measured on Apache Mesos. */
extern const CostModel cost_of_mesos;

SimTime cost_of_pass(const CostModel *cost, const PassWork *work);

static inline SimTime cost_scaled(const CostModel *cost, SimTime term)
{
    return time_round(cost->scale * (double)term);
}
