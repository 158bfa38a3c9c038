#include "cluster/framework/stateful.h"

#include "cluster/framework/extras.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/queues.h"
#include "resources/demand.h"

/* Works out the reservation that @info makes of its resources, and the volume that it makes of the part @plain. */
static void claim_with(StatefulTask *task, Job *job, const TaskInfo *info, const Resources *plain)
{
    ResourcePool *pool = job->framework->run->pool;
    TaskRequest *request = &task->request;
    g_autofree char *principal = claim_dup_principal(job->id, info->id.index);

    g_assert(task->phase == STATEFUL_NONE);
    *task = (StatefulTask){.job = job, .request = {.action = TASK_RESERVE, .task = *info}};
    request->task.resources = request->reserved = resources_reserved_for(pool, info->resources, info->role, principal);
    if (plain) {
        const Resources *disk = resources_reserved_for(pool, plain, info->role, principal);

        request->volume = resources_as_volume(pool, disk, principal + strlen(CLAIM_PRINCIPAL_PREFIX));
        request->task.resources = conversion_apply(pool, (Conversion){disk, request->volume}, request->reserved);
    }
}

static StatefulTask *claim(Job *job, const TaskInfo *info)
{
    ResourcePool *pool = job->framework->run->pool;
    StatefulTask *task = &job->stateful[info->id.index];
    const Resources *taken = info->resources;

    claim_with(task, job, info,
               job->spec->volume ? resources_deduct(pool, taken, demand_take(pool, job->demand, taken)) : NULL);
    return task;
}

const TaskRequest *stateful_reserve(Job *job, const TaskInfo *task)
{
    StatefulTask *claimed = claim(job, task);

    stateful_set_phase(claimed, STATEFUL_RESERVING);
    return &claimed->request;
}

const TaskInfo *stateful_place(Job *job, const TaskInfo *task)
{
    StatefulTask *claimed = claim(job, task);

    stateful_set_phase(claimed, STATEFUL_LAUNCHED);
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
    stateful_set_phase(task, releases ? STATEFUL_RELEASING : STATEFUL_LAUNCHED);
    task->request.action = releases ? TASK_RELEASE : TASK_LAUNCH;
    return &task->request;
}

/* The task needs its reservation offered back: to launch, or, if it is @over, to release it. */
static void await_offer(StatefulTask *task, bool over)
{
    Job *job = task->job;
    Reason abandoned = task->dropped ? task->dropped : job->abandoned;

    if (!over && abandoned)
        job_log_abandoned(job, task->request.task.id.index, abandoned);
    stateful_set_phase(task, over || abandoned ? STATEFUL_SPENT : STATEFUL_RESERVED);
    *vec_add(job->framework->claims) = task;
}

static void lose_claim(StatefulTask *task)
{
    stateful_set_phase(task, STATEFUL_NONE);
    if (task->job->stateful)
        extras_remove_peer(task->job, task->request.task.agent);
}

void stateful_hear(StatefulTask *task, NoticeType notice)
{
    const Scheduler *scheduler = &task->job->framework->scheduler;

    if (task->phase == STATEFUL_RESERVING && notice == NOTICE_REFUSED) {
        lose_claim(task);
        if (task->dropped) {
            job_log_abandoned(task->job, task->request.task.id.index, task->dropped);
            job_end_task(task->job);
        } else {
            job_restart_task(task->job, task->request.task.id.index);
        }
    } else if (notice == NOTICE_CLOSED || (task->phase == STATEFUL_RELEASING && notice == NOTICE_CONVERTED)) {
        lose_claim(task);
        job_end_task(task->job);
    } else {
        if (notice != NOTICE_CONVERTED)
            scheduler->class->note_work(scheduler->self);
        await_offer(task, task->phase == STATEFUL_RELEASING || notice == NOTICE_FINISHED);
    }
}

void stateful_drop(StatefulTask *task, Reason reason)
{
    task->dropped = reason;
    if (task->phase != STATEFUL_RESERVED)
        return;
    job_log_abandoned(task->job, task->request.task.id.index, reason);
    stateful_set_phase(task, STATEFUL_SPENT);
}

void stateful_abandon(Job *job)
{
    VEC_EACH (task, job->framework->claims)
        if ((*task)->job == job)
            stateful_drop(*task, job->abandoned);
}

const TaskRequest *stateful_share_volume(Job *job, AgentId agent, const RolePath *role, const Resources *disk)
{
    StatefulTask *volume = job->extras->volume;

    claim_with(volume, job, &(TaskInfo){.id = {job->id, 0, job->slot}, .agent = agent, .role = role, .resources = disk},
               disk);
    stateful_set_phase(volume, STATEFUL_RESERVING);
    job->tasks_out++;
    job->framework->tasks_out++;
    queues_reshape(job);
    return &volume->request;
}

/* Its request comes before those of the job's tasks, and so does the answer. No task is out while it is released. */
bool stateful_is_of_shared_volume(const Job *job, const Notice *notice)
{
    StatefulPhase phase = job_get_shared_volume(job) ? job->extras->volume->phase : STATEFUL_NONE;

    return phase == STATEFUL_RELEASING ||
           (phase == STATEFUL_RESERVING && (notice->type == NOTICE_CONVERTED || notice->type == NOTICE_REFUSED));
}

bool stateful_hear_of_shared_volume(Job *job, const Notice *notice)
{
    StatefulTask *volume = job->extras->volume;

    if (!stateful_is_of_shared_volume(job, notice))
        return false;
    if (volume->phase == STATEFUL_RELEASING) {
        stateful_hear(volume, notice->type);
        return true;
    }
    if (notice->type == NOTICE_REFUSED) {
        lose_claim(volume);
        job_end_task(job);
        return true;
    }
    stateful_set_phase(volume, STATEFUL_LAUNCHED);
    job->framework->volumes_in_use++;
    if (!job->queue && job->tasks_out == 1)
        extras_give_up_shared_volume(job);
    return true;
}
