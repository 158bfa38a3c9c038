/* What is measured of a run: for the cluster, each role and each framework (docs/measures.md). */
#pragma once

#include "analysis/histogram.h"
#include "events/state.h"

#include <math.h>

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
    TALLY_TASKS_NEVER_STARTED,
    TALLY_JOBS_FINISHED,

    /* Only some runs have these. */
    TALLY_TASKS_RETIRED,
    TALLY_TASKS_PREEMPTED,
    TALLY_CONFLICTS,
    TALLY_LOCAL_LAUNCHES,
    TALLY_REMOTE_LAUNCHES,
    TALLY_LAUNCHES, /* on an offer or a request; not reported */
    TALLY_COUNT,
} TallyIndex;

enum { COMMON_TALLIES = TALLY_TASKS_RETIRED };

/* Whether a task that ends or is withdrawn for @reason has merely made way for its service's plans. */
static inline bool reason_retires(Reason reason)
{
    return reason == REASON_REPLACED || reason == REASON_SCALED_DOWN || reason == REASON_MOVED;
}

/* A slowdown of 1 is kept as one second. */
typedef enum { SPAN_WAIT, SPAN_JOB_WAIT, SPAN_JOB_TIME, SPAN_SLOWDOWN, SPAN_COUNT } SpanIndex;

/* Their keys in summary.json. */
extern const char *const tally_names[TALLY_COUNT];
extern const char *const span_names[SPAN_COUNT];

/* From the first submission of a job that can end to the last end of one. A zeroed one has had no job. */
typedef struct {
    bool has_jobs, is_undone;
    SimTime from, until;
} Makespan;

void makespan_merge(Makespan *into, Makespan from);

typedef struct {
    __int128_t changes; /* the sum of each change times its time */
    Amount level;
} GaugeOfName;

/* Amounts by name, and their exact integrals over time; those past its end are 0. Times count from the end of the
 * warmup, and are 0 before it. */
typedef VEC(GaugeOfName) Gauge;

static inline void gauge_change(Gauge *gauge, unsigned name, Amount change, SimTime time)
{
    vec_cover(*gauge, name);
    gauge->at[name].level += change;
    gauge->at[name].changes += (__int128_t)change * time;
}

void gauge_merge(Gauge *into, const Gauge *from);

static inline Amount gauge_level(const Gauge *gauge, unsigned name)
{
    return name < gauge->count ? gauge->at[name].level : 0;
}

/* In thousandths times nanoseconds. */
static inline __int128_t gauge_area(const Gauge *gauge, unsigned name, SimTime time)
{
    return name < gauge->count ? (__int128_t)gauge->at[name].level * time - gauge->at[name].changes : 0;
}

/* Of one service, or of the worst of several; the counts of services are sums. Nothing means anything if there are no
 * @services. */
typedef struct {
    uint64_t services, services_short, recoveries_unfinished, deployments_unfinished;
    uint64_t fewest_healthy; /* UINT64_MAX, and the part INFINITY, if none was judged */
    double least_healthy_part;
    uint64_t most_running;
    SimTime below_target;
} ServiceFigures;

#define NO_FIGURES ((ServiceFigures){.fewest_healthy = UINT64_MAX, .least_healthy_part = INFINITY})

void service_figures_merge(ServiceFigures *into, const ServiceFigures *from);

/* The time that tasks ran, and what of it came to nothing. */
typedef enum { RAN_IN_ALL, RAN_AND_LOST, RAN_AND_PREEMPTED, RAN_IN_CONTENTION, RAN_COUNT } RanIndex;

/* What few frameworks have. */
typedef struct {
    ServiceFigures services;
    Histogram recoveries, deployments;
    Gauge executors;
} RareTally;

typedef struct {
    uint64_t counts[TALLY_COUNT];
    double task_seconds[RAN_COUNT];
    Histogram spans[SPAN_COUNT];
    Makespan makespan;
    RareTally *rare; /* NULL until tally_rare() */
} Tally;

RareTally *tally_rare(Tally *tally);
void tally_merge(Tally *into, const Tally *from);
void tally_clear(Tally *tally);

/* How many times as long the tasks took for contention. */
double tally_contention(const Tally *tally);

/* The part of the launches of tasks with input that were beside it; NAN if there were none. */
double tally_locality(const Tally *tally);

/* A number of tasks, and the measured time during which it was above 0. */
typedef struct {
    uint64_t count;
    SimTime since, total;
    double task_seconds;
} Presence;

/* Returns what that adds to its total. */
static inline SimTime presence_change(Presence *presence, int64_t change, SimTime time)
{
    SimTime span = presence->count > 0 ? time - presence->since : 0;

    presence->task_seconds += (double)presence->count * time_seconds(span);
    presence->count += (uint64_t)change;
    presence->since = time;
    presence->total += span;
    return span;
}

/* Whose tasks a fair share is worked out for: those that are there now, or those that would be there if everyone had
 * always had their fair share. */
