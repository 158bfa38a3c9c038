#include "cluster/master/tasks.h"

#include "cluster/master/mailbox.h"

static void log_task(Master *master, EventType type, const MasterTask *task, Reason reason)
{
    const TaskInfo *info = &task->info;
    Event *event = event_log_place(master->run->log, type, task->framework, info->role, info->agent, info->resources);

    event->job = info->id.job;
    event->task = info->id.index;
    event->reason = (uint8_t)reason;
}

/* The run does not wait for such a task while it runs. */
static bool is_finite_but_for_its_draw(const MasterTask *task)
{
    return task->ends == TIME_FOREVER && task->info.is_finite;
}

static TimerId set_timer(Master *master, MasterTask *task)
{
    task->ends = time_add(master_now(master), task->info.duration);
    return master_set_timer(master, task->ends, DUE_TASK_ENDS, task);
}

void master_launch(Master *master, FrameworkId framework, const TaskInfo *info, Reason reason)
{
    Agent *agent = &master->agents.at[info->agent];
    uint32_t slot = slab_add(&master->task_slab);
    MasterTask *task = slab_at(&master->task_slab, slot);

    task->info = *info;
    task->framework = framework;
    task->slot = slot;
    task->is_held_up = agent->silent;
    task->first_timer = set_timer(master, task);
    list_append(&agent->tasks, &task->agent_link, task);
    list_append(&master->frameworks.at[framework]->tasks, &task->framework_link, task);
    log_task(master, EVENT_LAUNCH, task, reason);
    context_count_work(master->run, -is_finite_but_for_its_draw(task));
    master->run->progress.last_launch = master_now(master);
}

void master_end_task(Master *master, MasterTask *task, EventType how, Reason reason)
{
    const TaskInfo *info = &task->info;
    NoticeType type = how == EVENT_LOST                           ? NOTICE_LOST
                      : how == EVENT_FINISH && info->wants_finish ? NOTICE_FINISHED
                                                                  : NOTICE_CLOSED;
    Notice notice = notice_of_task(type, task->framework, info);

    g_queue_unlink(&master->agents.at[info->agent].tasks, &task->agent_link);
    g_queue_unlink(&master->frameworks.at[task->framework]->tasks, &task->framework_link);
    log_task(master, how, task, reason);
    master_post(master, task_call(CALL_FINISH, task->framework, info));
    context_count_work(master->run, is_finite_but_for_its_draw(task) - (how != EVENT_LOST && info->is_finite));
    task->ends = TIME_FOREVER;
    slab_remove(&master->task_slab, task->slot);
    if (type == NOTICE_CLOSED)
        network_hand_notice(&master->run->network, &notice);
    else
        network_send_notice(&master->run->network, &notice);
}

static int compare_ranks(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return COMPARE(((const MasterTask *)a)->info.rank, ((const MasterTask *)b)->info.rank);
}

void master_end_tasks_of(Master *master, MasterFramework *framework, EventType how, Reason reason)
{
    g_queue_sort(&framework->tasks, compare_ranks, NULL);
    LIST_EACH (MasterTask, task, framework->tasks)
        master_end_task(master, task, how, reason);
}

void master_catch_up_task(Master *master, MasterTask *task)
{
    bool begins = task->is_held_up;

    task->is_held_up = false;
    if (begins)
        set_timer(master, task);
    else if (task->ends <= master_now(master))
        master_end_task(master, task, EVENT_FINISH, REASON_NONE);
}

void master_task_timer(Master *master, MasterTask *task)
{
    bool is_its_own = master->run->agenda.firing >= task->first_timer;

    if (is_its_own && task->ends == master_now(master) && !master->agents.at[task->info.agent].silent)
        master_end_task(master, task, EVENT_FINISH, REASON_NONE);
}

const Resources *master_unused_on(const Master *master, const Agent *agent)
{
    const Resources *unused = agent->total;

    LIST_EACH (MasterTask, task, agent->tasks)
        unused = resources_subtract(master->run->pool, unused, task->info.resources);
    return unused;
}
