/* The frameworks' own records. The master sees none of them, and a scheduler only those of its framework. */
#pragma once

#include "base/list.h"
#include "cluster/context.h"
#include "cluster/framework/scheduler.h"
#include "cluster/slab.h"
#include "events/peers.h"

typedef struct Framework Framework;
typedef struct Blocks Blocks;
typedef struct Sequels Sequels;

/* Jobs or frameworks that keep coming, or a backlog. It lasts as long as the run. */
typedef struct {
    Framework *framework; /* these two for jobs, */
    const JobSpec *job_spec;
    const FrameworkSpec *framework_spec; /* and this for frameworks */
    Random base, gaps;
    uint64_t count; /* so far */
    bool open;      /* more may come */
} Stream;

typedef struct JobQueue JobQueue;

/* A launch is of so many @tasks on one agent, and so many @launches must be made at once. */
typedef struct {
    uint32_t tasks, launches;
    const Resources *disk; /* for a volume that it makes there, or NULL */
} LaunchShape;

/* No more than each of some jobs needs, and who they are. See threshold.h. */
typedef struct {
    Amount amounts[NARROW_NAMES]; /* for a launch */
    Amount last_amount;           /* the same of the last of the @names, if that is not narrow; or 0 */
    NameSet names;
    const RolePath *role;     /* that they all must use, or NULL */
    Constraints *constraints; /* that they all have, or NULL */
    uint32_t launches;
    JobId oldest, newest;
    bool has_picky, has_backlog;
} Threshold;

/* A queue's place in a size tree. The least and most values are those of its whole subtree. */
typedef struct {
    Threshold least;
    uint64_t least_rank, most_rank;
    JobQueue *children[2];
} SizeNode;

/* Waiting jobs whose tasks fit or do not fit alike. It is never empty. */
struct JobQueue {
    const Resources *demand;
    const JobSpec *spec; /* of any of them */
    uint64_t rank;       /* that of its first job, as are the next three */
    LaunchShape shape;
    bool is_picky, is_of_backlog;
    GQueue jobs;         /* oldest first */
    SimTime backoff;     /* the length of its last rest; 0 after a launch or a new job */
    SimTime rests_until; /* 0 unless it rests */
    SizeNode node;
};

/* Each job with a waiting task is in exactly one queue. */
typedef struct {
    VEC(JobQueue *) ready;   /* by rank */
    JobQueue *by_size;       /* the root of a size tree of them all, or NULL */
    Bounds *least;           /* no task in those asks for less; NULL until there has been one */
    VEC(JobQueue *) resting; /* the others, which wait out their `retry_backoff` */
    GQueue line;             /* with `misfit: stop`, all the jobs again, in the order of their turns */
    VEC(Job *) line_ends;    /* the last in line of each priority, in that order */
    uint32_t job_count, picky_count, gang_count;
} JobQueues;

static inline const Bounds *queues_get_least(const JobQueues *queues)
{
    static const Bounds none;

    return queues->least ? queues->least : &none;
}

typedef enum {
    STATEFUL_NONE, /* it has no reservation: it waits in its job, or is over */
    STATEFUL_RESERVING,
    STATEFUL_RESERVED, /* it waits for its reservation to be offered */
    STATEFUL_LAUNCHED,
    STATEFUL_SPENT, /* it waits likewise, to release it */
    STATEFUL_RELEASING,
} StatefulPhase;

typedef struct {
    Job *job;
    StatefulPhase phase;
    Reason dropped;      /* REASON_NONE while it may wait */
    TaskRequest request; /* the last that was made for it */
} StatefulTask;

/* The jobs whose tasks are peers share one, and count references to it. */
typedef struct {
    Peers *peers;
} PeerSet;

/* What few jobs need. Each pointer is NULL unless the job has such a thing. */
typedef struct {
    PeerSet *peer_set;
    Blocks *blocks;
    StatefulTask *volume; /* the shared one. It counts as a task that is out, and is STATEFUL_LAUNCHED while in use. */
    SimTime awaits_data_until; /* 0 if it has passed over no room since it last found its input */
    SimTime submitted;         /* before any wait for earlier stages or other jobs */
    Reason failure;            /* why a task of it will never run */
    bool has_ended;            /* no task is left */
} JobExtras;

/* Each of its tasks waits, is out, or is over. One that is out has no record here, unless it is stateful. The job lasts
 * until all are over and its `give_up` has passed. */
struct Job {
    GList link, queue_link, line_link;
    JobQueue *queue; /* just while a task of it waits */
    Framework *framework;
    const JobSpec *spec;
    JobId id;
    uint32_t slot;
    uint32_t task_count;
    uint32_t next_task;     /* this and the later ones wait, */
    VEC(uint32_t) restarts; /* and so do these */
    uint32_t tasks_out;
    bool awaits_give_up;
    bool is_plain;          /* it has no extras, is no service, and its tasks have no `startup` or `uses` */
    bool is_picky;          /* more than its spec and demand decide where it fits. It then has extras. */
    JobExtras *extras;      /* or NULL */
    StatefulTask *stateful; /* one for each task, or NULL */
    Stream *backlog;        /* or NULL */
    const Resources *demand;
    Random random;
    uint32_t number;           /* from 1 within its framework's report */
    uint32_t service, version; /* as in JobInfo */
    Reason abandoned;          /* REASON_NONE while it may wait */
};

static inline uint32_t job_waiting_tasks(const Job *job)
{
    return job->task_count - job->next_task + job->restarts.count;
}

