/* What has been measured of a run so far. The files that work on a part of it see this, and not measures.h, which
 * drives them. */
#pragma once

#include "analysis/accounts.h"
#include "analysis/contention.h"
#include "analysis/outages.h"
#include "base/arena.h"
#include "events/fingerprint.h"
#include "rules/config.h"
#include "rules/quota_book.h"

typedef struct {
    SimTime duration;     /* TIME_FOREVER if it is not known beforehand */
    SimTime least_length; /* a guess, in that case */
    SimTime sample;       /* 0: choose one */
    SimTime warmup, starved_after;
    const AllocatorConfig *allocator; /* only for where tasks may run */
} MeasureSettings;

/* Room that a task has left counts as idle only after this long, which is time for a round of Mesos's default filters.
 * Until then it is the churn of a full cluster. */
#define CHURN_TIME (10 * TIME_SECOND)

/* In these rows, times that never came are negative, and texts that do not apply are NULL. */
typedef struct {
    const char *framework, *name, *role, *resources;
    int64_t number; /* from 1 */
} JobLabel;

/* One attempt at a task. */
typedef struct {
    JobLabel job;
    uint64_t task; /* from 1 */
    const char *agent, *state;
    SimTime submitted, started, ended;
    bool is_placed;
} TaskRow;

typedef struct {
    JobLabel job;
    uint64_t tasks;
    const char *state;
    SimTime submitted, started, ended, longest_task;
    SimTime slowdown; /* in billionths */
} JobRow;

/* A stage, or a job that had to wait for others. */
typedef struct {
    JobLabel job;
    unsigned stage;
    uint64_t first_task, tasks;
    const char *state;
    SimTime ready, started, ended, longest_task;
} StageRow;

/* A service from that time on; with an empty name, all those of the framework. */
typedef struct {
    SimTime time;
    const char *framework, *service;
    HealthCounts counts;
} HealthRow;

/* All may be NULL. */
typedef struct {
    void (*read_task)(void *reader, const TaskRow *row);
    void (*read_job)(void *reader, const JobRow *row);
    void (*read_stage)(void *reader, const StageRow *row);
    void (*read_health)(void *reader, const HealthRow *row);
    void *reader;
} RowReader;

typedef enum {
    STATE_TOTAL,
    STATE_USED,
    STATE_OFFERED,
    STATE_RESERVED_IDLE,
    STATE_FREE,
    STATE_EXCESS,
    STATE_COUNT
} StateIndex;

typedef enum { HELD_USED, HELD_OFFERED, HELD_RESERVED_IDLE, HELD_KINDS } HeldIndex;

typedef struct {
    Amount of[HELD_KINDS];
} HeldAmounts;

/* A subscription or a role at one time. A zeroed one has nothing. */
typedef struct {
    uint32_t index;
    float share, held_share, fair_share;
    uint64_t waiting, running;
    unsigned width;             /* of @amounts; the names from there on have none */
    const HeldAmounts *amounts; /* by name */
} SampleRow;

static inline Amount sample_row_amount(const SampleRow *row, unsigned name, HeldIndex held)
{
    return name < row->width ? row->amounts[name].of[held] : 0;
}

static inline bool sample_rows_have_same_shares(const SampleRow *a, const SampleRow *b)
{
    return a->share == b->share && a->held_share == b->held_share && a->fair_share == b->fair_share &&
           a->waiting == b->waiting && a->running == b->running;
}

typedef VEC(SampleRow) SampleRows;

/* What happened since the sample before, warmup or not. */
typedef enum {
    DID_OFFERS,
    DID_DECLINES,
    DID_RESCINDS,
    DID_FILTERS_SET,
    DID_FILTERS_EXPIRED,
    DID_PASSES,
    DID_COUNT
} Deed;

typedef struct {
    uint64_t counts[DID_COUNT];
    uint64_t live_filters; /* at the sample */
    SimTime longest_pass, longest_call_wait;
    uint64_t longest_mailbox;
} Activity;

typedef enum { SUBSCRIPTION_ROWS, ROLE_ROWS, ROW_KINDS } RowKind;

typedef struct {
    SimTime time;
    NameSet names;                /* that the arrays have; any other is 0 */
    Amount *cluster[STATE_COUNT]; /* by name */
    Activity activity;
    double fairness;            /* at that moment */
    SampleRows rows[ROW_KINDS]; /* by index: those that differ from what the samples before had */
} Sample;

