#include "cluster/framework/jobs.h"

#include "cluster/framework/blocks.h"
#include "cluster/framework/extras.h"
#include "cluster/framework/queues.h"
#include "cluster/framework/sequels.h"
#include "cluster/framework/service_book.h"

enum { MOST_OPEN_JOBS = 5000000, MOST_OPEN_TASKS = 100000000 };

void job_clear(Job *job)
{
    vec_free(job->restarts);
    g_free(job->stateful);
    g_clear_pointer(&job->extras, extras_free);
}

void job_open_sequels(Framework *framework)
{
    JobOrder order;

    if (framework->opens_sequels)
        return;
    for (framework->opens_sequels = true; sequels_take_ready(framework, &order);) {
        Job *job = job_open(framework, &order);

        if (!job)
            continue;
        job_announce(job, JOB_SUBMITTED);
        if (order.doom)
            job_abandon(job, order.doom);
        else
            framework->scheduler.class->note_work(framework->scheduler.self);
    }
    framework->opens_sequels = false;
}

static void begin_sequels(Framework *framework, const JobOrder *ended, Reason failure)
{
    sequels_begin(framework, ended, failure);
    job_open_sequels(framework);
}

/* For a job with no task waiting. Nothing follows one whose framework has stopped. */
static void end_if_idle(Job *job)
{
    JobExtras *extras = job->extras;
    Framework *framework = job->framework;

    if (job->tasks_out > (job_get_shared_volume(job) != NULL))
        return;
    if (extras->volume)
        extras_give_up_shared_volume(job);
    if (extras->has_ended || !job_spec_has_sequel(job->spec))
        return;
    extras->has_ended = true;
    if (job->abandoned != REASON_FRAMEWORK_LEFT)
        begin_sequels(framework,
                      &(JobOrder){job->spec, job->random, .held_back = framework_now(framework) - extras->submitted,
                                  .number = job->number},
                      extras->failure);
    context_count_work(framework->run, -1);
}

static void close_if_over(Job *job)
{
    if (G_UNLIKELY(job->extras) && !job->queue)
        end_if_idle(job);
    if (job->tasks_out > 0 || job->queue || job->awaits_give_up)
        return;
    if (job->service && job->framework->services)
        services_note_closed(job);
    g_queue_unlink(&job->framework->jobs, &job->link);
    job->framework->job_table->task_count -= job->task_count;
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

static SimTime draw_duration(const Job *job, uint32_t index)
{
    Random random = random_branch(job->random, index);

    return distribution_draw(&job->spec->duration, &random);
}

static JobInfo describe(const Job *job, SimTime held_back)
{
    const JobSpec *spec = job->spec;
    const JobOptions *options = spec->options;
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
                    .is_gang = options->gang,
                    .has_startup = job_has_startup(job),
                    .has_input = options->input.replicas > 0,
                    .shares_volume = options->shared_volume != NULL,
                    .stage = options->stage,
                    .stages = options->stages,
                    .group = (uint16_t)options->group,
                    .priority = options->priority,
                    .service = job->service,
                    .version = job->version,
                    .peer_set = options->peer_set,
                    .volume = options->shared_volume,
                    .held_back = held_back,
                    .until = time_add(framework->origin, job->backlog ? MIN(stop, spec->arrivals->until) : stop)};

    for (uint32_t i = 0; i < draws; i++) {
        SimTime duration = draw_duration(job, i);

        info.longest = MAX(info.longest, duration);
        sum += MIN(duration, time_left);
    }
    info.mean = (SimTime)(sum / MAX(draws, 1));
    return info;
}

static uint32_t next_number(const Framework *framework)
{
    GHashTable *counts = framework->job_table->counts;
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, framework->info.report_name)) + 1;

    g_hash_table_insert(counts, (char *)framework->info.report_name, GUINT_TO_POINTER(number));
    return number;
}

static void log_job(const Job *job, SimTime held_back)
{
    const Framework *framework = job->framework;
    const Resources *demand = job_whole_demand(job);
    JobInfo info = describe(job, held_back);
    Event *event = event_log_job(framework->run->log, framework->id, job->spec->role, demand, &info);

    event->job = job->id;
    event->count = job->task_count;
    event->number = job->number;
}

