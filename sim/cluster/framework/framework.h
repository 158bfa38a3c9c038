/* One framework's life, and what goes on around its scheduler's decisions, whoever makes them. */
#pragma once

#include "cluster/framework/records.h"

/* @arrival counts from 1 for frameworks that come and go, and is 0 for others. The caller gives it a scheduler, and
 * then declares it. It is in the arena of the run's pool. */
Framework *framework_new(RunContext *run, JobTable *jobs, FrameworkId id, const FrameworkSpec *spec, uint64_t arrival);
void framework_declare(Framework *framework);
void framework_clear(Framework *framework);
void framework_mark(const Framework *framework);

/* It subscribes with the roles suppressed that it has no use for yet. */
void framework_start(Framework *framework);

/* Notices that are on their way still come, and its scheduler answers them. */
void framework_stop(Framework *framework);

/* Returns whether the scheduler should now have a turn. */
bool framework_receive(Framework *framework, const Notice *notice);

/* Lets the scheduler do whatever there is to do, until it has to think. Returns whether the framework should stop,
 * since it was to do so when it is done. */
bool framework_take_turn(Framework *framework);
void framework_end_thought(Framework *framework);

/* Aborts unless its counts and queues agree with its jobs. */
void framework_check(const Framework *framework);
