/* Counts and waits of tasks and jobs. Their spans are taken when they end, or when the run does. */
#include "analysis/bookkeeping.h"

static Tally *tally_of(const JobState *job)
{
    return &account_of_seat(job->seat)->tenancy->tally;
}

static void note_least(const FrameworkState *framework, const Resources *demand)
{
    bounds_lower(&account_of_seat(framework->seats)->least, demand, framework->waiting_jobs.length == 0);
}

void work_see_job(Measures *measures, const Event *event)
{
    Tally *tally = &account_of_seat(state_seat(&measures->state, event->framework, event->role))->tenancy->tally;

    note_least(measures->state.frameworks.at[event->framework], event->resources);
    if (event->time >= measures->settings.warmup) {
        tally->counts[TALLY_JOBS_SUBMITTED]++;
        tally->counts[TALLY_TASKS_SUBMITTED] += event->count;
    }
}

static void write_row(const Measures *measures, const JobState *job, uint64_t index, SimTime ended, const char *state)
{
    TaskState task = job_task(job, index);
    bool runs = task.is == TASK_IS_RUNNING;

    if (measures->read_task)
        measures->read_task(measures->task_reader,
                            &(TaskRow){measures->state.frameworks.at[job->framework]->info->report_name,
                                       runs ? measures->state.agents.at[task.agent].info->name : NULL, state,
                                       job->number, index + 1, task.waiting_since, runs ? task.started : -1, ended});
}

static void take_task_span(const Measures *measures, const JobState *job, uint64_t index)
{
    TaskState task = job_task(job, index);

    if (job->submitted >= measures->settings.warmup)
        histogram_add(&tally_of(job)->spans[SPAN_WAIT],
                      task.waited + (task.is == TASK_IS_WAITING ? measures->now - task.waiting_since : 0), 1);
}

static void take_job_spans(const Measures *measures, const JobState *job)
{
    if (job->submitted < measures->settings.warmup)
        return;
    histogram_add(&tally_of(job)->spans[SPAN_JOB_WAIT],
                  (job->first_launch >= 0 ? job->first_launch : measures->now) - job->submitted, 1);
    histogram_add(&tally_of(job)->spans[SPAN_JOB_TIME], measures->now - job->submitted, 1);
}

void work_see_task(Measures *measures, const Event *event)
{
    static const struct {
        TallyIndex tally;
        const char *state;
    } endings[] = {
        [EVENT_FINISH] = {TALLY_TASKS_FINISHED, "finished"},
        [EVENT_LOST] = {TALLY_TASKS_LOST, "lost"},
        [EVENT_KILL] = {TALLY_TASKS_KILLED, "killed"},
        [EVENT_ABANDON] = {TALLY_TASKS_ABANDONED, "abandoned"},
    };
    const JobState *job = state_job(&measures->state, event->job);
    uint64_t *counts = tally_of(job)->counts;
    bool is_measured = event->time >= measures->settings.warmup;

    if (event->type != EVENT_ABANDON)
        holdings_count_consumed(measures, event, event->type == EVENT_LAUNCH ? 1 : -1);
    if (event->type == EVENT_LAUNCH) {
        counts[TALLY_TASKS_STARTED] += is_measured && job_task(job, event->task).started < 0;
        return;
    }
    counts[endings[event->type].tally] += is_measured;
    counts[TALLY_JOBS_ABANDONED] += is_measured && event->reason == REASON_GAVE_UP && !job->gave_up;
    write_row(measures, job, event->task, event->time,
              event->reason == REASON_WITHDRAWN ? "withdrawn" : endings[event->type].state);
    if (event->type == EVENT_LOST) {
        note_least(measures->state.frameworks.at[job->framework], job->demand);
        return;
    }
    take_task_span(measures, job, event->task);
    if (job->open == 1)
        take_job_spans(measures, job);
}

void work_close(Measures *measures)
{
    g_autoptr(GPtrArray) jobs = state_dup_jobs(&measures->state);

    for (guint i = 0; i < jobs->len; i++) {
        const JobState *job = jobs->pdata[i];

        for (uint32_t task = 0; task < job->task_count; task++)
            if (job_task(job, task).is != TASK_IS_OVER) {
                write_row(measures, job, task, -1, job_task(job, task).is == TASK_IS_RUNNING ? "running" : "waiting");
                take_task_span(measures, job, task);
            }
        take_job_spans(measures, job);
        tally_of(job)->counts[TALLY_TASKS_WAITING] += job->waiting;
    }
}
