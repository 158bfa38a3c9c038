/* What Mesos did up to 0.26: a filter can lapse before any pass has seen it. */
#include "allocator/policy.h"

const FilterPolicy wall_clock_policy = {.name = "wall-clock", .clock = CLOCK_ON_WALL};