typedef struct {
    Amount used, offered;
} SettledAmounts;

/* The `account` of a SubscriptionState: its amounts as they were last added to the accounts. They differ from the
 * state's only while that is marked as changed. */
typedef struct {
    SubscriptionAccount *account;
    Presence waiting;
    Presence framework_waiting; /* of a framework's first subscription */
    SimTime connected_since;    /* likewise */
    unsigned width;
    SettledAmounts amounts[]; /* by name; those from @width on are 0 */
} SettledSubscription;

/* An irregular agent, likewise. */
typedef struct {
    const Resources *total, *idle, *excess;
} SettledAgent;

typedef struct Demands Demands;
typedef struct Division Division;
typedef struct Observer Observer;
typedef struct Drops Drops;
typedef struct JobRecords JobRecords;
typedef struct Health Health;
typedef struct Incidents Incidents;
typedef struct AgentGroups AgentGroups;
typedef struct Deadlocks Deadlocks;

/* What a service is in the ideal run: so many tasks of one demand. */
typedef struct {
    uint64_t demand; /* its hash */
    uint64_t tasks;
    SimTime length, until;
} IdealService;

/* Whenever the clock moves on from @now, the accounts agree with @state (holdings_check()). Each account's index is its
 * place in @frameworks, @roles or @subscriptions, and none is removed. @stale_shares are just the accounts that say so.
 */
typedef struct {
    MeasureSettings settings;
    ClusterState state;
    Fingerprint fingerprint;
    RowReader rows;
    bool skips_series; /* may be set before the first event; the samples then have only their times */
    SimTime now;
    SimTime quiet_until; /* before this, nothing is to be settled or is due; 0 if that is not known */

    ClusterAccount cluster;
    Outages outages;
    LostClocks contention;
    Health *health;
    Incidents *incidents;
    AgentGroups *agent_groups;
    Deadlocks *deadlocks;
    VEC(FrameworkAccount *) frameworks;
    VEC(FrameworkAccount *) entries; /* at the end: the frameworks, with the copies of an entry pooled */
    VEC(RoleAccount *) roles;
    VEC(SubscriptionAccount *) subscriptions;
    VEC(Sample) samples;
    SampleRows latest_rows[ROW_KINDS]; /* each at its index */
    Arena *sample_amounts;
    Activity activity;
    Event idle_passes; /* the rest of the last row of them, which may reach into later samples */
    SimTime sample_interval, next_sample;
    uint64_t sampled_divisions; /* those of BASIS_PRESENT at the last sample */
    bool is_as_sampled;         /* since then there have been only calls and filters */

    GHashTable *frameworks_by_name;
    VEC(RoleAccount *) roles_by_id;
    QuotaBook quota;
    VEC(SettledAgent) agents;
    VEC(Account *) stale_shares;
    ShareBase share_base;
    Demands *demands;
    Division *divisions[BASES];
    Observer *observer;
    Drops *drops;
    JobRecords *job_records;
    SimTime ideal_from, ideal_until; /* the present step of the ideal run */
    uint64_t events_read;
} Measures;

/* The time that the measures cover so far. */
static inline SimTime measures_span(const Measures *measures)
{
    return MAX(measures->now - measures->settings.warmup, 0);
}

static inline bool measures_are_warm(const Measures *measures)
{
    return measures->now >= measures->settings.warmup;
}

/* From how long a wait is worth a finding. */
static inline SimTime measures_long_wait(const Measures *measures)
{
    const MeasureSettings *settings = &measures->settings;

    return MAX(MIN((settings->duration - settings->warmup) / 10, TIME_MINUTE), MAX(settings->starved_after, 1));
}

/* The same, of a wait that lasts to the end. A run with no duration ends as soon as it is stuck. */
static inline SimTime measures_long_wait_at_end(const Measures *measures)
{
    return measures->settings.duration == TIME_FOREVER ? MAX(measures->settings.starved_after, 1)
                                                       : measures_long_wait(measures);
}

/* These two are for a subscription in the measures' own state. */
static inline SettledSubscription *settled_of(const SubscriptionState *subscription)
{
    return subscription->account;
}

static inline SubscriptionAccount *subscription_account(const SubscriptionState *subscription)
{
    return settled_of(subscription)->account;
}
