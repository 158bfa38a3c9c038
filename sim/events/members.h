/* What the members of a cluster say about themselves. These descriptions never change, and all but a job's
 * outlive the run. */
#pragma once

#include "base/ids.h"
#include "base/time.h"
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

/* What a framework does by its own choice, and no event shows. */
typedef enum {
    AVOIDS_MAINTENANCE = 1 << 0,
    PUTS_OFF_LAUNCHES = 1 << 1, /* it may sit on an offer that a waiting task fits */
    PUTS_OFF_REVIVES = 1 << 2,  /* until its next round */
} Habit;

/* A framework in one of its roles. */
typedef struct {
    const RolePath *role;
    bool suppressed;
    const Minimum *minimum; /* NULL for the allocator's */
    Constraints *constraints;
} Subscription;

/* It has at least one subscription, and at most one for a role. */
typedef struct {
    const char *name;
    const char *report_name; /* frameworks that come and go share one */
    const char *entry_name;  /* in the trace: copies share one */
    unsigned capabilities, habits;
    uint32_t subscription_count;
    const Subscription *subscriptions;
} FrameworkInfo;

/* What a job is, beyond how many tasks it has and what each asks for. None of it depends on how the run goes. */
typedef struct {
    const char *name; /* or NULL */
    Constraints *constraints;
    bool is_backlog;    /* it is one of an endless row, of which only so many wait at a time */
    bool opens_backlog; /* it is the first of those */
    bool is_stateful;   /* each task reserves unreserved resources, and then runs only there */
    SimTime longest;    /* of its tasks' durations: TIME_FOREVER for a service */
    SimTime mean;       /* of the same, each cut off at the run's `duration` */
    SimTime until;      /* when the trace withdraws it, with its backlog or its framework */
} JobInfo;

static inline bool job_is_service(const JobInfo *info)
{
    return info->longest == TIME_FOREVER;
}
