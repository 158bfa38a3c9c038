/* The state of a run, shared by the files of sim/cluster. The master (master/) and the frameworks (framework/) each
 * keep to their own part of it, and talk by messages that take `master.latency` (agenda.h). */
#pragma once

#include "allocator/actor.h"
#include "base/calendar.h"
#include "base/fifo.h"
#include "base/list.h"
#include "cluster/cluster.h"
#include "resources/conversion.h"

typedef struct Cluster Cluster;
typedef struct Framework Framework;
typedef struct Batch Batch;
typedef struct Child Child;
typedef struct Job Job;
typedef struct Scheduler Scheduler;
typedef struct Shelf Shelf;
typedef struct Task Task;

typedef enum { OFFER_UNREAD, OFFER_HELD, OFFER_DONE } OfferState;

typedef struct {
    const Resources *resources;
    const RolePath *role;
    Batch *batch;
    AgentId agent;
    bool live;     /* for the master */
    uint8_t state; /* for the framework */
} Offer;

/* The offers of one pass to one framework. */
struct Batch {
    GList link;
    Framework *framework;
    uint32_t count;
    uint32_t
        references; /* one for each offer, until its answer is handled or it is dropped; one for each timer or notice */
    Offer offers[];
};

/* The answer to one offer, or the decline of several. */
typedef struct {
    Offer *offer;
    SimTime refuse;
    Task *tasks; /* chained; with neither these nor operations, it is a decline */
    union {
        uint32_t pooled;    /* so many further replies are part of this accept */
        uint32_t following; /* so many further offers of its batch are part of this decline */
    };
    uint32_t operations; /* so many of its framework's are part of this accept, and come before its tasks */
} Reply;

/* A conversion that is not a stateful task's. */
typedef struct {
    ConversionType type;
    const Resources *named;
} Operation;

typedef VEC(Reply) Replies;

typedef struct {
    InverseOffer offer;
    bool live;
} SentInverseOffer;

/* Jobs or frameworks that keep coming, or a backlog. */
typedef struct {
    Framework *framework; /* NULL for a stream of frameworks */
    const FrameworkSpec *framework_spec;
    const JobSpec *job_spec;
    Random base, gaps;
    uint64_t count; /* so far */
    bool open;
} Stream;

struct Job {
    GList link, shelf_link, line_link;
    Shelf *shelf; /* while a task of it waits */
    Framework *framework;
    const JobSpec *spec;
    Stream *backlog; /* or NULL */
    const Resources *demand;
    Random random;
    JobId id;
    uint32_t number; /* from 1 within its framework's report */
    uint32_t task_count, next_task;
    VEC(uint32_t) restarts;
    uint32_t references; /* its shelf, its tasks, and its timer */
    Reason abandoned;    /* REASON_NONE while it may wait */
};

typedef enum {
    TASK_RESERVING, /* a stateful task, from here */
    TASK_RESERVED,
    TASK_LAUNCHING, /* any other, from here */
    TASK_RUNNING,
    TASK_STOPPED, /* the master has told, or is telling, the framework */
    TASK_SPENT,   /* stateful: its reservation is yet to be released */
    TASK_RELEASING,
    TASK_GONE,
} TaskPhase;

/* A task that is off its job's shelf. */
struct Task {
    GList link, agent_link;
    Task *next; /* in its reply */
    Job *job;
    uint32_t index;
    AgentId agent;
    const RolePath *role;
    const Resources *resources;
    const Resources *reserved, *volume; /* of a stateful task */
    SimTime ends;
    uint8_t phase;   /* TaskPhase */
    bool is_held_up; /* its launch waits for a silent agent */
    uint32_t timers;
};

/* Waiting jobs whose tasks fit or do not fit alike. */
struct Shelf {
    const Resources *demand;
    const JobSpec *spec; /* of any of them */
    JobId oldest;
    GQueue jobs;         /* oldest first */
    SimTime backoff;     /* the length of its last rest; 0 after a launch or a new job */
    SimTime rests_until; /* 0 unless it rests */
};

