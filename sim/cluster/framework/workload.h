/* When jobs and frameworks come, and when jobs are withdrawn. Every job spec has a random stream of its own, and each
 * job a branch of it, so that nothing else in the trace or the run can change a draw. After any of these that changes
 * the jobs, the caller gives the scheduler a turn. */
#pragma once

#include "cluster/framework/records.h"

/* Enters the first arrival of a framework that keeps coming. */
void workload_open_frameworks(RunContext *run, const FrameworkSpec *spec);

/* Enters the arrival after the present one. */
void workload_plan_arrival(RunContext *run, Stream *stream);

/* Enters its first jobs, but for those that come with its start. */
void workload_open(Framework *framework);

/* No more come, and all that it has are abandoned. */
void workload_close(Framework *framework);

/* Whether no more will come. */
bool workload_is_over(const Framework *framework);

/* Each returns false if there was nothing to submit. */
bool workload_submit_listed(Framework *framework);
bool workload_submit_arrival(Stream *stream);

void workload_end_backlog(Stream *stream);

/* It may be the end of @job. */
void workload_give_up(Job *job);