/* A backlog's first job has all its tasks, and each later one makes up for one that has left. */
static uint32_t draw_task_count(const JobOrder *order, Random *draws)
{
    if (order->service)
        return order->tasks;
    return order->backlog && order->backlog->count > 1 ? 1 : (uint32_t)distribution_draw(&order->spec->tasks, draws);
}

static Job *job_new(Framework *framework, const JobOrder *order, uint32_t tasks, Random *draws)
{
    JobTable *table = framework->job_table;
    const JobSpec *spec = order->spec;
    uint32_t slot = slab_add(&table->slab);
    Job *job = slab_at(&table->slab, slot);

    *job = (Job){.framework = framework,
                 .spec = spec,
                 .id = table->next_id++,
                 .slot = slot,
                 .task_count = tasks,
                 .awaits_give_up = spec->give_up != TIME_FOREVER && !order->service,
                 .backlog = order->backlog,
                 .demand = order->demand ? order->demand : draw_demand(framework->run->pool, spec->demand, draws),
                 .random = order->random,
                 .number = order->number ? order->number : next_number(framework),
                 .service = order->service,
                 .version = order->version};
    if (!job->service && job_spec_is_service(spec)) {
        job->service = ++table->service_count;
        job->version = 1;
    }
    if (spec->reserve && !framework->scheduler.reserves_itself)
        job->stateful = g_new0(StatefulTask, tasks);
    extras_attach(job, order);
    job->is_plain = !job->extras && !job->service && !job_has_startup(job) && !spec->options->uses;
    return job;
}

/* What is to follow a job counts as work until it begins, since the master knows of the job's end first. */
Job *job_open(Framework *framework, const JobOrder *order)
{
    RunContext *run = framework->run;
    JobTable *table = framework->job_table;
    const JobSpec *spec = order->spec;
    Random draws = random_branch(order->random, UINT64_MAX);
    uint32_t tasks = draw_task_count(order, &draws);

    if (tasks == 0) {
        if (job_spec_has_sequel(spec) && order->doom != REASON_FRAMEWORK_LEFT)
            begin_sequels(framework, order, order->doom);
        return NULL;
    }
    if (slab_in_use(&table->slab) >= MOST_OPEN_JOBS || table->next_id == NO_ID - 1)
        run->progress.trouble = "jobs piled up past the limit of 5,000,000 unfinished ones; lower the load";
    if (table->task_count + tasks > MOST_OPEN_TASKS) {
        run->progress.trouble = "tasks piled up past the limit of 100,000,000 in unfinished jobs; lower the load";
        return NULL;
    }
    table->task_count += tasks;

    Job *job = job_new(framework, order, tasks, &draws);
    list_append(&framework->jobs, &job->link, job);
    queues_add(job);
    framework_count_waiting(framework, spec->role, tasks);
    context_count_work(run, (job_is_finite(spec) ? tasks : 0) + job_spec_has_sequel(spec));
    log_job(job, order->held_back);
    if (job->awaits_give_up)
        agenda_add(&run->agenda, time_add(run->agenda.now, spec->give_up), DUE_GIVE_UP, job);
    if (job->service && framework->services)
        services_note_job(job);
    return job;
}

void job_submit_next(Stream *stream)
{
    Job *job = job_open(stream->framework, &(JobOrder){stream->job_spec, random_branch(stream->base, stream->count++),
                                                       .backlog = stream->job_spec->backlog ? stream : NULL});

    if (job)
        job_announce(job, JOB_SUBMITTED);
}

static inline uint32_t pop_waiting(Job *job)
{
    framework_count_waiting(job->framework, job->spec->role, -1);
    return job->restarts.count == 0 ? job->next_task++ : job->restarts.at[--job->restarts.count];
}

static inline void note_fewer_waiting(Job *job)
{
    if (job_waiting_tasks(job) == 0)
        queues_remove(job);
    else if (G_UNLIKELY(job->is_picky))
        queues_reshape(job);
}

