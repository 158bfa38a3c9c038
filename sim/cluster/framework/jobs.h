/* Jobs, and their tasks as they go out and come back. */
#pragma once

#include "cluster/framework/records.h"

/* NULL if it draws no tasks, or would pass a limit. The caller then tells the scheduler, with job_announce(). */
Job *job_open(Framework *framework, const JobOrder *order);

static inline void job_announce(Job *job, JobChange change)
{
    job->framework->scheduler.class->note_job(job->framework->scheduler.self, job, change);
}

/* Opens and announces the stages and jobs that await no others any more. */
void job_open_sequels(Framework *framework);

/* Opens and announces the stream's next job. */
void job_submit_next(Stream *stream);

/* The job of a task that is out. */
static inline Job *job_of_task(const Framework *framework, TaskId task)
{
    Job *job = slab_at(&framework->job_table->slab, task.job_slot);

    g_assert(job->id == task.job && job->tasks_out > 0);
    return job;
}

/* What one task asks for, with the disk for its volume. */
static inline const Resources *job_whole_demand(const Job *job)
{
    return job->spec->volume ? resources_add(job->framework->run->pool, job->demand, job->spec->volume) : job->demand;
}

/* Takes out a waiting task, to run as the arguments say: one whose input is on @agent, if there is one. A backlog then
 * submits another job. */
TaskInfo job_take_task(Job *job, AgentId agent, const RolePath *role, const Resources *resources);

/* The same for the waiting task @index of a job with input. */
TaskInfo job_take_named_task(Job *job, uint32_t index, AgentId agent, const RolePath *role, const Resources *resources);

/* Logs that a task will never run. */
void job_log_abandoned(const Job *job, uint32_t index, Reason reason);

/* Any of the rest may be the end of @job. */

/* A task that was out is over. */
void job_end_task(Job *job);

/* A task that was out, and that has no reservation, was lost or did not launch. */
void job_restart_task(Job *job, uint32_t index);

/* The waiting task that would be taken next is over. The job goes on. */
void job_drop_task(Job *job, Reason reason);

/* Its waiting tasks end now, and any other as soon as it would wait again. */
void job_abandon(Job *job, Reason reason);
void job_pass_give_up(Job *job);

/* At the end of the run. */
void job_clear(Job *job);
