/* Running tasks. */
#include "cluster/master/master.h"

#include "cluster/framework/framework.h"

static Event *log_task(Cluster *cluster, EventType type, const Task *task)
{
    Event *event =
        event_log_place(cluster->log, type, task->job->framework->id, task->role, task->agent, task->resources);

    event->job = task->job->id;
    event->task = task->index;
    return event;
}

/* Whether the run has to wait for it. A job's `duration` may give some of its tasks `forever`. */
static bool is_finite_but_for_its_draw(const Task *task)
{
    return task->ends == TIME_FOREVER && job_is_finite(task->job->spec);
}

static void set_timer(Cluster *cluster, Task *task)
{
    task->ends = time_add(cluster->now, job_task_duration(task->job, task->index));
    task->timers += task->ends != TIME_FOREVER;
    agenda_add(cluster, task->ends, DUE_TASK_ENDS, task);
}

void master_launch(Cluster *cluster, Task *task, Reason reason)
{
    task->phase = TASK_RUNNING;
    task->is_held_up = cluster->agents.at[task->agent].silent;
    set_timer(cluster, task);
    list_append(&cluster->agents.at[task->agent].tasks, &task->agent_link, task);
    log_task(cluster, EVENT_LAUNCH, task)->reason = (uint8_t)reason;
    cluster->finite_work -= is_finite_but_for_its_draw(task);
    cluster->last_progress = cluster->now;
}

void master_end_task(Cluster *cluster, Task *task, EventType how, Reason reason)
{
    Framework *framework = task->job->framework;

    task->phase = TASK_STOPPED;
    list_remove(&cluster->agents.at[task->agent].tasks, &task->agent_link);
    log_task(cluster, how, task)->reason = (uint8_t)reason;
    master_post(cluster, call_at_place(CALL_FINISH, framework->id, task->role, task->agent, task->resources));
    cluster->finite_work += is_finite_but_for_its_draw(task);
    if (how != EVENT_LOST)
        cluster->finite_work -= job_is_finite(task->job->spec);
    if (how == EVENT_LOST || (how == EVENT_FINISH && scheduler_minds_finish(task)))
        agenda_send_notice(cluster,
                           (Notice){how == EVENT_LOST ? NOTICE_LOST : NOTICE_FINISHED, framework, .task = task});
    else
        task_forget(cluster, task);
}

void master_catch_up_task(Cluster *cluster, Task *task)
{
    bool begins = task->is_held_up;

    task->is_held_up = false;
    if (begins)
        set_timer(cluster, task);
    else if (task->ends <= cluster->now)
        master_end_task(cluster, task, EVENT_FINISH, REASON_NONE);
}

/* The timer of a task that was lost still fires. */
void master_task_timer(Cluster *cluster, Task *task)
{
    task->timers--;
    if (task->phase == TASK_RUNNING && task->ends == cluster->now && !cluster->agents.at[task->agent].silent)
        master_end_task(cluster, task, EVENT_FINISH, REASON_NONE);
    else if (task->phase == TASK_GONE)
        task_forget(cluster, task);
}
