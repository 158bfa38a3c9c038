/* Proposed in MESOS-4302: however slow the allocator is, a filter is seen by as many passes. */
#include "allocator/policy.h"

const FilterPolicy allocation_time_policy = {.name = "allocation-time", .clock = CLOCK_BETWEEN_PASSES};
