/* Passes, whatever the mechanism: which are wanted, what they cover, and which can be skipped. allocator.h has the
 * contracts. */
#pragma once

#include "allocator/core.h"

bool pass_is_wanted(const Allocator *allocator);
void pass_drop_requests(Allocator *allocator);
void pass_begin(Allocator *allocator, SimTime now, bool is_idle);
void pass_price(Allocator *allocator, SimTime length);
SimTime pass_idle_until(const Allocator *allocator);
void pass_skip(Allocator *allocator, int64_t count, SimTime length);
