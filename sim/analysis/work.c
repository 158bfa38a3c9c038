/* Counts and waits of tasks and jobs. Their spans are taken when they end, or when the run does. */
#include "analysis/bookkeeping.h"
#include "analysis/demands.h"

#include "resources/text.h"

/* A shorter task counts as this long in a slowdown, or a short wait would make it huge. */
#define LEAST_TASK_LENGTH (10 * TIME_SECOND)

/* How a task or a job ended. A job has the last of its tasks' in this order. */
typedef enum { END_FINISHED, END_KILLED, END_WITHDRAWN, END_RUNNING, END_WAITING, END_ABANDONED, END_LOST } Ending;

static const char *const ending_names[] = {"finished", "killed",    "withdrawn", "running",
                                           "waiting",  "abandoned", "lost"};

/* Tasks in a row that were abandoned alike. */
typedef struct {
    SubscriptionAccount *subscription;
    SimTime waiting_since, waited_before;
    Reason reason;
    bool had_started;
    uint64_t count;
} DroppedTasks;

typedef struct {
    JobState job; /* without its tasks */
    JobAccount account;
    SubscriptionAccount *subscription;
    const RolePath *role;
    SimTime ended; /* negative if it has not */
} EndedJob;

/* What was abandoned counts as waiting until the run ends, so its spans are known only then. */
struct Drops {
    VEC(DroppedTasks) tasks;
    VEC(EndedJob) jobs;
};

void work_begin(Measures *measures)
{
    measures->drops = g_new0(Drops, 1);
}

void work_mark(const Measures *measures)
{
    VEC_EACH (ended, measures->drops->jobs)
        resources_mark(ended->job.demand);
}

void work_free(Measures *measures)
{
    vec_free(measures->drops->tasks);
    vec_free(measures->drops->jobs);
    g_free(measures->drops);
}

static SubscriptionAccount *subscription_of(const JobState *job)
{
    return subscription_account(job->subscription);
}

static bool is_past_warmup(const Measures *measures)
{
    return measures->now >= measures->settings.warmup;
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
    if (job_is_service(&job->info) && !job->info.is_backlog)
        presence_change(&framework->harm.missing, change, now);
}

void work_see_job(Measures *measures, JobState *job)
{
    SubscriptionAccount *subscription = subscription_of(job);

    demands_add_job(measures->demands, job);
    ideal_see_job(measures, job);
    count_waiting(measures, job, job->task_count);
    subscription->framework->harm.has_backlog |= job->info.is_backlog;
    if (is_past_warmup(measures)) {
        subscription->tally.counts[TALLY_JOBS_SUBMITTED]++;
        subscription->tally.counts[TALLY_TASKS_SUBMITTED] += job->task_count;
    }
}

static JobLabel label_of(const Measures *measures, const JobState *job, const RolePath *role)
{
    return (JobLabel){measures->state.frameworks.at[job->framework]->info->report_name, job->info.name,
                      role ? role->text : NULL, resources_get_text(measures->state.pool, job->demand), job->number};
}

