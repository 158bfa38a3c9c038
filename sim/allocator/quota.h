/* Quota within a pass: who is short of a guarantee, how much must be held back for them, and how that trims grants. */
#pragma once

#include "allocator/core.h"

void quota_set(Allocator *allocator, const RolePath *path, const Quota *quota);
void quota_begin_pass(Allocator *allocator);
const Resources *quota_trim(Allocator *allocator, const Role *role, const Resources *available, bool for_guarantee);
bool quota_is_exhausted(const Allocator *allocator, const Resources *free);
bool quota_shuts_out(const Allocator *allocator, const Role *role);
void quota_charge(Allocator *allocator, Role *role, const Resources *grant);