/* One framework's held offers of one agent and role. */
typedef struct OfferPool OfferPool;
struct OfferPool {
    OfferPool *next; /* of its agent */
    const Framework *framework;
    const RolePath *role;
    GList link;
    VEC(Offer *) offers;
    uint64_t round;
};

typedef struct {
    uint64_t waiting; /* tasks that need an offer in this role and no other */
    bool suppressed;  /* as the framework has asked */
    bool suppressed_at_master;
} Seat;

struct Framework {
    FrameworkId id;
    const FrameworkSpec *spec;
    FrameworkInfo info;
    Seat *seats;    /* one for each role */
    SimTime origin; /* what its spec's times count from */
    const Scheduler *scheduler;
    Child *child; /* while a child process decides for it */

    /* At the master */
    bool joined, registered, connected;
    bool left;           /* it has stopped; while it is still registered, its teardown waits for a connection */
    uint32_t connection; /* how many it has lost */
    uint64_t removed_by_call;
    SimTime disconnected_at, reconnects_at;
    Batch *filling;
    uint32_t grant_count;

    /* framework/workload.c */
    Random random;
    uint32_t next_listed;
    VEC(Stream *) streams;
    GQueue jobs, tasks;
    uint32_t live_tasks; /* those that are not TASK_GONE */

    /* framework/shelves.c */
    VEC(Shelf *) shelves; /* by their oldest job */
    Bounds least;         /* no task on those asks for less */
    VEC(Shelf *) resting; /* the others, which wait out their `retry_backoff` */
    GQueue line;          /* with `misfit: stop`, the waiting jobs in the order of their turns */
    uint64_t waiting, waiting_for_any_role;
    uint32_t waiting_jobs;
    VEC(Task *) claims; /* stateful tasks that need their reservation offered back */

    /* framework/scheduler.c */
    Replies replies;
    FIFO(Operation) operations; /* of replies that the master has yet to handle, in their order */
    bool thinking;

    /* framework/model.c */
    FIFO(Batch *) inbox;
    bool has_new_work;

    /* framework/pace.c */
    SimTime next_round, next_retry; /* 0 unless a timer is set */
    SimTime gathers_until;
    bool in_round, round_had_work;

    /* framework/revives.c */
    SimTime bucket_full_at, repeats_revive_at;

    /* framework/held.c */
    GQueue pool_order;
    Heap hold_ends; /* each is of as many offers of one batch as its tag says */
    SimTime hold_timer, release_period_end;
    uint32_t released;
    Random hold_random;

    /* framework/signals.c */
    bool wants_revive, revive_timer_is_set;
    SimTime next_revive;
};

typedef struct {
    const AgentInfo *info;
    const Resources *total;
    GQueue tasks;
    bool present, active, under_maintenance;
    SimTime returns_at;
    uint64_t removed_by_call, updated_by_call;

    /* master/silence.c */
    bool silent, drains_when_heard;
    uint32_t missed_pings;
    SimTime silent_until, pinged_since;
    SimTime next_ping; /* TIME_FOREVER while it answers them all, since those are not simulated */

    /* master/recovery.c */
    bool unregistered;
    SimTime registers_at; /* unless it is silent then */
} Agent;

/* A new master's wait for its agents. */
typedef struct {
    const Distribution *gap; /* between two that register */
    SimTime began;
    uint32_t unregistered, registered;
    uint32_t needed; /* allocation is paused until so many are registered; 0 if it is not paused */
} Recovery;

typedef struct {
    const RolePath *path;
    const Quota *quota;
    double weight;
} RoleSetting;

/* An offer, or a pool of them, that a framework is placing tasks on. */
typedef struct {
    Offer *offer; /* the first */
    OfferPool *pool;
    const Resources *left;
    Task *first, *last;
    uint32_t task_count;
    bool full;
} Slot;

typedef enum { TO_MASTER_REPLIES, TO_MASTER_SUPPRESS, TO_MASTER_REVIVE, TO_MASTER_INVERSE_ANSWER } MessageType;

