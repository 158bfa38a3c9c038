/* The cluster as a stream of events implies it: who has what, and which tasks wait. It is the master's view. */
#pragma once

#include "base/list.h"
#include "events/event.h"

typedef struct {
    const Resources *offered, *used, *total;
    const AgentInfo *info;
    bool active;    /* false too when it is not there */
    bool irregular; /* it has had reservations or changes, so sums by name do not tell what is idle on it */
    bool changed;   /* kept for irregular ones only */
} AgentState;

/* One framework in one role. A task that can use any role waits in the first. */
typedef struct {
    const RolePath *role;
    void *account; /* the reader's own; freed with g_free() */
    bool changed;
    uint64_t waiting, running;
    Quantities offered, used;
    double wanted[MAX_RESOURCE_NAMES]; /* by waiting tasks, in thousandths */
} SeatState;

typedef struct {
    const FrameworkInfo *info;
    SeatState *seats;    /* one for each subscription; NULL once it has been retired */
    GQueue waiting_jobs; /* by when they began to wait */
    uint64_t open_jobs;
    bool left;
} FrameworkState;

typedef struct {
    enum { TASK_IS_WAITING, TASK_IS_RUNNING, TASK_IS_OVER } is;
    AgentId agent;
    SimTime waiting_since; /* the start of its last spell of waiting */
    SimTime started;       /* the end of that spell; negative until its first launch */
    SimTime waited;        /* in spells that have ended */
} TaskState;

typedef struct {
    GList link;
    JobId id;
    FrameworkId framework;
    int64_t number;
    SeatState *seat;
    const RolePath *role; /* NULL: any */
    const Resources *demand;
    Constraints *constraints;
    SimTime submitted, first_launch; /* negative until there is one */
    uint32_t task_count, waiting, open;
    bool has_restarts, gave_up;
    TaskState *tasks; /* NULL while all still wait */
} JobState;

typedef struct {
    const Quota *quota; /* or NULL */
    double weight;      /* 0 if it was never set */
} RoleState;

typedef struct {
    ResourcePool *pool;
    VEC(AgentState) agents;
    VEC(FrameworkState *) frameworks;
    VEC(FrameworkState *) present; /* those not retired */
    VEC(RoleState) roles;          /* by path id */
    GHashTable *jobs;              /* open ones, by id */
    JobState *last_job;
    Quantities total;
    NameSet names, scalar_names; /* that any agent has had */

    /* For the reader to take up and empty. */
    VEC(SeatState *) changed_seats;
    VEC(AgentId) changed_agents;
    bool total_changed;
    bool demand_changed; /* or anything else that fair shares depend on */
} ClusterState;

void state_init(ClusterState *state, ResourcePool *pool);
void state_clear(ClusterState *state);
void state_mark(const ClusterState *state);
void state_apply(ClusterState *state, const Event *event);

/* Frees what is kept of frameworks that have left. The lists of changes must be empty. */
void state_retire_frameworks(ClusterState *state);

JobState *state_job(ClusterState *state, JobId id);

/* The open jobs, in order of submission. */
GPtrArray *state_dup_jobs(const ClusterState *state);

static inline TaskState job_task(const JobState *job, uint64_t index)
{
    return job->tasks ? job->tasks[index] : (TaskState){TASK_IS_WAITING, NO_ID, job->submitted, -1, 0};
}

/* When its longest-waiting task began to wait. */
SimTime job_waiting_since(const JobState *job);

/* With @role NULL, the first. */
static inline SeatState *state_seat(const ClusterState *state, FrameworkId framework, const RolePath *role)
{
    SeatState *seat = state->frameworks.at[framework]->seats;

    while (role && seat->role != role)
        seat++;
    return seat;
}

static inline RoleState state_role(const ClusterState *state, const RolePath *role)
{
    return role->id < state->roles.count ? state->roles.at[role->id] : (RoleState){0};
}
