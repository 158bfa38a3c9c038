/* Running tasks. */
#pragma once

#include "cluster/master/records.h"

/* The caller tells the allocator. */
void master_launch(Master *master, FrameworkId framework, const TaskInfo *info, Reason reason);
void master_task_timer(Master *master, MasterTask *task);

/* For a task whose agent has been silent: it may have ended meanwhile, or have yet to begin. */
void master_catch_up_task(Master *master, MasterTask *task);

/* Ends it with EVENT_FINISH, EVENT_LOST or EVENT_KILL, and gives up its record. */
void master_end_task(Master *master, MasterTask *task, EventType how, Reason reason);

/* The same for each of its tasks, by their ranks. */
void master_end_tasks_of(Master *master, MasterFramework *framework, EventType how, Reason reason);

/* What no task uses of the agent. */
const Resources *master_unused_on(const Master *master, const Agent *agent);

static inline Call task_call(CallType type, FrameworkId framework, const TaskInfo *task)
{
    return call_at_place(type, framework, task->role, task->agent, task->resources);
}
