/* Proposed in MESOS-4302: however slow the allocator is, a filter is seen by as many passes. */
#include "allocator/filter_policy.h"

const FilterPolicy allocation_time_policy = {
    .plugin = {.name = "allocation-time"},
    .clock = CLOCK_BETWEEN_PASSES,
    .filter_length = asked_filter_length,
};