/* What a job is opened from. All but the first two may be left out. */
typedef struct {
    const JobSpec *spec;
    Random random;
    Stream *backlog;

    /* For one that has awaited others */
    SimTime held_back;
    uint32_t number; /* of its earlier stages */
    Reason doom;     /* why it will be abandoned at once */

    /* For a further job of a service, which never gives up */
    uint32_t service, version, tasks;
    const Resources *demand;
    const Job *peer; /* an open job of the same version, if there is one */
} JobOrder;

/* The jobs of all frameworks. */
typedef struct {
    Slab slab;
    JobId next_id;
    uint32_t task_count; /* of all that are open */
    uint32_t service_count;
    GHashTable *counts;        /* by report name */
    GHashTable *block_holders; /* from an input's `where` to those agents; NULL until it is needed */
} JobTable;

/* It lasts as long as the run, since notices may name it after its teardown. */
struct Framework {
    RunContext *run;
    FrameworkId id;
    bool started, stopped, thinking;
    const FrameworkSpec *spec;
    Scheduler scheduler;

    /* Tasks that need an offer: those that wait in a job, and stateful ones until they launch or release. The first is
     * the sum of the others. */
    uint64_t waiting, waiting_for_any_role;
    uint64_t *waiting_in_role; /* for each subscription */
    bool *suppressed;          /* for each, as it last asked, whether or not the master heard */
    Answers outbox;            /* empty between steps, unless it thinks or puts off its answers */
    JobQueues queues;

    JobTable *job_table;
    GQueue jobs;                /* oldest first */
    uint32_t tasks_out;         /* the sum of its jobs' */
    uint64_t tasks_taken;       /* so far */
    VEC(StatefulTask *) claims; /* those that are STATEFUL_RESERVED or STATEFUL_SPENT */
    uint32_t volumes_in_use;    /* shared ones: they are among the tasks that are out */
    VEC(PeerSet *) peer_sets;   /* those with a name, by number; NULL until a job has it */
    bool opens_sequels;         /* just now; so a long chain of empty or abandoned jobs takes no stack */
    Sequels *sequels;           /* NULL until it needs them */
    VEC(TaskInfo) placed;       /* by the trace; empty except as it starts */

    struct Services *services; /* NULL unless events or maintenance concern its services */

    FrameworkInfo info;
    SimTime origin; /* what its spec's times count from */
    Random random;
    uint32_t next_listed;
    VEC(Stream *) streams;
};

static inline SimTime framework_now(const Framework *framework)
{
    return framework->run->agenda.now;
}

/* For a kind whose item is a Framework. */
static inline void framework_set_timer(Framework *framework, SimTime time, Due due)
{
    agenda_add(&framework->run->agenda, time, due, framework);
}

static inline const PublicAgent *framework_public_agent(const Framework *framework, AgentId agent)
{
    return &framework->run->network.agents.at[agent];
}

/* The index of its subscription to @role, which it must have. */
static inline uint32_t framework_subscription(const Framework *framework, const RolePath *role)
{
    return framework_find_role(&framework->info, role);
}

/* @role is NULL for tasks that can run in any. */
static inline void framework_count_waiting(Framework *framework, const RolePath *role, int64_t change)
{
    uint64_t *count =
        role ? &framework->waiting_in_role[framework_subscription(framework, role)] : &framework->waiting_for_any_role;

    g_assert(change >= 0 || *count >= (uint64_t)-change);
    *count += (uint64_t)change;
    framework->waiting += (uint64_t)change;
}

/* Whether it counts among its framework's waiting tasks. */
static inline bool stateful_needs_offers(StatefulPhase phase)
{
    return phase == STATEFUL_RESERVING || phase == STATEFUL_RESERVED || phase == STATEFUL_SPENT;
}

static inline void stateful_set_phase(StatefulTask *task, StatefulPhase phase)
{
    framework_count_waiting(task->job->framework, task->request.task.role,
                            stateful_needs_offers(phase) - stateful_needs_offers(task->phase));
    task->phase = phase;
}

/* Jobs are tried in this order: by priority, and then the oldest first. */
static inline uint64_t job_rank(const Job *job)
{
    return (uint64_t)(INT32_MAX - (int64_t)job->spec->options->priority) << 32 | job->id;
}

static inline JobId job_id_of_rank(uint64_t rank)
{
    return (JobId)rank;
}

/* NULL unless it has a constraint on them. */
static inline const Peers *job_get_peers(const Job *job)
{
    return job->extras && job->extras->peer_set ? job->extras->peer_set->peers : NULL;
}

static inline bool job_has_startup(const Job *job)
{
    return !distribution_is(&job->spec->options->startup, 0);
}

static inline bool job_lacks_shared_volume(const Job *job)
{
    return job->extras && job->extras->volume && job->extras->volume->phase == STATEFUL_NONE;
}

typedef enum { DRAW_STARTUP, DRAW_BLOCK } TaskDraw;

/* Keyed by the task, so that it is the same whenever and however often the task starts. */
static inline Random job_random_for(const Job *job, uint32_t index, TaskDraw draw)
{
    return random_branch(random_branch(job->random, index), draw);
}

/* Its agent, role and resources, from the request to make it until it has been released. Otherwise NULL. */
static inline const TaskInfo *job_get_shared_volume(const Job *job)
{
    const StatefulTask *volume = job->extras ? job->extras->volume : NULL;

    return volume && volume->phase != STATEFUL_NONE ? &volume->request.task : NULL;
}

bool stateful_is_of_shared_volume(const Job *job, const Notice *notice);
