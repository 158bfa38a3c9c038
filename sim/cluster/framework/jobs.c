/* Jobs and their tasks, as their framework keeps them. */
#include "cluster/framework/framework.h"

enum { MOST_OPEN_JOBS = 5000000 };

static void job_release(Cluster *cluster, Job *job)
{
    if (--job->references > 0)
        return;
    list_remove(&job->framework->jobs, &job->link);
    cluster->open_jobs--;
    vec_free(job->restarts);
    g_free(job);
}

static void shelve(Job *job)
{
    job->references++;
    shelves_add(job->framework, job);
}

static void unshelve(Cluster *cluster, Job *job)
{
    shelves_remove(job->framework, job);
    job_release(cluster, job);
}

static const Resources *draw_demand(ResourcePool *pool, const DemandSpec *spec, Random *random)
{
    const Resources *demand = spec->fixed;

    for (uint32_t i = 0; i < spec->drawn.count; i++) {
        const DrawnAmount *drawn = &spec->drawn.at[i];
        Amount amount = distribution_draw(&drawn->amount, random) * drawn->unit;

        demand = resources_add(pool, demand, resources_of_scalar(pool, drawn->kind, amount));
    }
    /* Any number of tasks that ask for nothing would fit into one offer. */
    return demand != NO_RESOURCES ? demand : resources_of_scalar(pool, spec->drawn.at->kind, spec->drawn.at->unit);
}

/* Keyed by the task, so that it is the same whenever and however often the task starts. */
SimTime job_task_duration(const Job *job, uint32_t index)
{
    Random random = random_branch(job->random, index);

    return distribution_draw(&job->spec->duration, &random);
}

static JobInfo describe(const Cluster *cluster, const Job *job)
{
    const JobSpec *spec = job->spec;
    const Framework *framework = job->framework;
    SimTime stop = framework->spec->stop == STOP_WHEN_DONE ? TIME_FOREVER : framework->spec->stop;
    SimTime time_left = MIN(cluster->trace->duration, TIME_LIMIT) - cluster->now;
    uint32_t draws = spec->duration.law ? job->task_count : 1;
    __int128_t sum = 0;
    JobInfo info = {.name = spec->name,
                    .constraints = spec->constraints,
                    .is_backlog = job->backlog != NULL,
                    .opens_backlog = job->backlog && job->backlog->count == 1,
                    .is_stateful = spec->reserve && !framework->child,
                    .until = time_add(framework->origin, job->backlog ? MIN(stop, spec->arrivals->until) : stop)};

    for (uint32_t i = 0; i < draws; i++) {
        SimTime duration = job_task_duration(job, i);

        info.longest = MAX(info.longest, duration);
        sum += MIN(duration, time_left);
    }
    info.mean = (SimTime)(sum / MAX(draws, 1));
    return info;
}

static void log_job(Cluster *cluster, Job *job)
{
    const char *name = job->framework->info.report_name;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(cluster->job_counts, name)) + 1;
    const Resources *demand = job_whole_demand(cluster->pool, job);
    JobInfo info = describe(cluster, job);
    Event *event = event_log_job(cluster->log, job->framework->id, job->spec->role, demand, &info);

    g_hash_table_insert(cluster->job_counts, (char *)name, GSIZE_TO_POINTER(number));
    event->job = job->id;
    event->count = job->task_count;
    event->number = job->number = (uint32_t)number;
}

