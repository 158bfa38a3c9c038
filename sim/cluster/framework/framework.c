#include "cluster/framework/framework.h"

#include "cluster/framework/extras.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/queues.h"
#include "cluster/framework/sequels.h"
#include "cluster/framework/services.h"
#include "cluster/framework/stateful.h"
#include "cluster/framework/workload.h"

static FrameworkInfo describe(Arena *arena, const FrameworkSpec *spec, uint64_t arrival)
{
    Subscription *subscriptions = arena_array(arena, Subscription, spec->roles.count);

    for (uint32_t i = 0; i < spec->roles.count; i++)
        subscriptions[i] = (Subscription){spec->roles.at[i], false, spec->minimum, spec->constraints};

    FrameworkInfo info = {
        .name = arrival ? arena_printf(arena, "%s#%" G_GUINT64_FORMAT, spec->entry.name, arrival) : spec->entry.name,
        .report_name = framework_report_name(spec),
        .entry_name = spec->entry.entry_name,
        .capabilities = spec->capabilities,
        .subscription_count = spec->roles.count,
        .subscriptions = subscriptions,
        .executor = spec->executor,
    };
    framework_index_roles(&info, arena);
    return info;
}

static void note_pauses(RunContext *run, const FrameworkSpec *spec)
{
    const SimTime pauses[] = {spec->refuse,        spec->refuse_idle,     spec->refuse_launch, spec->refuse_constraints,
                              spec->refuse_busy,   spec->release.per,     spec->decide_every,  spec->gather,
                              spec->retry_backoff, spec->revive_interval, spec->revive_repeat, spec->revive_refill};

    for (size_t i = 0; i < G_N_ELEMENTS(pauses); i++)
        context_note_pause(run, pauses[i]);
}

Framework *framework_new(RunContext *run, JobTable *jobs, FrameworkId id, const FrameworkSpec *spec, uint64_t arrival)
{
    Arena *arena = run->pool->arena;
    Framework *framework = arena_array(arena, Framework, 1);
    Random of_entry = random_named(run->trace->seed, spec->entry.entry_name);

    *framework = (Framework){.run = run,
                             .id = id,
                             .spec = spec,
                             .waiting_in_role = arena_array(arena, uint64_t, spec->roles.count),
                             .suppressed = arena_array(arena, bool, spec->roles.count),
                             .job_table = jobs,
                             .info = describe(arena, spec, arrival),
                             .origin = run->agenda.now,
                             .random = random_branch(random_branch(of_entry, spec->entry.copy), arrival)};
    note_pauses(run, spec);
    return framework;
}

void framework_declare(Framework *framework)
{
    RunContext *run = framework->run;
    uint32_t entry = (uint32_t)(framework->spec - run->trace->frameworks.at);

    framework->info.habits = framework->scheduler.habits;
    event_log_framework(run->log, EVENT_FRAMEWORK_DECLARED, framework->id, NULL)->framework_info = &framework->info;
    network_hand_message(&run->network,
                         &(Message){MESSAGE_DECLARE, framework->id,
                                    .declaration = {&framework->info, entry, framework->spec->failover_timeout}});
    workload_open(framework);
}

void framework_clear(Framework *framework)
{
    framework->scheduler.class->free(framework->scheduler.self);
    LIST_EACH (Job, job, framework->jobs)
        job_clear(job);
    extras_clear_peer_sets(framework);
    sequels_clear(framework);
    queues_clear(&framework->queues);
    answers_clear(&framework->outbox);
    vec_free(framework->streams);
    vec_free(framework->claims);
    g_clear_pointer(&framework->services, services_free);
}

void framework_mark(const Framework *framework)
{
    LIST_EACH (Job, job, framework->jobs) {
        resources_mark(job->demand);
        extras_mark(job);
        for (uint32_t i = 0; job->stateful && i < job->next_task; i++)
            if (job->stateful[i].phase != STATEFUL_NONE)
                task_request_mark(&job->stateful[i].request);
    }
    answers_mark(&framework->outbox);
    framework->scheduler.class->mark(framework->scheduler.self);
}

void framework_start(Framework *framework)
{
    workload_submit_listed(framework);
    framework->scheduler.class->start(framework->scheduler.self);
    framework->started = true;
    network_hand_message(
        &framework->run->network,
        &(Message){MESSAGE_JOIN, framework->id,
                   .subscription = {framework->suppressed, framework->placed.at, framework->placed.count}});
    vec_free(framework->placed);
    if (framework->spec->stop != STOP_WHEN_DONE)
        framework_set_timer(framework, time_add(framework->origin, framework->spec->stop), DUE_FRAMEWORK_STOPS);
}

void framework_stop(Framework *framework)
{
    workload_close(framework);
    framework->stopped = true;
    if (framework->services)
        services_stop(framework);
    network_hand_message(&framework->run->network, &(Message){MESSAGE_TEARDOWN, .framework = framework->id});
}

