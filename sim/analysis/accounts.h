/* What is measured of a run: for the cluster, each role and each framework (docs/measures.md). */
#pragma once

#include "analysis/histogram.h"
#include "events/state.h"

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
    TALLY_COUNT,
} TallyIndex;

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
    uint64_t counts[TALLY_COUNT];
    Histogram spans[SPAN_COUNT];
    Makespan makespan;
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
    Tally tally; /* summed from its subscriptions at the end */
    Gauge used, offered;

    double share;
    SimTime share_since;
    bool share_is_stale;
    double share_seconds;
    double fair_seconds; /* by BASIS_IDEAL */
    SimTime starved, waited;
    uint32_t places[BASES]; /* among the fair shares of each division, if it is there */
} Account;

typedef struct {
    Account account;
    const RolePath *path;
    Gauge reserved_idle;
    Quantities reserved;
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

/* What went wrong for a framework's tasks, for the findings. */
typedef struct {
    Waits given_up, torn_down; /* before they started; the waits reach to the end of the run */
    Waits overdue;             /* they had not started at the end, after a long wait */
    const JobState *oldest_overdue;
    Waits restarted, not_restarted; /* since their loss */
    const JobState *oldest_not_restarted;
    SimTime first_loss;
    Reason first_loss_reason;
    Presence missing; /* the waiting tasks of its services */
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
    Harm harm;
    Starvation starvation;
    VEC(const FrameworkAccount *) copies; /* if it stands for all those of an entry */
};

/* Adds @copy to an account for its entry. Times of starving and of waiting are those of the worst copy. */
void framework_account_pool(FrameworkAccount *entry, const FrameworkAccount *copy);
void framework_account_free(FrameworkAccount *framework);

/* A framework, as reports name it, in one of its roles. There is one for each such pair, so the subscriptions of
 * frameworks that come and go share it. */
struct SubscriptionAccount {
    Tally tally;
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
