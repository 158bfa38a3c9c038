/* Quota within a pass: who is short of a guarantee, how much must be held back for them, and how that trims grants. */
#pragma once

#include "allocator/core.h"

void quota_set(Allocator *allocator, const RolePath *path, const Quota *quota);
void quota_begin_pass(Allocator *allocator);
const Resources *quota_trim(Allocator *allocator, const Role *role, const Resources *available, bool for_guarantee);
bool quota_is_exhausted(const Allocator *allocator, const Resources *free);
bool quota_shuts_out(const Allocator *allocator, const Role *role);
void quota_charge(Allocator *allocator, Role *role, const Resources *grant);

/* The unreserved, non-revocable scalars that nobody holds. */
const Resources *quota_headroom(Allocator *allocator);

/* During a pass: whether grants to @role must be trimmed and charged. */
static inline bool quota_applies(const Allocator *allocator, const Role *role)
{
    return role->quota || allocator->required_names;
}
