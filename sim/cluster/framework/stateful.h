/* Tasks that reserve their resources and make a volume, launch when those are offered back, restart only there, and
 * release them at the end. Each reserves under a principal of its own, as real schedulers use labels. */
#pragma once

#include "cluster/framework/records.h"

/* For a task that was just taken from a stateful job: the request to reserve its resources. */
const TaskRequest *stateful_reserve(Job *job, const TaskInfo *task);

/* The same for one that the trace placed. Its reservation is made at once, and this returns it as it runs there. */
const TaskInfo *stateful_place(Job *job, const TaskInfo *task);

/* Takes one of the framework's claims off that list: the request to launch it, or to release its reservation. */
const TaskRequest *stateful_use_claim(Framework *framework, uint32_t index);

/* It may be the end of the task's job. */
void stateful_hear(StatefulTask *task, NoticeType notice);

/* For a job that has just been abandoned. */
void stateful_abandon(Job *job);

/* Whether it counts among its framework's waiting tasks. */
static inline bool stateful_needs_offers(StatefulPhase phase)
{
    return phase == STATEFUL_RESERVING || phase == STATEFUL_RESERVED || phase == STATEFUL_SPENT;
}