static void settle_task(Framework *framework, const Notice *notice)
{
    Job *job = job_of_task(framework, notice->task.id);

    if (G_UNLIKELY(job->extras) && !job->stateful) {
        if (job->extras->volume && stateful_hear_of_shared_volume(job, notice))
            return;
        extras_remove_peer(job, notice->task.agent);
    }
    if (job->stateful)
        stateful_hear(&job->stateful[notice->task.id.index], notice->type);
    else if (notice->type == NOTICE_FINISHED || notice->type == NOTICE_CLOSED)
        job_end_task(job);
    else
        job_restart_task(job, notice->task.id.index);
}

static void answer_inverse_offer(Framework *framework, AgentId agent)
{
    const FrameworkSpec *spec = framework->spec;

    network_send_message(
        &framework->run->network,
        &(Message){MESSAGE_INVERSE_ANSWER, framework->id, .inverse = {agent, spec->refuse, spec->leave_maintenance}});
    if (spec->leave_maintenance && framework->services && !framework->stopped)
        services_leave(framework, agent);
}

bool framework_receive(Framework *framework, const Notice *notice)
{
    Network *network = &framework->run->network;

    if (notice->type != NOTICE_CLOSED)
        framework->scheduler.class->hear(framework->scheduler.self, notice);
    if (notice_is_of_task(notice) && G_UNLIKELY(framework->services))
        services_settle(framework, notice, settle_task);
    else if (notice_is_of_task(notice))
        settle_task(framework, notice);
    switch (notice->type) {
    case NOTICE_OFFERS:
        return true;
    case NOTICE_CONNECTED:
        network_hand_message(
            network, &(Message){MESSAGE_SUBSCRIBE, framework->id, .subscription.suppressed = framework->suppressed});
        if (framework->services)
            services_resume(framework);
        return false;
    case NOTICE_DISCONNECTED:
    case NOTICE_CLOSED:
        return false; /* the master is in the middle of something */
    case NOTICE_INVERSE_OFFER:
        answer_inverse_offer(framework, notice->agent);
        break;
    case NOTICE_HEALTHY:
        if (framework->services)
            services_note_health(framework, notice);
        break;
    default:
        break;
    }
    /* When several notices come at once, such as the losses of one agent, it reads them all before it acts. */
    return !network_has_more_for(network, framework->id);
}

static bool is_done(const Framework *framework)
{
    return framework->spec->stop == STOP_WHEN_DONE && !framework->stopped && framework->waiting == 0 &&
           framework->tasks_out == 0 && workload_is_over(framework);
}

bool framework_take_turn(Framework *framework)
{
    const Scheduler *scheduler = &framework->scheduler;

    if (G_UNLIKELY(framework->services))
        services_advance(framework);
    while (framework->started && !framework->thinking)
        if (!scheduler->class->decide(scheduler->self)) {
            scheduler->class->speak(scheduler->self);
            return is_done(framework);
        }
    return false;
}

void framework_end_thought(Framework *framework)
{
    framework->thinking = false;
    framework->scheduler.class->speak(framework->scheduler.self);
}

/* Those of the job's tasks that count as waiting in @role (NULL: any). */
static uint64_t count_waiting(const Job *job, const RolePath *role)
{
    uint64_t count = job->spec->role == role ? job_waiting_tasks(job) : 0;

    for (uint32_t i = 0; job->stateful && i < job->next_task; i++)
        count += stateful_needs_offers(job->stateful[i].phase) && job->stateful[i].request.task.role == role;
    if (job_get_shared_volume(job))
        count += stateful_needs_offers(job->extras->volume->phase) && job_get_shared_volume(job)->role == role;
    return count;
}

void framework_check(const Framework *framework)
{
    const RoleList *roles = &framework->spec->roles;
    uint64_t waiting = 0;
    uint32_t waiting_jobs = 0;
    uint32_t tasks_out = 0;

    for (uint32_t i = 0; i <= roles->count; i++) {
        uint64_t count = 0;

        LIST_EACH (Job, job, framework->jobs)
            count += count_waiting(job, i < roles->count ? roles->at[i] : NULL);
        g_assert(count == (i < roles->count ? framework->waiting_in_role[i] : framework->waiting_for_any_role));
        waiting += count;
    }
    LIST_EACH (Job, job, framework->jobs) {
        g_assert((job->queue != NULL) == (job_waiting_tasks(job) > 0));
        g_assert(job->queue || job->tasks_out > 0 || job->awaits_give_up);
        waiting_jobs += job->queue != NULL;
        tasks_out += job->tasks_out;
    }
    g_assert(waiting == framework->waiting && tasks_out == framework->tasks_out);
    g_assert(waiting_jobs == framework->queues.job_count);
    queues_check(&framework->queues);
}
