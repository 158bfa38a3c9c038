/* What makes a framework's decisions: the built-in model (model/) or a program (external/). It is given its own
 * Framework, reads the waiting jobs there, and acts through jobs.h and outbox.h. The framework keeps the jobs and the
 * clock; the scheduler keeps the offers. It hears at once, but neither decides nor speaks while it thinks. */
#pragma once

#include "cluster/agenda.h"
#include "cluster/messages.h"

typedef struct Job Job;

typedef enum { JOB_SUBMITTED, JOB_RESTARTED, JOB_ABANDONED } JobChange;

/* All are required. */
typedef struct {
    /* Just before the framework subscribes. It may set roles as suppressed. */
    void (*start)(void *self);

    /* The job's waiting tasks have changed, and not by a launch. @job is valid while one of them waits. */
    void (*note_job)(void *self, Job *job, JobChange change);

    /* There is work that is worth a new look at offers. A backlog's refill is not. */
    void (*note_work)(void *self);

    /* Any but NOTICE_CLOSED. It takes a notice's offers. The framework then sees to a task or an inverse offer. */
    void (*hear)(void *self, const Notice *notice);

    /* A timer FOR_SCHEDULER is due, perhaps one that an earlier scheduler set. Returns whether it wants a turn. */
    bool (*wake)(void *self, Due due);

    /* Makes one decision, into the outbox. False if there was none to make. */
    bool (*decide)(void *self);

    /* Sends the master what has been decided. */
    void (*speak)(void *self);

    /* Before a collection: marks the resource sets that it holds. */
    void (*mark)(void *self);
    void (*free)(void *self);
} SchedulerClass;

typedef struct {
    const SchedulerClass *class;
    void *self;
    unsigned habits;      /* for FrameworkInfo */
    bool minds_finishes;  /* it must hear of each task that finishes */
    bool reserves_itself; /* so none of its jobs is stateful, and it may make room at any time */
} Scheduler;
