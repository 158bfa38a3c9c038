/* A framework's life. It outlasts its teardown, since messages may still name it. */
#include "cluster/framework/framework.h"

#include "cluster/child/child.h"
#include "cluster/master/master.h"

static void describe(Cluster *cluster, Framework *framework, uint64_t arrival)
{
    const FrameworkSpec *spec = framework->spec;
    Arena *arena = cluster->pool->arena;
    Subscription *subscriptions = arena_array(arena, Subscription, spec->roles.count);

    for (uint32_t i = 0; i < spec->roles.count; i++)
        subscriptions[i] = (Subscription){spec->roles.at[i], false, spec->minimum, spec->constraints};
    framework->info = (FrameworkInfo){
        .name = arrival ? arena_printf(arena, "%s#%" G_GUINT64_FORMAT, spec->entry.name, arrival) : spec->entry.name,
        .report_name = framework_report_name(spec),
        .entry_name = spec->entry.entry_name,
        .capabilities = spec->capabilities,
        .subscription_count = spec->roles.count,
        .subscriptions = subscriptions,
    };
}

static void note_pauses(Cluster *cluster, const FrameworkSpec *spec)
{
    const SimTime pauses[] = {spec->refuse,        spec->refuse_idle,     spec->refuse_launch, spec->refuse_constraints,
                              spec->refuse_busy,   spec->release.per,     spec->decide_every,  spec->gather,
                              spec->retry_backoff, spec->revive_interval, spec->revive_repeat, spec->revive_refill};

    for (size_t i = 0; i < G_N_ELEMENTS(pauses); i++)
        if (pauses[i] != TIME_FOREVER)
            cluster->longest_pause = MAX(cluster->longest_pause, pauses[i]);
}

/* @arrival counts from 1 for frameworks that come and go, and is 0 for others. */
Framework *framework_new(Cluster *cluster, const FrameworkSpec *spec, uint64_t arrival)
{
    Arena *arena = cluster->pool->arena;
    Framework *framework = arena_array(arena, Framework, 1);
    Random of_entry = random_named(cluster->trace->seed, spec->entry.entry_name);

    framework->id = cluster->frameworks.count;
    framework->spec = spec;
    framework->seats = arena_array(arena, Seat, spec->roles.count);
    framework->origin = cluster->now;
    framework->random = random_branch(random_branch(of_entry, spec->entry.copy), arrival);
    framework->hold_random = random_branch(framework->random, UINT32_MAX);
    describe(cluster, framework, arrival);
    note_pauses(cluster, spec);
    framework->scheduler = &model_scheduler;
    child_take_over(cluster, framework);
    framework->info.habits = framework->child ? 0 : model_habits(spec);
    *vec_add(cluster->frameworks) = framework;
    event_log_framework(cluster->log, EVENT_FRAMEWORK_DECLARED, framework->id, NULL)->framework_info = &framework->info;
    workload_open(cluster, framework);
    return framework;
}

void framework_start(Cluster *cluster, Framework *framework)
{
    workload_submit_listed(cluster, framework);
    framework->scheduler->start(framework);
    master_add_framework(cluster, framework);
    if (framework->spec->stop != STOP_WHEN_DONE)
        agenda_add(cluster, time_add(framework->origin, framework->spec->stop), DUE_FRAMEWORK_STOPS, framework);
    scheduler_continue(cluster, framework);
}

void framework_stop(Cluster *cluster, Framework *framework)
{
    workload_close(cluster, framework);
    LIST_EACH (Job, job, framework->jobs)
        job_abandon(cluster, job, REASON_FRAMEWORK_LEFT);
    master_remove_framework(cluster, framework);
    /* The model, which has no task left to launch, sees to whatever is still on its way. */
    child_dismiss(framework);
    framework->scheduler = &model_scheduler;
}

void framework_mark(const Framework *framework)
{
    LIST_EACH (Job, job, framework->jobs)
        resources_mark(job->demand);
    LIST_EACH (Task, task, framework->tasks) {
        resources_mark(task->resources);
        resources_mark(task->reserved);
        resources_mark(task->volume);
    }
    for (uint32_t i = 0; i < framework->operations.count; i++)
        resources_mark(fifo_at(framework->operations, i)->named);
    if (framework->child)
        child_forget_sets(framework->child);
}

void framework_free(Framework *framework)
{
    child_dismiss(framework);
    LIST_EACH (Job, job, framework->jobs) {
        vec_free(job->restarts);
        g_free(job);
    }
    VEC_EACH (shelf, framework->shelves)
        g_free(*shelf);
    VEC_EACH (shelf, framework->resting)
        g_free(*shelf);
    vec_free(framework->resting);
    vec_free(framework->hold_ends);
    vec_free(framework->shelves);
    vec_free(framework->streams);
    vec_free(framework->claims);
    vec_free(framework->replies);
    fifo_free(framework->operations);
    fifo_free(framework->inbox);
}
