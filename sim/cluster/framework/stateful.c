/* Tasks that reserve their resources and make a volume, launch when those are offered back, restart only there, and
 * release them at the end. Each reserves under a principal of its own, as real schedulers use labels. */
#include "cluster/framework/framework.h"

#include "cluster/master/master.h"
#include "rules/access.h"

const Resources *stateful_fit(Cluster *cluster, const Shelf *shelf, const Slot *slot)
{
    return rule_take_to_reserve(cluster->pool, shelf->demand, shelf->spec->volume, slot->left, slot->offer->role);
}

/* A stateful task needs offers in its role except while it launches, runs or releases. */
static void set_phase(Task *task, TaskPhase phase)
{
    Framework *framework = task->job->framework;
    bool needed = task->phase == TASK_RESERVING || task->phase == TASK_RESERVED || task->phase == TASK_SPENT;
    bool needs = phase == TASK_RESERVING || phase == TASK_RESERVED || phase == TASK_SPENT;

    count_waiting(framework, task->role, (int)needs - (int)needed);
    task->phase = phase;
}

/* Works out the reservation and the volume that @task makes of @taken. */
static void claim(Cluster *cluster, Task *task, const Resources *taken)
{
    ResourcePool *pool = cluster->pool;
    const Job *job = task->job;
    g_autofree char *principal = claim_dup_principal(job->id, task->index);

    task->resources = task->reserved = resources_reserved_for(pool, taken, task->role, principal);
    if (job->spec->volume) {
        const Resources *plain = resources_subtract(pool, taken, demand_take(pool, job->demand, taken));
        const Resources *disk = resources_reserved_for(pool, plain, task->role, principal);

        task->volume = resources_as_volume(pool, disk, principal + strlen(CLAIM_PRINCIPAL_PREFIX));
        task->resources = conversion_apply(pool, (Conversion){disk, task->volume}, task->reserved);
    }
}

void stateful_prepare(Cluster *cluster, Task *task, const Resources *taken)
{
    claim(cluster, task, taken);
    set_phase(task, TASK_RESERVING);
}

static void convert_with_no_offer(Cluster *cluster, AgentId id, ConversionType type, const Resources *named)
{
    Agent *agent = &cluster->agents.at[id];

    agent->total = conversion_apply(cluster->pool, conversion_of(cluster->pool, type, named), agent->total);
    event_log_agent(cluster->log, EVENT_CONVERT, id, named)->conversion = (uint8_t)type;
}

/* The principal holds the job's id, which is not known when the agent joins. So the allocator gets a new total. */
void stateful_settle(Cluster *cluster, Task *task)
{
    Agent *agent = &cluster->agents.at[task->agent];

    claim(cluster, task, task->resources);
    convert_with_no_offer(cluster, task->agent, CONVERT_RESERVE, task->reserved);
    if (task->volume)
        convert_with_no_offer(cluster, task->agent, CONVERT_CREATE_VOLUME, task->volume);
    if (task->index + 1 < task->job->task_count)
        return;

    Call call = call_at_place(CALL_UPDATE_AGENT, NO_ID, NULL, task->agent, agent->total);
    call.agent_info = agent->info;
    master_post(cluster, call);
}

void stateful_use_claims(Cluster *cluster, Framework *framework, Slot *slot, uint32_t most)
{
    for (uint32_t i = 0; i < framework->claims.count && slot->task_count < most;) {
        Task *task = framework->claims.at[i];

        if (task->agent != slot->offer->agent || task->role != slot->offer->role ||
            !resources_contain(slot->left, task->resources) ||
            (task->phase != TASK_SPENT && framework_avoids(cluster, framework, task->agent))) {
            i++;
            continue;
        }
        vec_remove(framework->claims, i);
        set_phase(task, task->phase == TASK_SPENT ? TASK_RELEASING : TASK_LAUNCHING);
        slot_add(cluster, slot, task, task->resources);
    }
}

/* The task needs its reservation offered back: to launch, or, if it is @over, to release it. */
static void await_offer(Cluster *cluster, Task *task, bool over)
{
    Framework *framework = task->job->framework;

    if (!over && task->job->abandoned)
        task_log_abandoned(cluster, task->job, task->index);
    set_phase(task, over || task->job->abandoned ? TASK_SPENT : TASK_RESERVED);
    *vec_add(framework->claims) = task;
}

void stateful_hear(Cluster *cluster, Task *task, NoticeType notice)
{
    if (task->phase == TASK_RESERVING && notice == NOTICE_REFUSED) {
        set_phase(task, TASK_STOPPED);
        task_wait_again(cluster, task);
    } else if (task->phase == TASK_RELEASING && notice == NOTICE_CONVERTED) {
        task_forget(cluster, task);
    } else {
        if (notice != NOTICE_CONVERTED)
            model_note_new_work(task->job->framework);
        await_offer(cluster, task, task->phase == TASK_RELEASING || notice == NOTICE_FINISHED);
    }
}

void stateful_abandon(Cluster *cluster, Job *job)
{
    VEC_EACH (task, job->framework->claims)
        if ((*task)->job == job && (*task)->phase == TASK_RESERVED) {
            task_log_abandoned(cluster, job, (*task)->index);
            set_phase(*task, TASK_SPENT);
        }
}