/* A backlog's first job has all its tasks, and each later one makes up for one that has left. */
void job_submit(Cluster *cluster, Framework *framework, const JobSpec *spec, Random random, Stream *backlog)
{
    Random draws = random_branch(random, UINT64_MAX);
    uint32_t tasks = backlog && backlog->count > 1 ? 1 : (uint32_t)distribution_draw(&spec->tasks, &draws);

    if (tasks == 0)
        return;
    if (++cluster->open_jobs > MOST_OPEN_JOBS || cluster->next_job == NO_ID - 1)
        cluster->trouble = "jobs piled up past the limit of 5,000,000 unfinished ones; lower the load";

    Job *job = g_new(Job, 1);
    *job = (Job){.framework = framework,
                 .spec = spec,
                 .backlog = backlog,
                 .demand = draw_demand(cluster->pool, spec->demand, &draws),
                 .random = random,
                 .id = cluster->next_job++,
                 .task_count = tasks,
                 .references = spec->give_up != TIME_FOREVER};
    list_append(&framework->jobs, &job->link, job);
    shelve(job);
    count_waiting(framework, spec->role, tasks);
    cluster->finite_work += job_is_finite(spec) ? tasks : 0;
    log_job(cluster, job);
    agenda_add(cluster, time_add(cluster->now, spec->give_up), DUE_GIVE_UP, job);
    for (uint32_t i = 0; spec->placed && i < tasks; i++) {
        Task *task = job_take_task(cluster, job);

        task->agent = spec->placed->agent;
        task->role = spec->placed->role;
        task->resources = spec->placed->resources[i];
        if (spec->reserve && !framework->child)
            stateful_settle(cluster, task);
    }
    framework->scheduler->note_job(cluster, job, JOB_SUBMITTED);
}

/* Restarts first, as they are older. */
Task *job_take_task(Cluster *cluster, Job *job)
{
    Task *task = cluster->spare_tasks ? cluster->spare_tasks : arena_array(cluster->task_arena, Task, 1);
    bool is_fresh = job->restarts.count == 0;

    cluster->spare_tasks = task->next;
    *task = (Task){.job = job, .phase = TASK_LAUNCHING};
    task->index = is_fresh ? job->next_task++ : job->restarts.at[--job->restarts.count];
    job->references++;
    list_append(&job->framework->tasks, &task->link, task);
    job->framework->live_tasks++;
    count_waiting(job->framework, job->spec->role, -1);
    if (is_fresh && job->backlog)
        workload_refill_backlog(cluster, job->backlog);
    if (job_waiting_tasks(job) == 0)
        unshelve(cluster, job);
    return task;
}

void task_forget(Cluster *cluster, Task *task)
{
    Framework *framework = task->job->framework;

    if (task->phase != TASK_GONE)
        framework->live_tasks--;
    task->phase = TASK_GONE;
    if (task->timers > 0)
        return;
    list_remove(&framework->tasks, &task->link);
    job_release(cluster, task->job);
    *task = (Task){.next = cluster->spare_tasks};
    cluster->spare_tasks = task;
}

void task_log_abandoned(Cluster *cluster, const Job *job, uint32_t index)
{
    Event *event = event_log_framework(cluster->log, EVENT_ABANDON, job->framework->id, NULL);

    event->job = job->id;
    event->task = index;
    event->reason = (uint8_t)job->abandoned;
    cluster->finite_work -= job_is_finite(job->spec);
}

/* For a task that was lost, or whose launch failed, and that has no reservation. */
void task_wait_again(Cluster *cluster, Task *task)
{
    Job *job = task->job;

    if (job->abandoned) {
        task_log_abandoned(cluster, job, task->index);
    } else {
        if (job_waiting_tasks(job) == 0)
            shelve(job);
        *vec_add(job->restarts) = task->index;
        count_waiting(job->framework, job->spec->role, 1);
        job->framework->scheduler->note_job(cluster, job, JOB_RESTARTED);
    }
    task_forget(cluster, task);
}

/* Its waiting tasks end now, and any other as soon as it would wait again. */
void job_abandon(Cluster *cluster, Job *job, Reason reason)
{
    uint32_t waiting = job_waiting_tasks(job);

    job->abandoned = reason;
    job->references++;
    VEC_EACH (index, job->restarts)
        task_log_abandoned(cluster, job, *index);
    for (job->restarts.count = 0; job->next_task < job->task_count; job->next_task++)
        task_log_abandoned(cluster, job, job->next_task);
    count_waiting(job->framework, job->spec->role, -(int64_t)waiting);
    if (waiting > 0) {
        unshelve(cluster, job);
        job->framework->scheduler->note_job(cluster, job, JOB_ABANDONED);
    }
    if (job->spec->reserve)
        stateful_abandon(cluster, job);
    job_release(cluster, job);
}

void job_give_up(Cluster *cluster, Job *job)
{
    Framework *framework = job->framework;

    if (!job->abandoned)
        job_abandon(cluster, job, REASON_GAVE_UP);
    job_release(cluster, job);
    scheduler_continue(cluster, framework);
}