typedef struct {
    MessageType type;
    Framework *framework;
    Replies replies;
    const RolePath *role; /* NULL: all */
    AgentId agent;
    uint32_t connection; /* of a suppress or revive: the framework's when it was sent */
} Message;

typedef enum {
    NOTICE_OFFERS,
    NOTICE_RESCIND,
    NOTICE_INVERSE_OFFER,
    NOTICE_CONVERTED, /* the task's reservation was made, or released */
    NOTICE_REFUSED,   /* what was asked for the task was not done */
    NOTICE_FINISHED,
    NOTICE_LOST,
} NoticeType;

typedef struct {
    NoticeType type;
    Framework *framework;
    union {
        Batch *batch;
        Offer *offer;
        Task *task;
        AgentId agent;
    };
} Notice;

/* The watch on a run in which a waiting task has room, but does not get it. */
typedef struct {
    GHashTable *seen; /* digests of the offers to frameworks that wait; NULL before the first watch */
    SimTime since, last_new, next_check;
    uint64_t offers; /* to anyone */
    bool only_repeats;
} Stall;

struct Cluster {
    const Trace *trace;
    ResourcePool *pool;
    EventLog *log;
    const Programs *programs; /* or NULL */
    SimTime now;

    /* agenda.c */
    Calendar agenda;
    FIFO(HeapEntry) in_transit; /* the entries of messages and notices, which all take the same time */
    HeapEntry mail;             /* that of DUE_ALLOCATOR_MAIL, while @actor_has_mail; else it is never due */
    uint64_t next_order;
    uint64_t work_due;     /* entries that may change what can launch */
    SimTime last_progress; /* the last of those, or the last launch */
    FIFO(Message) messages;
    FIFO(Notice) notices;

    /* master/ */
    Actor *actor; /* NULL while the master is down */
    bool actor_has_mail;
    uint64_t last_call, last_disruption; /* the last call that made an agent or framework unfit for offers */
    uint32_t failovers;
    SimTime master_returns_at;
    Recovery recovery;
    VEC(Agent) agents;
    VEC(Framework *) frameworks;
    VEC(RoleSetting) roles; /* by path id */
    GQueue batches;         /* oldest first */
    VEC(Framework *) granted;
    FIFO(SentInverseOffer) inverse_offers; /* whose answers have yet to arrive */

    /* framework/ */
    VEC(OfferPool *) pools; /* by agent: the first of its list */
    VEC(OfferPool *) spare_pools;
    Task *spare_tasks; /* chained */
    Arena *task_arena;
    VEC(Slot) slots;        /* those that got tasks, in the decision being made */
    bool room_left;         /* on one that got none */
    uint32_t launches_left; /* of its `tasks_per_decision` */
    uint64_t round;
    JobId next_job;
    GHashTable *job_counts; /* by report name */
    uint64_t finite_work;   /* tasks, and jobs and streams yet to come */
    uint64_t open_jobs;
    SimTime longest_pause; /* that a framework has asked for or taken */
    Stall stall;
    const char *trouble;
    bool child_failed;
};

static inline void batch_release(Cluster *cluster, Batch *batch)
{
    if (--batch->references == 0) {
        g_queue_unlink(&cluster->batches, &batch->link);
        g_free(batch);
    }
}

/* Whether its calls get through. */
static inline bool framework_is_online(const Cluster *cluster, const Framework *framework)
{
    return framework->connected && cluster->actor;
}

static inline Seat *framework_seat(const Framework *framework, const RolePath *role)
{
    uint32_t i = 0;

    while (framework->spec->roles.at[i] != role)
        i++;
    return &framework->seats[i];
}

/* Counts through all its shelves, resting or not. NULL past the last. */
static inline const Shelf *framework_shelf(const Framework *framework, uint32_t index)
{
    if (index < framework->shelves.count)
        return framework->shelves.at[index];
    index -= framework->shelves.count;
    return index < framework->resting.count ? framework->resting.at[index] : NULL;
}

static inline Event *log_offer(Cluster *cluster, EventType type, const Offer *offer, const Resources *resources)
{
    return event_log_place(cluster->log, type, offer->batch->framework->id, offer->role, offer->agent, resources);
}
