/* The cluster as a stream of events implies it: who has what, and which tasks wait. It is the master's view. */
#pragma once

#include "base/list.h"
#include "events/log.h"
#include "events/peers.h"

/* All that one subscription has on offer on an agent. An agent has at most one for each, and none but its first is ever
 * empty. */
typedef struct {
    const Resources *resources;
    const RolePath *role;
    FrameworkId framework;
    bool needs_agent; /* of an agent's first: set whenever the agent has more, or is irregular */
} OfferState;

typedef struct {
    const Resources *resources;
    const RolePath *role;
    FrameworkId framework;
} ExecutorState;

/* @used is the sum of the tasks and executors that run on it. It and the offers are within @total, unless the agent has
 * shrunk.
 * @more_offers is empty if its first offer is. It is in the state's changed_agents just when it is @changed. */
typedef struct {
    bool active; /* false too when it is not there */
    bool present, under_maintenance;
    bool silent, unregistered;
    bool irregular; /* it has had reservations or changes, so sums by name do not tell what is idle on it */
    bool has_had_other_total;
    bool changed; /* kept for irregular ones only */
    VEC(OfferState) more_offers;
    const Resources *used, *total;
    double slowdown;       /* the factor of its last EVENT_SLOWDOWN; 0 if it has had none */
    const AgentInfo *info; /* NULL if it has never been there */
    VEC(ExecutorState) executors;
} AgentState;

/* One framework in one role. Its counts and amounts are the sums of its tasks, executors and offers; a task that can
 * use any role waits in the first. It is in the state's changed_subscriptions just when it is @changed. */
typedef struct {
    const RolePath *role;
    void *account; /* the reader's own; freed with g_free() */
    bool changed, suppressed;
    uint64_t offers;     /* since the allocator has known it; each agent that came with its tasks counts as one */
    AgentId last_in_use; /* the last such agent, plus 1 */
    uint32_t waiting_for_home;
    uint64_t waiting, running;
    Quantities offered, used;
} SubscriptionState;

/* @waiting_jobs are just those of its @open_jobs that have a task waiting. It is retired only once it has left and has
 * no open job. */
typedef struct {
    const FrameworkInfo *info;
    SubscriptionState *subscriptions; /* one for each subscription; NULL once it has been retired */
    GQueue waiting_jobs;              /* by when they began to wait */
    uint64_t open_jobs;
    SimTime thinks_until;
    bool connected, left;
} FrameworkState;

/* Loops over those of a FrameworkState that has not been retired. */
#define SUBSCRIPTIONS_EACH(subscription, framework)                                                                    \
    for (SubscriptionState *subscription = (framework)->subscriptions;                                                 \
         subscription < (framework)->subscriptions + (framework)->info->subscription_count; subscription++)

enum { TASK_IS_WAITING, TASK_IS_RUNNING, TASK_IS_OVER };

/* It goes from waiting to running, back if it is lost, and from either to over. */
typedef struct {
    uint8_t is;
    bool is_placed;  /* it has run since the trace put it there, and never waited */
    bool has_home;   /* it has made its own reservation on @agent, and can run nowhere else */
    bool is_healthy; /* it runs, and has started up */
    AgentId agent;
    SimTime waiting_since; /* the start of its last spell of waiting */
    SimTime started;       /* the end of that spell; negative until its first launch */
    SimTime waited;        /* in spells that have ended */
    const RolePath *role;  /* while it runs, as are its resources */
    const Resources *resources;
} TaskState;

/* Its counts are the sums of its jobs' tasks. It lasts as long as the state. */
typedef struct {
    uint32_t number;
    FrameworkId framework;
    const char *name; /* of its first job; or NULL */
    void *account;    /* the reader's own; freed with g_free() */
    uint64_t target, waiting, running, healthy;
    uint64_t deploying; /* the version that is being deployed, or 0 */
    SimTime deploying_since;
} ServiceState;

/* @waiting_for_home <= @waiting <= @open <= @task_count. It is freed as @open reaches 0. */
typedef struct {
    GList link;
    JobId id;
    FrameworkId framework;
    int64_t number;
    SubscriptionState *subscription; /* in which its tasks wait */
    const RolePath *role;            /* NULL: any */
    const Resources *demand;
    JobInfo info;
    void *account;                   /* the reader's own; freed with g_free() */
    SimTime submitted, first_launch; /* negative until there is one */
    uint32_t task_count, waiting, open;
    uint32_t waiting_for_home; /* those of the waiting tasks that have one */
    bool has_restarts, gave_up;
    bool has_conflicted;  /* a launch of it has met a conflict; a snapshot leaves that out */
    AgentId volume_agent; /* where its shared volume is; NO_ID until it has one */
    SimTime awaits_data_until;
    ServiceState *service; /* or NULL */
    Peers *peers;          /* if its constraints count them */
    TaskState *tasks;      /* NULL while all still wait */
} JobState;

typedef struct {
    const RolePath *path;
    const Quota *quota; /* or NULL */
    double weight;      /* 0 if it was never set */
} RoleState;

/* @agents and @first_offers are equally long, and by id, as are @frameworks. @total and the counts of agents are sums
 * over
 * @agents. state_check() holds it to all such sums. */