typedef enum { BASIS_PRESENT, BASIS_IDEAL, BASES } Basis;

/* A role (its own frameworks, not its sub-roles'), or a framework as reports name it. Unless it is stale, @share is
 * the dominant share of @used, and @share_seconds its integral up to @share_since. */
typedef struct {
    const char *name;
    uint32_t index;
    Tally tally; /* complete only at the end, when its subscriptions are summed */
    Gauge used, offered;

    double share;
    SimTime share_since;
    bool share_is_stale;
    double share_seconds;
    double fair_seconds; /* by BASIS_IDEAL */
    SimTime starved, waited;
    uint32_t places[BASES]; /* among the fair shares of each division, if it is there */
} Account;

void account_clear(Account *account);

typedef struct {
    Account account;
    const RolePath *path;
    Gauge reserved_idle;
    Quantities *reserved; /* NULL until it has had any */
} RoleAccount;

typedef struct SubscriptionAccount SubscriptionAccount;

typedef struct FrameworkAccount FrameworkAccount;

/* Some of a framework's tasks, and how long they waited. */
typedef struct {
    uint64_t count;
    double seconds;
    SimTime longest;
} Waits;

static inline void waits_add(Waits *waits, SimTime wait, uint64_t count)
{
    *waits =
        (Waits){waits->count + count, waits->seconds + time_seconds(wait) * (double)count, MAX(waits->longest, wait)};
}

void waits_merge(Waits *into, Waits from);

typedef struct Incident Incident;
typedef struct ServiceAccount ServiceAccount;

typedef struct {
    uint64_t target, healthy, running, waiting;
} HealthCounts;

/* What went wrong for a framework's tasks, for the findings. */
typedef struct {
    Waits given_up, torn_down; /* before they started; the waits reach to the end of the run */
    Waits overdue;             /* they had not started at the end, after a long wait */
    const JobState *oldest_overdue;
    Waits restarted, not_restarted; /* since their loss */
    const JobState *oldest_not_restarted;
    SimTime first_loss;
    Reason first_loss_reason;
    const Incident *first_incident; /* of that loss; or NULL */
    uint64_t
        tasks_told; /* that wait at the end in a stalled deployment or a deadlock, which have findings of their own */
    const ServiceAccount *worst_service; /* one that was short for a long wait, and for longest; or NULL */
    SimTime worst_service_weight;
    Presence missing; /* the waiting tasks that its services lack of their targets */
    Waits late;       /* they started after a long wait; a backlog's do not count */
    SimTime longest_served;
    bool has_backlog;
} Harm;

/* How a framework starved. The sums are over the seconds in which it did so. */
typedef struct {
    SimTime beside_idle_room, below_fair_share;
    NameId resource;     /* the dominant one of the first task that waited beside idle room */
    double idle_seconds; /* the unused part of that */
    double share_seconds, fair_seconds;
    const FrameworkAccount *rival; /* the one that was furthest above its fair share for most of that time, or NULL */
    SimTime rival_lead;
} Starvation;

struct FrameworkAccount {
    Account account;
    const char *entry_name;
    VEC(SubscriptionAccount *) subscriptions;
    uint32_t instances;
    SimTime lived, thought; /* summed over its instances */
    Harm *harm;             /* NULL until it has had a job; see framework_harm() */
    HealthCounts health;    /* summed over its services */
    bool health_has_changed;
    Starvation starvation;
    VEC(const FrameworkAccount *) copies; /* if it stands for all those of an entry */
};

static inline const Harm *framework_get_harm(const FrameworkAccount *framework)
{
    static const Harm none;

    return framework->harm ? framework->harm : &none;
}

/* To change it. */
static inline Harm *framework_harm(FrameworkAccount *framework)
{
    return framework->harm = framework->harm ? framework->harm : g_new0(Harm, 1);
}

/* Adds @copy to an account for its entry. Times of starving and of waiting are those of the worst copy. */
void framework_account_pool(FrameworkAccount *entry, const FrameworkAccount *copy);
void framework_account_free(FrameworkAccount *framework);

/* A framework, as reports name it, in one of its roles. There is one for each such pair, so the subscriptions of
 * frameworks that come and go share it. */
struct SubscriptionAccount {
    Tally *tally; /* its own, but for the first of a framework, which counts straight into the framework's */
    uint32_t index;
    FrameworkAccount *framework;
    RoleAccount *role;
};

typedef struct {
    Tally tally;
    Gauge total, used, offered, reserved_idle, excess;
    uint64_t passes, operations_rejected;
    Histogram pass_length, call_wait;
    uint64_t longest_mailbox;
    SimTime starved, waited;                /* summed over frameworks */
    double fair_seconds, shortfall_seconds; /* by BASIS_PRESENT */
    double jain_seconds, contested_seconds;
} ClusterAccount;

void cluster_account_clear(ClusterAccount *cluster);
