/* What the members of a cluster say about themselves. These descriptions never change, and outlive the run. */
#pragma once

#include "base/ids.h"
#include "resources/constraints.h"
#include "resources/quantities.h"

typedef struct {
    const char *name;
    const char *region; /* or NULL */
    const Attributes *attributes;
} AgentInfo;

typedef enum {
    CAPABLE_OF_GPUS = 1 << 0,
    CAPABLE_OF_REVOCABLE = 1 << 1,
    CAPABLE_OF_REFINEMENT = 1 << 2,
    CAPABLE_OF_REGIONS = 1 << 3,
} Capability;

typedef struct {
    const RolePath *role;
    bool suppressed;
    const Minimum *minimum; /* NULL for the allocator's */
    Constraints *constraints;
} Subscription;

typedef struct {
    const char *name;
    const char *report_name; /* frameworks that come and go share one */
    unsigned capabilities;
    uint32_t subscription_count;
    const Subscription *subscriptions;
} FrameworkInfo;

/* The traits of resources that a framework with @capabilities is never offered. */
static inline unsigned traits_hidden_from(unsigned capabilities)
{
    return (capabilities & CAPABLE_OF_REVOCABLE ? 0U : TRAIT_REVOCABLE) |
           (capabilities & CAPABLE_OF_REFINEMENT ? 0U : TRAIT_REFINED);
}
