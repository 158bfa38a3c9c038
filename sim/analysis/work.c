/* Counts and waits of tasks. Their spans are taken when they end, or when the run does. */
#include "analysis/bookkeeping.h"

#include "analysis/agent_groups.h"
#include "analysis/deadlocks.h"
#include "analysis/demands.h"
#include "analysis/health.h"
#include "analysis/incidents.h"
#include "resources/text.h"

const char *const ending_names[ENDINGS] = {"finished", "retired", "killed",    "withdrawn",
                                           "running",  "waiting", "abandoned", "lost"};

/* Tasks in a row that were abandoned alike. */
typedef struct {
    SubscriptionAccount *subscription;
    SimTime waiting_since, waited_before;
    Reason reason;
    bool had_started;
    uint64_t count;
} DroppedTasks;

/* What was abandoned counts as waiting until the run ends, so its spans are known only then. */
struct Drops {
    VEC(DroppedTasks) tasks;
};

void work_begin(Measures *measures)
{
    measures->drops = g_new0(Drops, 1);
    job_records_begin(measures);
}

void work_free(Measures *measures)
{
    vec_free(measures->drops->tasks);
    job_records_free(measures);
    g_free(measures->drops);
}

static SubscriptionAccount *subscription_of(const JobState *job)
{
    return subscription_account(job->subscription);
}

static void count_waiting(const Measures *measures, const JobState *job, int64_t change)
{
    SettledSubscription *settled = settled_of(job->subscription);
    SettledSubscription *first = settled_of(measures->state.frameworks.at[job->framework]->subscriptions);
    FrameworkAccount *framework = settled->account->framework;
    Account *role = &settled->account->role->account;
    SimTime now = measures_span(measures);

    role->waited = time_add(role->waited, presence_change(&settled->waiting, change, now));
    framework->account.waited =
        time_add(framework->account.waited, presence_change(&first->framework_waiting, change, now));
    if (job_is_service(&job->info) && !job->info.is_backlog && !job->service)
        presence_change(&framework_harm(framework)->missing, change, now);
}

void work_see_job(Measures *measures, JobState *job)
{
    SubscriptionAccount *subscription = subscription_of(job);

    demands_add_job(measures->demands, job);
    if (job->service)
        health_see_job(measures, job);
    else
        ideal_see_job(measures, job);
    if (job->info.stage > 1)
        job_records_see_stage(measures, job);
    if (job->info.is_gang)
        deadlocks_see_gang(measures, true);
    count_waiting(measures, job, job->task_count);
    framework_harm(subscription->framework)->has_backlog |= job->info.is_backlog;
    if (measures_are_warm(measures)) {
        subscription->tally->counts[TALLY_JOBS_SUBMITTED] += job->info.stage <= 1;
        subscription->tally->counts[TALLY_TASKS_SUBMITTED] += job->task_count;
    }
}

static void write_task(const Measures *measures, const JobState *job, uint64_t index, SimTime ended, Ending ending)
{
    if (!measures->rows.read_task)
        return;

    const JobAccount *account = job->account;
    TaskState task = job_task(job, index);
    bool runs = task.is == TASK_IS_RUNNING;
    const RolePath *role = runs ? task.role : account->demand->role;
    JobLabel label = {measures->state.frameworks.at[job->framework]->info->report_name, job->info.name,
                      role ? role->text : NULL, resources_get_text(measures->state.pool, job->demand), job->number};
    measures->rows.read_task(measures->rows.reader,
                             &(TaskRow){label, account->earlier_tasks + index + 1,
                                        runs ? measures->state.agents.at[task.agent].info->name : NULL,
                                        ending_names[ending], task.waiting_since, runs ? task.started : -1, ended,
                                        task.is_placed});
}

static bool are_dropped_alike(const DroppedTasks *a, const DroppedTasks *b)
{
    return a->subscription == b->subscription && a->waiting_since == b->waiting_since &&
           a->waited_before == b->waited_before && a->reason == b->reason && a->had_started == b->had_started;
}

static void drop_task(const Measures *measures, const JobState *job, TaskState task, Reason reason)
{
    DroppedTasks dropped = {subscription_of(job), task.waiting_since, task.waited, reason, task.started >= 0, 1};
    Drops *drops = measures->drops;

    if (drops->tasks.count > 0 && are_dropped_alike(&vec_last(drops->tasks), &dropped))
        vec_last(drops->tasks).count++;
    else
        *vec_add(drops->tasks) = dropped;
}

