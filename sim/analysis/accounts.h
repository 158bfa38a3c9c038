/* What is measured of a run: for the cluster, each role and each framework (docs/measures.md). */
#pragma once

#include "analysis/histogram.h"
#include "resources/quantities.h"

typedef enum {
    TALLY_OFFERS,
    TALLY_DECLINES,
    TALLY_RESCINDS,
    TALLY_INVERSE_OFFERS,
    TALLY_REVIVES,
    TALLY_FILTERS_SET,
    TALLY_FILTERS_UNSEEN,
    TALLY_JOBS_SUBMITTED,
    TALLY_JOBS_ABANDONED,
    TALLY_TASKS_SUBMITTED,
    TALLY_TASKS_STARTED,
    TALLY_TASKS_FINISHED,
    TALLY_TASKS_LOST,
    TALLY_TASKS_KILLED,
    TALLY_TASKS_ABANDONED,
    TALLY_TASKS_WAITING, /* at the end */
    TALLY_COUNT,
} TallyIndex;

typedef enum { SPAN_WAIT, SPAN_JOB_WAIT, SPAN_JOB_TIME, SPAN_COUNT } SpanIndex;

/* Their keys in summary.json. */
extern const char *const tally_names[TALLY_COUNT];
extern const char *const span_names[SPAN_COUNT];

typedef struct {
    uint64_t counts[TALLY_COUNT];
    Histogram spans[SPAN_COUNT];
} Tally;

void tally_merge(Tally *into, const Tally *from);
void tally_clear(Tally *tally);

/* Amounts, and their exact integrals over time. Times count from the end of the warmup, and are 0 before it. */
typedef struct {
    Quantities level;
    __int128_t changes[MAX_RESOURCE_NAMES]; /* the sum of each change times its time */
} Gauge;

static inline void gauge_change(Gauge *gauge, unsigned name, Amount change, SimTime time)
{
    gauge->level.of[name] += change;
    gauge->changes[name] += (__int128_t)change * time;
}

/* In thousandths times nanoseconds. */
static inline __int128_t gauge_area(const Gauge *gauge, unsigned name, SimTime time)
{
    return (__int128_t)gauge->level.of[name] * time - gauge->changes[name];
}

/* Why tasks still wait when the run ends. */
typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_NOT_OFFERED, /* there is room for one */
    OBSTACLE_LIMIT,
    OBSTACLE_FULL,
    OBSTACLE_TOO_LARGE, /* for any active agent that it may use, even an empty one */
} Obstacle;

/* A role (its own frameworks, not its sub-roles'), or a framework as reports name it. */
typedef struct {
    const char *name;
    uint32_t index;
    Tally tally; /* summed from its tenancies at the end */
    Gauge used, offered;

    double share;
    SimTime share_since;
    bool share_is_stale;
    double share_seconds, fair_seconds, shortfall_seconds;
    SimTime starved;
    bool is_starved; /* during a sample */
} Account;

typedef struct {
    Account account;
    const RolePath *path;
    Gauge reserved_idle;
    Quantities reserved;
} RoleAccount;

typedef struct Tenancy Tenancy;

typedef struct {
    Account account;
    VEC(Tenancy *) tenancies;
    uint32_t instances;
    SimTime lived, thought; /* summed over its instances */
    NameId starved_of;      /* the dominant resource of its first starved task */
    double idle_seconds;    /* the unused part of that, integrated while it starves */
    Obstacle obstacle;
} FrameworkAccount;

/* A framework in one of its roles. */
struct Tenancy {
    Tally tally;
    uint32_t index;
    FrameworkAccount *framework;
    RoleAccount *role;
};

typedef struct {
    Tally tally;
    Gauge total, used, offered, reserved_idle, excess;
    Quantities reserved;
    uint64_t passes, operations_rejected;
    Histogram pass_length, call_wait;
    uint64_t longest_mailbox;
    SimTime starved;
    double fair_seconds, shortfall_seconds;
    double jain_seconds, demand_seconds;
} ClusterAccount;
