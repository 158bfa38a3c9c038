/* Reserving, unreserving, and making and destroying volumes. */
#pragma once

#include "resources/algebra.h"

typedef enum { CONVERT_RESERVE, CONVERT_UNRESERVE, CONVERT_CREATE_VOLUME, CONVERT_DESTROY_VOLUME } ConversionType;

extern const char *const conversion_names[];

typedef struct {
    const Resources *consumed, *produced;
} Conversion;

/* Why @named, the reserved items or volumes, cannot be the subject of a conversion; NULL if it can. */
const char *conversion_objection(ConversionType type, const Resources *named);

Conversion conversion_of(ResourcePool *pool, ConversionType type, const Resources *named);

static inline const Resources *conversion_apply(ResourcePool *pool, Conversion conversion, const Resources *set)
{
    return resources_replace(pool, set, conversion.consumed, conversion.produced);
}

/* @set with a dynamic reservation on top. An item that is already reserved for @role itself cannot be refined for it,
 * so @set must have none. */
const Resources *resources_reserved_for(ResourcePool *pool, const Resources *set, const RolePath *role,
                                        const char *principal);

/* The principal under which a stateful task reserves. */
char *claim_dup_principal(JobId job, uint32_t task);

/* @set as it was before stateful tasks made their reservations and volumes. */
const Resources *resources_unclaimed(ResourcePool *pool, const Resources *set);

/* The disk in @set as the volume @volume. */
const Resources *resources_as_volume(ResourcePool *pool, const Resources *set, const char *volume);
