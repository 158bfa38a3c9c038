/* The sorters and filter policies that are built in, and what the rest of the program may ask about the chosen ones. */
#pragma once

#include "allocator/policy.h"

/* The longest that the allocator makes a filter which was asked to be shorter. */
SimTime plugins_longest_filter(const AllocatorConfig *config);

/* Whether the allocator's @key chooses, or is a setting of, a sorter or filter policy that today's Mesos lacks. */
bool plugins_need_patch(const AllocatorConfig *config, const char *key);

/* Why offers may not go in DRF order, as a clause; NULL if they do. */
const char *plugins_order_caveat(const AllocatorConfig *config);
