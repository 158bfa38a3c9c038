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
    const char *entry_name; /* in the trace: copies share one. NULL in a script. */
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
    const Resources *executor; /* what it asks for on each agent where a subscription has tasks; or NULL. Pinned. */
    GHashTable *by_role;       /* to 1 + the index of its subscription; or NULL */
} FrameworkInfo;

/* Makes framework_find_role() quick where there are many. */
void framework_index_roles(FrameworkInfo *info, Arena *arena);

/* The index of its subscription to @role, or NO_ID. */
static inline uint32_t framework_find_role(const FrameworkInfo *info, const RolePath *role)
{
    if (G_UNLIKELY(info->by_role != NULL))
        return GPOINTER_TO_UINT(g_hash_table_lookup(info->by_role, role)) - 1;
    for (uint32_t i = 0; i < info->subscription_count; i++)
        if (info->subscriptions[i].role == role)
            return i;
    return NO_ID;
}

/* What a job is, beyond how many tasks it has and what each asks for. None of it depends on how the run goes. */
typedef struct {
    const char *name; /* or NULL */
    Constraints *constraints;
    bool is_backlog;       /* it is one of an endless row, of which only so many wait at a time */
    bool opens_backlog;    /* it is the first of those */
    bool is_stateful;      /* each task reserves unreserved resources, and then runs only there */
    bool is_gang;          /* its waiting tasks launch at one instant, or none does */
    bool has_startup;      /* a task is healthy only from its EVENT_HEALTHY */
    bool has_input;        /* each launch is REASON_LOCAL or REASON_REMOTE */
    bool shares_volume;    /* it reserves one volume in the name of its task 0, and all its tasks run on that agent */
    uint8_t stage, stages; /* from 1; 0 in a job of one stage. Stages come in turn, and share a job's number. */
    uint16_t group;        /* above 1: so many tasks launch together on one agent */
    int32_t priority;      /* within its framework; the higher goes first */
    uint32_t service;  /* from 1 within the run, or 0. A service's scaling and deployments are further jobs of it. */
    uint32_t version;  /* of the service. A task's peers are those of its version, or else those of its job. */
    uint32_t peer_set; /* from 1 within its framework, or 0. Jobs with the same are peers, whatever their version. */
    const Resources *volume; /* the plain disk for the one that it shares; or NULL. Pinned. */
    SimTime held_back;       /* how long ago it was submitted; since then it has awaited earlier stages or other jobs */
    SimTime longest;         /* of its tasks' durations: TIME_FOREVER for a service */
    SimTime mean;            /* of the same, each cut off at the run's `duration` */
    SimTime until;           /* when the trace withdraws it, with its backlog or its framework */
} JobInfo;

/* Equal for jobs of @framework whose tasks are peers of one another, and for no other. 0 if it has only its own. */
static inline uint64_t job_peer_key(const JobInfo *info, FrameworkId framework)
{
    if (info->peer_set)
        return UINT64_C(1) << 63 | (uint64_t)framework << 32 | info->peer_set;
    return info->service ? (uint64_t)info->service << 32 | info->version : 0;
}

static inline bool job_is_service(const JobInfo *info)
{
    return info->longest == TIME_FOREVER;
}
