/* The tasks that are there, in groups that are alike: of one framework and role, and asking for the same. */
#pragma once

#include "analysis/measures.h"
#include "analysis/supply.h"
#include "base/fifo.h"
#include "base/heap.h"

/* In tasks. */
typedef struct {
    double wanted, fair;
} Portion;

/* What is left of a job in the ideal run. */
typedef struct {
    double tasks, task_seconds;
    SimTime from, until;
} IdealJob;

typedef struct {
    uint64_t hash; /* first, as its table's key */
    FrameworkId framework;
    Tenancy *tenancy;
    const RolePath *role; /* NULL for waiting tasks that may use any of several; the tenancy is then the first */
    Applicant applicant;  /* with no subscription and no job */
    const Site *site;     /* NULL if they can run nowhere */
    uint64_t site_version;

    uint64_t jobs; /* open ones */
    uint64_t waiting, running;
    uint64_t waiting_in_backlog;
    uint64_t dropped;    /* given up, but they would still be running had they started then */
    GQueue waiting_jobs; /* of JobAccount, by when they began to wait */

    FIFO(IdealJob) ideal_jobs;
    SimTime backlog_from, backlog_until;
    Portion portions[BASES];
} Demand;

/* The `account` of a JobState. */
typedef struct {
    GList link;
    const JobState *job;
    Demand *demand;
    SimTime waiting_since; /* it has had a task waiting ever since */
    SimTime longest_wait;
    bool is_measured, is_placed;
    uint8_t ending; /* of the task that fared worst so far */
} JobAccount;

/* What one framework or role would have. */
typedef struct {
    Account *account;
    FrameworkAccount *framework; /* NULL for a role */
    double share;                /* the dominant one of the amounts */
    double amounts[MAX_RESOURCE_NAMES];
} FairShare;

/* A division of the cluster among the demands: see division.h. */
typedef struct {
    bool is_stale, is_contended;
    uint32_t demand_count; /* of those that want anything */
    VEC(FairShare) shares;
} Division;

struct Demands {
    Measures *measures;
    Supply *supply;
    uint64_t supply_version;
    VEC(Demand *) all; /* after demands_refresh(): by role, framework and site */
    bool is_sorted;
    GHashTable *by_hash;
    Heap lapses; /* of dropped tasks */
    Division divisions[BASES];
};

Demands *demands_new(Measures *measures);
void demands_free(Demands *demands);
void demands_mark(const Demands *demands);

/* Gives @job, which is new to the state, its account. */
void demands_add_job(Demands *demands, JobState *job);

/* Before the @event of one of @job's tasks is applied to the state. */
void demands_see_task(Demands *demands, const JobState *job, const Event *event);

/* To be called when a weight or a quota changes. */
void demands_touch(Demands *demands);

/* When the next dropped task stops counting; demands_lapse() lets it. */
static inline SimTime demands_next_lapse(const Demands *demands)
{
    return heap_first_time(&demands->lapses);
}

void demands_lapse(Demands *demands);

/* Forgets those that are over, and brings the sites and the order of the rest up to date. */
void demands_refresh(Demands *demands);