typedef struct {
    ResourcePool *pool;
    VEC(AgentState) agents;
    VEC(OfferState) first_offers; /* by agent, which seldom has more; NO_RESOURCES if it has none */
    uint32_t known_agents;        /* those that have ever been there */
    VEC(FrameworkState *) frameworks;
    VEC(FrameworkState *) present; /* those not retired */
    VEC(RoleState) roles;          /* by path id */
    GHashTable *jobs;              /* open ones, by id */
    JobState *last_job;            /* the last one asked for, if it is still open */
    GHashTable *services;          /* by number */
    GHashTable *peers;             /* that jobs share, by job_peer_key() */
    Quantities total;
    bool master_is_down, allocation_is_paused;
    uint32_t silent_agents, unregistered_agents;
    NameSet names, scalar_names; /* that any agent has had */

    /* An event that takes what is not held aborts, unless the reader has set the first of these. The second is then
     * set, and the state is safe to use but wrong. */
    bool is_from_file, is_overdrawn;

    /* For the reader to take up and empty. */
    VEC(SubscriptionState *) changed_subscriptions;
    VEC(AgentId) changed_agents;
    bool total_changed;
} ClusterState;

void state_init(ClusterState *state, ResourcePool *pool);
void state_clear(ClusterState *state);
void state_mark(const ClusterState *state);
void state_apply(ClusterState *state, const Event *event);

/* admit.c: whether an event from outside, such as a recording, names only what there is. */
bool state_admits(ClusterState *state, const Event *event);

/* contact.c: the part of state_apply() for silent and unregistered agents. */
void state_change_contact(ClusterState *state, const Event *event);

/* services.c: the parts of state_apply() for a new job, for a task of a job that has peers or a service, before (-1)
 * and after (1) it changes, and for the events of a service. */
void state_enrol_job(ClusterState *state, JobState *job);
void state_count_task(ClusterState *state, const JobState *job, const TaskState *task, int sign);
void state_change_service(ClusterState *state, const Event *event);

/* services.c: all of them, by number. */
GPtrArray *state_dup_services(const ClusterState *state);

/* snapshot.c: adds to @log events that would bring an empty state to this one. */
void state_describe(const ClusterState *state, EventLog *log);

/* check.c: aborts unless @event has just the fields of its kind. */
void event_check(const Event *event);

/* check.c: aborts unless every sum and count is what the agents and the tasks add up to. */
void state_check(const ClusterState *state);

/* Frees what is kept of frameworks that have left. The lists of changes must be empty. */
void state_retire_frameworks(ClusterState *state);

static inline uint32_t state_offer_count(const ClusterState *state, AgentId agent)
{
    return state->first_offers.at[agent].resources == NO_RESOURCES ? 0 : 1 + state->agents.at[agent].more_offers.count;
}

static inline const OfferState *state_offer(const ClusterState *state, AgentId agent, uint32_t index)
{
    return index ? &state->agents.at[agent].more_offers.at[index - 1] : &state->first_offers.at[agent];
}

/* The sum of an agent's offers. */
const Resources *state_offered(const ClusterState *state, AgentId agent);

/* NULL if no job or event has named it. */
static inline ServiceState *state_service(const ClusterState *state, int64_t number)
{
    return g_hash_table_lookup(state->services, GUINT_TO_POINTER((uint32_t)number));
}

/* NULL if that subscription has none on the agent. */
const ExecutorState *agent_executor(const AgentState *agent, FrameworkId framework, const RolePath *role);

JobState *state_job(ClusterState *state, JobId id);

/* For an event that is about to be applied. A task that ends has not been touched since its launch. */
void state_prefetch_task(ClusterState *state, const Event *event);

/* The open jobs, in order of submission. */
GPtrArray *state_dup_jobs(const ClusterState *state);

static inline TaskState job_task(const JobState *job, uint64_t index)
{
    return job->tasks
               ? job->tasks[index]
               : (TaskState){.is = TASK_IS_WAITING, .agent = NO_ID, .waiting_since = job->submitted, .started = -1};
}

static inline bool job_waits_only_for_homes(const JobState *job)
{
    return job->waiting > 0 && job->waiting_for_home == job->waiting;
}

/* How many of its waiting tasks must find room on one agent at once: a group; or all, if they never end and are yet to
 * choose the agent of their shared volume. */
static inline uint32_t job_tasks_together(const JobState *job)
{
    return job->info.volume && job->volume_agent == NO_ID && job_is_service(&job->info)
               ? job->waiting
               : MIN(MAX(job->info.group, 1), job->waiting);
}

/* Whether every task of it that waits can run only on the agent that has its reservation or volume. */
static inline bool job_is_bound_to_agents(const JobState *job)
{
    return job->volume_agent != NO_ID || job_waits_only_for_homes(job);
}

/* When its longest-waiting task began to wait. */
SimTime job_waiting_since(const JobState *job);

/* With @role NULL, the first. */
static inline SubscriptionState *state_subscription(const ClusterState *state, FrameworkId framework,
                                                    const RolePath *role)
{
    const FrameworkState *owner = state->frameworks.at[framework];

    if (!role || owner->subscriptions->role == role)
        return owner->subscriptions;
    return &owner->subscriptions[framework_find_role(owner->info, role)];
}

static inline RoleState state_role(const ClusterState *state, const RolePath *role)
{
    return role->id < state->roles.count ? state->roles.at[role->id] : (RoleState){0};
}
