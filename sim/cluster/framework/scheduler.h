/* What makes a framework's decisions: the built-in model (model.c) or a child process (child/). The framework keeps
 * the jobs and tasks, and its clock: a scheduler hears at once, but neither decides nor speaks while it thinks. */
#pragma once

#include "cluster/agenda.h"

typedef enum { JOB_SUBMITTED, JOB_RESTARTED, JOB_ABANDONED } JobChange;

struct Scheduler {
    /* Just before the framework subscribes. It may mark seats as suppressed. */
    void (*start)(Framework *framework);

    /* The job's waiting tasks have changed, and not by a launch. */
    void (*note_job)(Cluster *cluster, Job *job, JobChange change);

    /* It takes over the notice's reference to a batch. A task is settled afterwards, and not by the scheduler. */
    void (*hear)(Cluster *cluster, const Notice *notice);

    /* Makes one decision, into the framework's replies. False if there was none to make. */
    bool (*decide)(Cluster *cluster, Framework *framework);

    /* Sends the master what has been decided. */
    void (*speak)(Cluster *cluster, Framework *framework);
};

void scheduler_receive(Cluster *cluster, const Notice *notice);
void scheduler_end_thought(Cluster *cluster, Framework *framework);

/* Does whatever there is to do, until it has to think. */
void scheduler_continue(Cluster *cluster, Framework *framework);

/* Whether the framework does anything when it hears that @task has finished. */
static inline bool scheduler_minds_finish(const Task *task)
{
    const Framework *framework = task->job->framework;

    return task->reserved || framework->child || framework->spec->revive_on_finish ||
           framework->spec->stop == STOP_WHEN_DONE;
}

/* For schedulers to call. A decline has the filter that the framework's keys give. */
void scheduler_decline(const Cluster *cluster, Framework *framework, Offer *first, uint32_t count);
void scheduler_decline_untried(Framework *framework, Offer *first, uint32_t count);
void scheduler_think(Cluster *cluster, Framework *framework, SimTime length);
void scheduler_send_replies(Cluster *cluster, Framework *framework);

/* Lets go of a rescinded offer, and of its notice's reference. */
void scheduler_drop_offer(Cluster *cluster, Framework *framework, Offer *offer);