/* A task counts if it waited at any time after the warm-up, and then with all of its wait. */
static void close_task(const Measures *measures, const JobState *job, uint64_t index, Ending ending, Reason reason)
{
    JobAccount *account = job->account;
    TaskState task = job_task(job, index);
    bool waits = task.is == TASK_IS_WAITING;
    SimTime wait = task.waited + (waits ? measures->now - task.waiting_since : 0);

    account->ending = (uint8_t)MAX(account->ending, ending);
    account->longest_wait = MAX(account->longest_wait, wait);
    if (task.is_placed || (waits ? measures->now : task.started) < measures->settings.warmup)
        return;
    account->is_measured = true;
    if (ending == END_ABANDONED)
        drop_task(measures, job, task, reason);
    else
        histogram_add(&subscription_of(job)->tally->spans[SPAN_WAIT], wait, 1);
}

static void see_launch(Measures *measures, const JobState *job, const Event *event)
{
    SubscriptionAccount *subscription = subscription_of(job);
    uint64_t *counts = subscription->tally->counts;
    Harm *harm = framework_harm(subscription->framework);
    JobAccount *account = job->account;
    TaskState task = job_task(job, event->task);
    SimTime wait = event->time - task.waiting_since;

    account->is_placed |= event->reason == REASON_PLACED;
    agent_groups_see_use(measures, event, event->reason == REASON_PLACED ? -1 : wait);
    subscription->tally->task_seconds[RAN_IN_CONTENTION] -=
        contention_clock(&measures->contention, event->agent, measures_span(measures));
    if (!measures_are_warm(measures))
        return;
    counts[TALLY_TASKS_STARTED] += task.started < 0;
    counts[TALLY_LAUNCHES] += event->reason != REASON_PLACED;
    counts[TALLY_LOCAL_LAUNCHES] += event->reason == REASON_LOCAL;
    counts[TALLY_REMOTE_LAUNCHES] += event->reason == REASON_REMOTE;
    harm->longest_served = MAX(harm->longest_served, wait);
    if (task.started >= 0 && !account->is_redeployed)
        waits_add(&harm->restarted, wait, 1);
    if (wait >= measures_long_wait(measures) && !job->info.is_backlog)
        waits_add(&harm->late, wait, 1);
}

/* A running task stops, or the run does. */
static void count_time_run(const Measures *measures, const JobState *job, const TaskState *task)
{
    double *seconds = subscription_of(job)->tally->task_seconds;

    seconds[RAN_IN_ALL] += time_seconds(MIN(measures->now - task->started, measures_span(measures)));
    seconds[RAN_IN_CONTENTION] += contention_clock(&measures->contention, task->agent, measures_span(measures));
}

/* A service has no work that it must do over. */
static void see_loss(Measures *measures, const JobState *job, const Event *event)
{
    Tally *tally = subscription_of(job)->tally;
    Harm *harm = framework_harm(subscription_of(job)->framework);
    const Incident *incident = incidents_see_loss(measures, event);
    double work = job_is_service(&job->info) ? 0 : time_seconds(event->time - job->tasks[event->task].started);

    if (!measures_are_warm(measures))
        return;
    tally->task_seconds[RAN_AND_LOST] += work;
    if (event->reason == REASON_PREEMPTED) {
        tally->counts[TALLY_TASKS_PREEMPTED]++;
        tally->task_seconds[RAN_AND_PREEMPTED] += work;
    }
    if (!harm->first_loss_reason) {
        harm->first_loss = event->time;
        harm->first_loss_reason = event->reason;
        harm->first_incident = incident;
    }
}

/* Those that wait in a backlog only stand for more work, so none of them is let down when it is taken away. A stateful
 * task that a deployment restarts in its place is lost only in name. */
static Ending ending_of(const JobState *job, const Event *event)
{
    if (event->type == EVENT_FINISH)
        return END_FINISHED;
    if (event->type == EVENT_LOST)
        return event->reason == REASON_REPLACED ? END_RETIRED : END_LOST;
    if (reason_retires(event->reason))
        return END_RETIRED;
    if (event->type == EVENT_KILL)
        return END_KILLED;
    return job->info.is_backlog && event->reason != REASON_GAVE_UP ? END_WITHDRAWN : END_ABANDONED;
}

static void see_rare_task(Measures *measures, const JobState *job, const Event *event)
{
    if (job->service)
        health_see_task(measures, job, event);
    if (job->info.is_gang && (event->type == EVENT_LAUNCH || event->type == EVENT_LOST))
        deadlocks_see_gang(measures, event->type == EVENT_LOST);
    if (job->has_restarts && (event->type == EVENT_LAUNCH || event->type == EVENT_ABANDON))
        incidents_see_return(measures, event);

    /* A lost task whose service no longer needs it is as good as running again. */
    TaskState task = job_task(job, event->task);
    if (event->type == EVENT_ABANDON && reason_retires(event->reason) && task.started >= 0 &&
        measures_are_warm(measures))
        waits_add(&framework_harm(subscription_of(job)->framework)->restarted, event->time - task.waiting_since, 1);
}