static void write_task(const Measures *measures, const JobState *job, uint64_t index, SimTime ended, Ending ending)
{
    TaskState task = job_task(job, index);
    bool runs = task.is == TASK_IS_RUNNING;
    const RolePath *role = runs ? task.role : ((const JobAccount *)job->account)->demand->role;

    if (measures->rows.read_task)
        measures->rows.read_task(measures->rows.reader,
                                 &(TaskRow){label_of(measures, job, role), index + 1,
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
        histogram_add(&subscription_of(job)->tally.spans[SPAN_WAIT], wait, 1);
}

/* Negative for a job that has none. One that did not finish would have needed its longest task on top of its wait. */
static SimTime slowdown_of(const EndedJob *ended, SimTime time, SimTime longest_wait)
{
    SimTime longest = ended->job.info.longest;

    if (job_is_service(&ended->job.info) || ended->account.is_placed)
        return -1;
    if (ended->account.ending != END_FINISHED)
        time = MAX(time, time_add(longest_wait, longest));
    return MAX(time_round((double)time / (double)MAX(longest, LEAST_TASK_LENGTH) * 1e9), TIME_SECOND);
}

static void take_job_spans(const Measures *measures, const EndedJob *ended)
{
    const JobState *job = &ended->job;
    Ending ending = ended->account.ending;
    Tally *tally = &ended->subscription->tally;
    SimTime time = measures->now - job->submitted;
    SimTime slowdown = slowdown_of(ended, time, ending == END_ABANDONED ? time : ended->account.longest_wait);

    if (measures->rows.read_job)
        measures->rows.read_job(measures->rows.reader,
                                &(JobRow){label_of(measures, job, ended->role), job->task_count, ending_names[ending],
                                          job->submitted, job->first_launch, ended->ended,
                                          job_is_service(&job->info) ? -1 : job->info.longest, slowdown});
    if (!ended->account.is_measured || ended->account.is_placed)
        return;
    histogram_add(&tally->spans[SPAN_JOB_WAIT], job->first_launch >= 0 ? job->first_launch - job->submitted : time, 1);
    if (slowdown < 0)
        return;
    histogram_add(&tally->spans[SPAN_JOB_TIME], time, 1);
    histogram_add(&tally->spans[SPAN_SLOWDOWN], slowdown, 1);
    if (!job->info.is_backlog)
        makespan_merge(&tally->makespan, (Makespan){true, ending != END_FINISHED, job->submitted, measures->now});
}

static void close_job(const Measures *measures, const JobState *job, SimTime time)
{
    const JobAccount *account = job->account;
    EndedJob ended = {*job, *account, subscription_of(job), account->demand->role, time};

    if (account->ending == END_ABANDONED)
        *vec_add(measures->drops->jobs) = ended;
    else
        take_job_spans(measures, &ended);
}

static void see_launch(const Measures *measures, const JobState *job, const Event *event)
{
    SubscriptionAccount *subscription = subscription_of(job);
    Harm *harm = &subscription->framework->harm;
    TaskState task = job_task(job, event->task);
    SimTime wait = event->time - task.waiting_since;

    ((JobAccount *)job->account)->is_placed |= event->reason == REASON_PLACED;
    if (!is_past_warmup(measures))
        return;
    subscription->tally.counts[TALLY_TASKS_STARTED] += task.started < 0;
    harm->longest_served = MAX(harm->longest_served, wait);
    if (task.started >= 0)
        waits_add(&harm->restarted, wait, 1);
    if (wait >= measures_long_wait(measures) && !job->info.is_backlog)
        waits_add(&harm->late, wait, 1);
}

static void see_loss(const Measures *measures, const JobState *job, const Event *event)
{
    Harm *harm = &subscription_of(job)->framework->harm;

    if (is_past_warmup(measures) && !harm->first_loss_reason) {
        harm->first_loss = event->time;
        harm->first_loss_reason = event->reason;
    }
}

/* Those that wait in a backlog only stand for more work, so none of them is let down when it is taken away. */
static Ending ending_of(const JobState *job, const Event *event)
{
    if (event->type == EVENT_ABANDON)
        return job->info.is_backlog && event->reason != REASON_GAVE_UP ? END_WITHDRAWN : END_ABANDONED;
    return event->type == EVENT_FINISH ? END_FINISHED : event->type == EVENT_KILL ? END_KILLED : END_LOST;
}

void work_see_task(Measures *measures, const Event *event)
{
    static const TallyIndex tallies[] = {
        [END_FINISHED] = TALLY_TASKS_FINISHED,   [END_KILLED] = TALLY_TASKS_KILLED,
        [END_WITHDRAWN] = TALLY_TASKS_ABANDONED, [END_ABANDONED] = TALLY_TASKS_ABANDONED,
        [END_LOST] = TALLY_TASKS_LOST,
    };
    const JobState *job = state_job(&measures->state, event->job);
    uint64_t *counts = subscription_of(job)->tally.counts;

    demands_see_task(measures->demands, job, event);
    if (event->type != EVENT_FINISH && event->type != EVENT_KILL)
        count_waiting(measures, job, event->type == EVENT_LOST ? 1 : -1);
    if (event->type == EVENT_LAUNCH) {
        see_launch(measures, job, event);
        return;
    }

    Ending ending = ending_of(job, event);
    counts[tallies[ending]] += is_past_warmup(measures);
    counts[TALLY_JOBS_ABANDONED] += is_past_warmup(measures) && event->reason == REASON_GAVE_UP && !job->gave_up;
    write_task(measures, job, event->task, event->time, ending);
    if (ending == END_LOST) {
        see_loss(measures, job, event);
        return;
    }
    close_task(measures, job, event->task, ending, event->reason);
    if (job->open == 1)
        close_job(measures, job, event->time);
}

/* A backlog always has tasks waiting, so those are overdue only if it has stopped moving. */
static void count_still_waiting(const Measures *measures, const JobState *job, TaskState task)
{
    SubscriptionAccount *subscription = subscription_of(job);
    Harm *harm = &subscription->framework->harm;
    SimTime wait = measures->now - task.waiting_since;

    if (!is_past_warmup(measures))
        return;
    subscription->tally.counts[TALLY_TASKS_NEVER_STARTED] += task.started < 0;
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
    }
    count_waiting(measures, job, 0);
    subscription_of(job)->tally.counts[TALLY_TASKS_WAITING] += job->waiting;
    close_job(measures, job, -1);
}

static void close_dropped_tasks(const Measures *measures, const DroppedTasks *dropped)
{
    Tally *tally = &dropped->subscription->tally;
    Harm *harm = &dropped->subscription->framework->harm;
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
    VEC_EACH (ended, measures->drops->jobs)
        take_job_spans(measures, ended);
}
