/* The tasks that are there, in groups that are alike: of one framework and role, and asking for the same. */
#pragma once

#include "analysis/measured.h"
#include "analysis/supply.h"
#include "base/fifo.h"
#include "base/heap.h"

typedef struct Claim Claim;

/* A demand's place in one division of the cluster: see division.h. */
typedef struct {
    Claim *claim; /* NULL while it wants nothing */
    GList link;
    double tasks, running; /* as its claim has counted them */
    bool has_changed;
} Membership;

/* What is left of a job in the ideal run. */
typedef struct {
    double tasks, task_seconds;
    SimTime from, until;
    uint32_t service; /* its number, or 0 */
} IdealJob;

/* How many tasks of one job could run at once, for all demands that are alike in that. See confines.c. */
typedef struct {
    uint64_t hash; /* first, as its table's key */
    uint64_t tasks;
    bool may_be_more;
} JobRoom;

/* It lasts while it has an open job, a claim, or a change that a division has yet to take up. @site holds only while
 * the supply's layout is @site_layout. */
typedef struct {
    uint64_t hash; /* first, as its table's key */
    FrameworkId framework;
    SubscriptionAccount *subscription;
    const RolePath *role; /* NULL for waiting tasks that may use any of several; the subscription is then the first */
    Applicant applicant;  /* with no subscription, job or peers */
    uint16_t group;       /* the tasks that launch together on one agent, if above 1 */
    bool is_gang;
    bool starts_whole;  /* as a gang does, and a job that shares a volume and never ends */
    bool is_particular; /* where its tasks can run depends on their job, or on their framework's executors */
    bool
        is_restless; /* that can change with no event of theirs, as by a reservation or the end of another job's peer */
    const Resources *volume; /* that a job shares; or NULL */
    const Site *site;        /* NULL if they can run nowhere */
    uint64_t site_layout;
    GList link, waiting_link;

    uint64_t jobs; /* open ones */
    uint64_t waiting, running;
    uint64_t waiting_in_backlog;
    uint64_t dropped;    /* given up, but they would still be running had they started then */
    GQueue waiting_jobs; /* of JobAccount, by when they began to wait */

    uint64_t data_waits;  /* that have begun and not lapsed */
    uint64_t largest_job; /* the most tasks that there have been of a gang, or among peers */
    JobRoom *room;        /* while the supply's version is @room_version */
    uint64_t room_version;

    FIFO(IdealJob) ideal_jobs;
    SimTime backlog_from, backlog_until;
    Membership memberships[BASES];
} Demand;

/* The `account` of a JobState. */
typedef struct {
    GList link;
    const JobState *job;
    Demand *demand;
    SimTime waiting_since; /* it has had a task waiting ever since */
    SimTime longest_wait;
    uint64_t earlier_tasks; /* in the stages before */
    bool is_measured, is_placed;
    bool is_redeployed; /* the last task to wait again was restarted by a deployment */
    uint8_t ending;     /* of the task that fared worst so far */
} JobAccount;

/* @by_hash owns the demands, and @all has the same in order of age. One is in @changed just when its membership says
 * so. */
struct Demands {
    Measures *measures;
    Supply *supply;
    GHashTable *by_hash;
    GQueue all;
    GQueue waiting;               /* those with tasks that do */
    VEC(Demand *) changed[BASES]; /* for each division to take up and empty */
    bool has_restless;            /* or has had */
    GHashTable *rooms;            /* of JobRoom, for the supply's version @rooms_version */
    uint64_t rooms_version;
    Heap lapses;          /* of dropped tasks, and of waits for data */
    SimTime lapsed_until; /* the time of the last */
};

Demands *demands_new(Measures *measures);
void demands_free(Demands *demands);
void demands_mark(const Demands *demands);

/* Gives @job, which is new to the state, its account. */
void demands_add_job(Demands *demands, JobState *job);

/* Before the @event of one of @job's tasks is applied to the state. */
void demands_see_task(Demands *demands, const JobState *job, const Event *event);

/* Before the @event by which a job begins to wait for its data is applied. */
void demands_see_data_wait(Demands *demands, const JobState *job, const Event *event);

static inline bool demands_job_awaits_data(const Demands *demands, const JobState *job)
{
    return job->awaits_data_until > MAX(demands->lapsed_until, demands->measures->now);
}

static inline void demands_touch(Demands *demands, Demand *demand, Basis basis)
{
    if (!demand->memberships[basis].has_changed)
        *vec_add(demands->changed[basis]) = demand;
    demand->memberships[basis].has_changed = true;
}

/* Frees @demand if nothing is left of it. */
void demands_forget_if_over(Demands *demands, Demand *demand);

/* When the next dropped task stops counting, or a wait for data ends; demands_lapse() lets it. */
static inline SimTime demands_next_lapse(const Demands *demands)
{
    return heap_first_time(&demands->lapses);
}

void demands_lapse(Demands *demands);