void work_see_task(Measures *measures, const Event *event)
{
    static const TallyIndex tallies[] = {
        [END_FINISHED] = TALLY_TASKS_FINISHED,   [END_RETIRED] = TALLY_TASKS_RETIRED,
        [END_KILLED] = TALLY_TASKS_KILLED,       [END_WITHDRAWN] = TALLY_TASKS_ABANDONED,
        [END_ABANDONED] = TALLY_TASKS_ABANDONED, [END_LOST] = TALLY_TASKS_LOST,
    };
    const JobState *job = state_job(&measures->state, event->job);
    uint64_t *counts = subscription_of(job)->tally->counts;

    demands_see_task(measures->demands, job, event);
    if (G_UNLIKELY(job->service || job->info.is_gang || job->has_restarts))
        see_rare_task(measures, job, event);
    if (event->type != EVENT_FINISH && event->type != EVENT_KILL)
        count_waiting(measures, job, event->type == EVENT_LOST ? 1 : -1);
    if (event->type == EVENT_LAUNCH) {
        see_launch(measures, job, event);
        return;
    }
    if (event->type != EVENT_ABANDON) {
        count_time_run(measures, job, &job->tasks[event->task]);
        agent_groups_see_use(measures, event, -1);
    }

    Ending ending = ending_of(job, event);
    counts[tallies[ending]] += measures_are_warm(measures);
    counts[TALLY_JOBS_ABANDONED] += measures_are_warm(measures) && event->reason == REASON_GAVE_UP && !job->gave_up;
    write_task(measures, job, event->task, event->time, ending);
    if (event->type == EVENT_LOST) {
        ((JobAccount *)job->account)->is_redeployed = ending == END_RETIRED;
        if (ending == END_LOST)
            see_loss(measures, job, event);
        return;
    }
    close_task(measures, job, event->task, ending, event->reason);
    if (job->open == 1)
        job_records_end_stage(measures, job, event->time);
}

/* A backlog always has tasks waiting, so those are overdue only if it has stopped moving. */
static void count_still_waiting(const Measures *measures, const JobState *job, TaskState task)
{
    SubscriptionAccount *subscription = subscription_of(job);
    Harm *harm = framework_harm(subscription->framework);
    SimTime wait = measures->now - task.waiting_since;

    if (!measures_are_warm(measures))
        return;
    subscription->tally->counts[TALLY_TASKS_NEVER_STARTED] += task.started < 0;
    if (task.started >= 0 && ((const JobAccount *)job->account)->is_redeployed)
        return;
    if (task.started >= 0) {
        waits_add(&harm->not_restarted, wait, 1);
        harm->oldest_not_restarted = harm->oldest_not_restarted ? harm->oldest_not_restarted : job;
    } else if (wait >= measures_long_wait(measures) && (!job->info.is_backlog || wait / 2 > harm->longest_served)) {
        waits_add(&harm->overdue, wait, 1);
        harm->oldest_overdue = harm->oldest_overdue ? harm->oldest_overdue : job;
    }
}

static void close_open_job(const Measures *measures, const JobState *job)
{
    for (uint32_t index = 0; index < job->task_count; index++) {
        TaskState task = job_task(job, index);
        Ending ending = task.is == TASK_IS_RUNNING ? END_RUNNING : END_WAITING;

        if (task.is == TASK_IS_OVER)
            continue;
        write_task(measures, job, index, -1, ending);
        close_task(measures, job, index, ending, REASON_NONE);
        if (ending == END_WAITING)
            count_still_waiting(measures, job, task);
        else
            count_time_run(measures, job, &task);
    }
    count_waiting(measures, job, 0);
    subscription_of(job)->tally->counts[TALLY_TASKS_WAITING] += job->waiting;
    job_records_end_stage(measures, job, -1);
}

static void close_dropped_tasks(const Measures *measures, const DroppedTasks *dropped)
{
    Tally *tally = dropped->subscription->tally;
    Harm *harm = framework_harm(dropped->subscription->framework);
    SimTime wait = measures->now - dropped->waiting_since;

    histogram_add(&tally->spans[SPAN_WAIT], dropped->waited_before + wait, dropped->count);
    tally->counts[TALLY_TASKS_NEVER_STARTED] += dropped->had_started ? 0 : dropped->count;
    waits_add(dropped->had_started                ? &harm->not_restarted
              : dropped->reason == REASON_GAVE_UP ? &harm->given_up
                                                  : &harm->torn_down,
              wait, dropped->count);
}

void work_close(Measures *measures)
{
    g_autoptr(GPtrArray) jobs = state_dup_jobs(&measures->state);

    for (guint i = 0; i < jobs->len; i++)
        close_open_job(measures, jobs->pdata[i]);
    VEC_EACH (dropped, measures->drops->tasks)
        close_dropped_tasks(measures, dropped);
    job_records_close(measures);
}
