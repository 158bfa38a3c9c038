/* What Mesos did up to 0.26: a filter can lapse before any pass has seen it. */
#include "allocator/filter_policy.h"

const FilterPolicy wall_clock_policy = {
    .plugin = {.name = "wall-clock"},
    .clock = CLOCK_ON_WALL,
    .filter_length = asked_filter_length,
};