static inline TaskInfo take_next(Job *job, AgentId agent, const RolePath *role, const Resources *resources)
{
    Framework *framework = job->framework;
    bool is_fresh = job->restarts.count == 0 || (job->extras && job->extras->blocks && blocks_take_fresh(job));
    uint32_t index = pop_waiting(job);

    job->tasks_out++;
    job->queue->backoff = 0;
    framework->tasks_out++;
    if (is_fresh && job->backlog && job->backlog->open)
        job_submit_next(job->backlog);
    note_fewer_waiting(job);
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

/* Makes a task whose input is on @agent the next, if one waits. Returns the reason for the launch. */
static Reason choose_by_input(Job *job, AgentId agent)
{
    uint32_t local = blocks_find_local(job, agent);

    if (local == NO_ID)
        return REASON_REMOTE;
    blocks_put_next(job, local);
    job->extras->awaits_data_until = 0;
    return REASON_LOCAL;
}

/* A task that the trace has placed has started up already. */
static TaskInfo take_with_options(Job *job, Reason reason, AgentId agent, const RolePath *role,
                                  const Resources *resources)
{
    const JobOptions *options = job->spec->options;
    TaskInfo task = take_next(job, agent, role, resources);
    Random random = job_random_for(job, task.id.index, DRAW_STARTUP);

    task.reason = (uint8_t)reason;
    if (reason == REASON_REMOTE && task.duration != TIME_FOREVER)
        task.duration = time_round((double)task.duration * options->input.slowdown);
    task.uses = options->uses;
    task.together = options->gang ? UINT32_MAX : options->group;
    task.has_startup = job_has_startup(job);
    task.startup = job->framework->started ? distribution_draw(&options->startup, &random) : 0;
    task.is_service = job->service != 0;
    task.shares_volume = options->shared_volume != NULL;
    task.wants_finish |= job->extras != NULL;
    extras_add_peer(job, agent);
    if (job->service && job->framework->services)
        services_note_taken(job, &task);
    return task;
}

TaskInfo job_take_task(Job *job, AgentId agent, const RolePath *role, const Resources *resources)
{
    g_assert(job->queue);
    if (G_LIKELY(job->is_plain))
        return take_next(job, agent, role, resources);

    Reason reason = job->spec->options->input.replicas ? choose_by_input(job, agent) : REASON_NONE;
    return take_with_options(job, reason, agent, role, resources);
}

TaskInfo job_take_named_task(Job *job, uint32_t index, AgentId agent, const RolePath *role, const Resources *resources)
{
    AgentId holders[MOST_REPLICAS];
    bool is_local = false;

    for (uint32_t i = blocks_get_agents(job, index, holders); i-- > 0;)
        is_local |= holders[i] == agent;
    blocks_put_next(job, index);
    return take_with_options(job, is_local ? REASON_LOCAL : REASON_REMOTE, agent, role, resources);
}

void job_log_abandoned(const Job *job, uint32_t index, Reason reason)
{
    RunContext *run = job->framework->run;
    Event *event = event_log_framework(run->log, EVENT_ABANDON, job->framework->id, NULL);

    event->job = job->id;
    event->task = index;
    event->reason = (uint8_t)reason;
    context_count_work(run, -job_is_finite(job->spec));
    if (job->extras)
        job->extras->failure = reason;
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
        job_log_abandoned(job, index, job->abandoned);
    } else {
        if (!job->queue)
            queues_add(job);
        *vec_add(job->restarts) = index;
        if (job->is_picky)
            queues_reshape(job);
        if (job->spec->options->input.replicas)
            blocks_note_waiting(job, index);
        framework_count_waiting(job->framework, job->spec->role, 1);
        job_announce(job, JOB_RESTARTED);
    }
    job_end_task(job);
}

void job_drop_task(Job *job, Reason reason)
{
    job_log_abandoned(job, pop_waiting(job), reason);
    note_fewer_waiting(job);
    job_announce(job, JOB_ABANDONED);
    close_if_over(job);
}

void job_abandon(Job *job, Reason reason)
{
    uint32_t waiting = job_waiting_tasks(job);

    job->abandoned = reason;
    VEC_EACH (index, job->restarts)
        job_log_abandoned(job, *index, reason);
    for (job->restarts.count = 0; job->next_task < job->task_count; job->next_task++)
        job_log_abandoned(job, job->next_task, reason);
    framework_count_waiting(job->framework, job->spec->role, -(int64_t)waiting);
    if (job->service && job->framework->services)
        services_recount(job->framework, job->id);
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
