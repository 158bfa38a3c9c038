#include "cluster/framework/stateful.h"

#include "cluster/framework/jobs.h"
#include "resources/demand.h"

static void set_phase(StatefulTask *task, StatefulPhase phase)
{
    framework_count_waiting(task->job->framework, task->request.task.role,
                            stateful_needs_offers(phase) - stateful_needs_offers(task->phase));
    task->phase = phase;
}

/* Works out the reservation and the volume that @info makes of its resources. */
static StatefulTask *claim(Job *job, const TaskInfo *info)
{
    ResourcePool *pool = job->framework->run->pool;
    StatefulTask *task = &job->stateful[info->id.index];
    TaskRequest *request = &task->request;
    const Resources *taken = info->resources;
    g_autofree char *principal = claim_dup_principal(job->id, info->id.index);

    g_assert(task->phase == STATEFUL_NONE);
    *task = (StatefulTask){.job = job, .request = {.action = TASK_RESERVE, .task = *info}};
    request->task.resources = request->reserved = resources_reserved_for(pool, taken, info->role, principal);
    if (job->spec->volume) {
        const Resources *plain = resources_deduct(pool, taken, demand_take(pool, job->demand, taken));
        const Resources *disk = resources_reserved_for(pool, plain, info->role, principal);

        request->volume = resources_as_volume(pool, disk, principal + strlen(CLAIM_PRINCIPAL_PREFIX));
        request->task.resources = conversion_apply(pool, (Conversion){disk, request->volume}, request->reserved);
    }
    return task;
}

const TaskRequest *stateful_reserve(Job *job, const TaskInfo *task)
{
    StatefulTask *claimed = claim(job, task);

    set_phase(claimed, STATEFUL_RESERVING);
    return &claimed->request;
}

const TaskInfo *stateful_place(Job *job, const TaskInfo *task)
{
    StatefulTask *claimed = claim(job, task);

    set_phase(claimed, STATEFUL_LAUNCHED);
    network_hand_message(&job->framework->run->network,
                         &(Message){MESSAGE_RESERVATION, job->framework->id,
                                    .reservation = {&claimed->request, task->id.index + 1 == job->task_count}});
    return &claimed->request.task;
}

const TaskRequest *stateful_use_claim(Framework *framework, uint32_t index)
{
    StatefulTask *task = framework->claims.at[index];
    bool releases = task->phase == STATEFUL_SPENT;

    vec_remove(framework->claims, index);
    set_phase(task, releases ? STATEFUL_RELEASING : STATEFUL_LAUNCHED);
    task->request.action = releases ? TASK_RELEASE : TASK_LAUNCH;
    return &task->request;
}

/* The task needs its reservation offered back: to launch, or, if it is @over, to release it. */
static void await_offer(StatefulTask *task, bool over)
{
    Job *job = task->job;

    if (!over && job->abandoned)
        job_log_abandoned(job, task->request.task.id.index);
    set_phase(task, over || job->abandoned ? STATEFUL_SPENT : STATEFUL_RESERVED);
    *vec_add(job->framework->claims) = task;
}

void stateful_hear(StatefulTask *task, NoticeType notice)
{
    const Scheduler *scheduler = &task->job->framework->scheduler;

    if (task->phase == STATEFUL_RESERVING && notice == NOTICE_REFUSED) {
        set_phase(task, STATEFUL_NONE);
        job_restart_task(task->job, task->request.task.id.index);
    } else if (notice == NOTICE_CLOSED || (task->phase == STATEFUL_RELEASING && notice == NOTICE_CONVERTED)) {
        set_phase(task, STATEFUL_NONE);
        job_end_task(task->job);
    } else {
        if (notice != NOTICE_CONVERTED)
            scheduler->class->note_work(scheduler->self);
        await_offer(task, task->phase == STATEFUL_RELEASING || notice == NOTICE_FINISHED);
    }
}

void stateful_abandon(Job *job)
{
    VEC_EACH (task, job->framework->claims)
        if ((*task)->job == job && (*task)->phase == STATEFUL_RESERVED) {
            job_log_abandoned(job, (*task)->request.task.id.index);
            set_phase(*task, STATEFUL_SPENT);
        }
}
