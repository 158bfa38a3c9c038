/* For tests: works out again all that the core caches. */
#pragma once

#include "allocator/core.h"

/* Aborts if a sum, count, flag, list or order is not what the agents' totals, the holdings and the filters imply. It
 * changes nothing, and must not be called during a pass. */
void check_caches(const Allocator *allocator);
