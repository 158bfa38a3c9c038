/* The main loop, which interleaves the allocator with the agenda, and decides when the run is over. */
#include "allocator/plugins.h"
#include "cluster/agenda.h"
#include "cluster/framework/framework.h"
#include "cluster/master/master.h"
#include "cluster/stall.h"

enum { MOST_STEPS_AT_ONE_INSTANT = 20000000, STEPS_BETWEEN_CANCEL_CHECKS = 64 };

static void collect_resources(Cluster *cluster, const RunHooks *hooks)
{
    event_log_flush(cluster->log);
    hooks->mark(cluster->log->reader);
    master_mark(cluster);
    VEC_EACH (framework, cluster->frameworks)
        framework_mark(*framework);
    pool_sweep(cluster->pool);
}

/* When the run ends, if nothing changes that. */
static SimTime end_in_sight(const Cluster *cluster)
{
    if (cluster->trace->duration != TIME_FOREVER)
        return cluster->trace->duration;
    if (cluster->finite_work == 0)
        return cluster->now;
    if (cluster->work_due > 0)
        return TIME_LIMIT;
    return stall_next_check(cluster);
}

/* Whether the run stops at @end, which was in sight and has been reached. */
static bool ends_at(Cluster *cluster, SimTime end)
{
    return cluster->trace->duration != TIME_FOREVER || cluster->finite_work == 0 || end == TIME_LIMIT ||
           stall_is_final(cluster, end);
}

/* Lets the allocator work up to @horizon. True if it came back early with news. */
static bool run_allocator(Cluster *cluster, SimTime horizon)
{
    ActorNews news;

    /* Mail that was posted at this instant waits for what was already due at it, so requests for a pass merge. */
    if (!cluster->actor || cluster->actor_has_mail || !actor_run(cluster->actor, horizon, &news))
        return false;
    cluster->now = actor_now(cluster->actor);
    if (news.pass)
        stall_note_pass(cluster, news.pass);
    master_hear_allocator(cluster, &news);
    return true;
}

static RunOutcome run(Cluster *cluster, const RunHooks *hooks)
{
    for (uint32_t steps = 0, steps_now = 0; !cluster->trouble; steps++) {
        if (steps % STEPS_BETWEEN_CANCEL_CHECKS == 0 && hooks->is_cancelled && hooks->is_cancelled(hooks->canceller)) {
            cluster->trouble = "it was cancelled";
            return RUN_CANCELLED;
        }

        SimTime before = cluster->now;
        SimTime next = agenda_first(cluster)->time;
        SimTime end = MAX(end_in_sight(cluster), before);

        if (!run_allocator(cluster, MIN(next, end))) {
            if (next <= end) {
                agenda_step(cluster);
            } else {
                cluster->log->now = cluster->now = end;
                if (ends_at(cluster, end))
                    break;
            }
        }
        if (pool_wants_collection(cluster->pool))
            collect_resources(cluster, hooks);
        steps_now = cluster->now == before ? steps_now + 1 : 0;
        if (steps_now > MOST_STEPS_AT_ONE_INSTANT)
            cluster->trouble = "time stood still, in a loop of work that takes none; give tasks a duration, or the "
                               "master a latency";
    }
    if (cluster->child_failed)
        return RUN_SCHEDULER_FAILED;
    if (cluster->trace->duration != TIME_FOREVER || cluster->finite_work == 0)
        return cluster->trouble ? RUN_RUNAWAY : RUN_FINISHED;
    if (cluster->now == TIME_LIMIT)
        cluster->trouble = "it reached the limit on simulated time; give the trace a duration";
    if (cluster->trouble)
        return RUN_RUNAWAY;
    cluster->trouble = cluster->stall.only_repeats
                           ? "tasks wait for room that they are never offered, and the offers only repeat themselves"
                           : "tasks wait that nothing would ever launch";
    return RUN_STUCK;
}

static void cluster_clear(Cluster *cluster)
{
    for (; cluster->messages.count > 0; fifo_drop_first(cluster->messages))
        vec_free(fifo_first(cluster->messages)->replies);
    VEC_EACH (framework, cluster->frameworks)
        framework_free(*framework);
    LIST_EACH (Batch, batch, cluster->batches)
        g_free(batch);
    held_clear(cluster);
    stall_clear(&cluster->stall);
    g_clear_pointer(&cluster->actor, actor_free);
    arena_free(cluster->task_arena);
    g_hash_table_unref(cluster->job_counts);
    fifo_free(cluster->messages);
    fifo_free(cluster->notices);
    fifo_free(cluster->inverse_offers);
    fifo_free(cluster->in_transit);
    calendar_clear(&cluster->agenda);
    vec_free(cluster->agents);
    vec_free(cluster->frameworks);
    vec_free(cluster->roles);
    vec_free(cluster->granted);
    vec_free(cluster->slots);
}

RunOutcome cluster_run(const Trace *trace, EventLog *log, const RunHooks *hooks, const char **trouble)
{
    Cluster cluster = {
        .trace = trace,
        .pool = trace->pool,
        .log = log,
        .programs = hooks->programs,
        .task_arena = arena_new(),
        .job_counts = g_hash_table_new(g_str_hash, g_str_equal),
        .longest_pause = plugins_longest_filter(&trace->allocator),
    };

    master_begin(&cluster);
    workload_begin(&cluster);
    for (uint32_t i = 0; i < trace->events.count; i++)
        agenda_add(&cluster, trace->events.at[i].at, DUE_TRACE_EVENT, &trace->events.at[i]);
    agenda_add_mail(&cluster);

    RunOutcome outcome = run(&cluster, hooks);
    event_log_add(log, EVENT_END);
    event_log_flush(log);
    *trouble = cluster.trouble;
    cluster_clear(&cluster);
    return outcome;
}
