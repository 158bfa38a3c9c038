#include "cluster/framework/jobs.h"

#include "cluster/framework/queues.h"

enum { MOST_OPEN_JOBS = 5000000 };

void job_clear(Job *job)
{
    vec_free(job->restarts);
    g_free(job->stateful);
}

static void close_if_over(Job *job)
{
    if (job->tasks_out > 0 || job->queue || job->awaits_give_up)
        return;
    g_queue_unlink(&job->framework->jobs, &job->link);
    job_clear(job);
    slab_remove(&job->framework->job_table->slab, job->slot);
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
static SimTime draw_duration(const Job *job, uint32_t index)
{
    Random random = random_branch(job->random, index);

    return distribution_draw(&job->spec->duration, &random);
}

static JobInfo describe(const Job *job)
{
    const JobSpec *spec = job->spec;
    const Framework *framework = job->framework;
    SimTime stop = framework->spec->stop == STOP_WHEN_DONE ? TIME_FOREVER : framework->spec->stop;
    SimTime time_left = MIN(framework->run->trace->duration, TIME_LIMIT) - framework_now(framework);
    uint32_t draws = spec->duration.law ? job->task_count : 1;
    __int128_t sum = 0;
    JobInfo info = {.name = spec->name,
                    .constraints = spec->constraints,
                    .is_backlog = job->backlog != NULL,
                    .opens_backlog = job->backlog && job->backlog->count == 1,
                    .is_stateful = job->stateful != NULL,
                    .until = time_add(framework->origin, job->backlog ? MIN(stop, spec->arrivals->until) : stop)};

    for (uint32_t i = 0; i < draws; i++) {
        SimTime duration = draw_duration(job, i);

        info.longest = MAX(info.longest, duration);
        sum += MIN(duration, time_left);
    }
    info.mean = (SimTime)(sum / MAX(draws, 1));
    return info;
}

static void log_job(Job *job)
{
    const Framework *framework = job->framework;
    GHashTable *counts = framework->job_table->counts;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, framework->info.report_name)) + 1;
    const Resources *demand = job_whole_demand(job);
    JobInfo info = describe(job);
    Event *event = event_log_job(framework->run->log, framework->id, job->spec->role, demand, &info);

    g_hash_table_insert(counts, (char *)framework->info.report_name, GSIZE_TO_POINTER(number));
    event->job = job->id;
    event->count = job->task_count;
    event->number = job->number = (uint32_t)number;
}

/* A backlog's first job has all its tasks, and each later one makes up for one that has left. */
Job *job_open(Framework *framework, const JobSpec *spec, Random random, Stream *backlog)
{
    RunContext *run = framework->run;
    JobTable *table = framework->job_table;
    Random draws = random_branch(random, UINT64_MAX);
    uint32_t tasks = backlog && backlog->count > 1 ? 1 : (uint32_t)distribution_draw(&spec->tasks, &draws);

    if (tasks == 0)
        return NULL;
    if (slab_in_use(&table->slab) >= MOST_OPEN_JOBS || table->next_id == NO_ID - 1)
        run->progress.trouble = "jobs piled up past the limit of 5,000,000 unfinished ones; lower the load";

    uint32_t slot = slab_add(&table->slab);
    Job *job = slab_at(&table->slab, slot);
    *job = (Job){.framework = framework,
                 .spec = spec,
                 .id = table->next_id++,
                 .slot = slot,
                 .task_count = tasks,
                 .awaits_give_up = spec->give_up != TIME_FOREVER,
                 .backlog = backlog,
                 .demand = draw_demand(run->pool, spec->demand, &draws),
                 .random = random};
    if (spec->reserve && !framework->scheduler.reserves_itself)
        job->stateful = g_new0(StatefulTask, tasks);
    list_append(&framework->jobs, &job->link, job);
    queues_add(job);
    framework_count_waiting(framework, spec->role, tasks);
    context_count_work(run, job_is_finite(spec) ? tasks : 0);
    log_job(job);
    agenda_add(&run->agenda, time_add(run->agenda.now, spec->give_up), DUE_GIVE_UP, job);
    return job;
}

void job_submit_next(Stream *stream)
{
    Job *job = job_open(stream->framework, stream->job_spec, random_branch(stream->base, stream->count++),
                        stream->job_spec->backlog ? stream : NULL);

    if (job)
        job_announce(job, JOB_SUBMITTED);
}

/* Restarts first, as they are older. */
TaskInfo job_take_task(Job *job, AgentId agent, const RolePath *role, const Resources *resources)
{
    Framework *framework = job->framework;
    bool is_fresh = job->restarts.count == 0;

    g_assert(job->queue);

    uint32_t index = is_fresh ? job->next_task++ : job->restarts.at[--job->restarts.count];
    job->tasks_out++;
    job->queue->backoff = 0;
    framework->tasks_out++;
    framework_count_waiting(framework, job->spec->role, -1);
    if (is_fresh && job->backlog && job->backlog->open)
        job_submit_next(job->backlog);
    if (job_waiting_tasks(job) == 0)
        queues_remove(job);
    return (TaskInfo){.id = {job->id, index, job->slot},
                      .agent = agent,
                      .role = role,
                      .resources = resources,
                      .duration = draw_duration(job, index),
                      .rank = framework->tasks_taken++,
                      .is_finite = job_is_finite(job->spec),
                      .wants_finish = job->stateful || framework->scheduler.minds_finishes ||
                                      framework->spec->stop == STOP_WHEN_DONE};
}

void job_log_abandoned(const Job *job, uint32_t index)
{
    RunContext *run = job->framework->run;
    Event *event = event_log_framework(run->log, EVENT_ABANDON, job->framework->id, NULL);

    event->job = job->id;
    event->task = index;
    event->reason = (uint8_t)job->abandoned;
    context_count_work(run, -job_is_finite(job->spec));
}

void job_end_task(Job *job)
{
    g_assert(job->tasks_out > 0);
    job->tasks_out--;
    job->framework->tasks_out--;
    close_if_over(job);
}

void job_restart_task(Job *job, uint32_t index)
{
    if (job->abandoned) {
        job_log_abandoned(job, index);
    } else {
        if (!job->queue)
            queues_add(job);
        *vec_add(job->restarts) = index;
        framework_count_waiting(job->framework, job->spec->role, 1);
        job_announce(job, JOB_RESTARTED);
    }
    job_end_task(job);
}

void job_abandon(Job *job, Reason reason)
{
    uint32_t waiting = job_waiting_tasks(job);

    job->abandoned = reason;
    VEC_EACH (index, job->restarts)
        job_log_abandoned(job, *index);
    for (job->restarts.count = 0; job->next_task < job->task_count; job->next_task++)
        job_log_abandoned(job, job->next_task);
    framework_count_waiting(job->framework, job->spec->role, -(int64_t)waiting);
    if (waiting > 0) {
        queues_remove(job);
        job_announce(job, JOB_ABANDONED);
    }
    close_if_over(job);
}

void job_pass_give_up(Job *job)
{
    job->awaits_give_up = false;
    close_if_over(job);
}
