/* Which of a job's waiting tasks form a task group. */
#pragma once

#include "cluster/framework/records.h"

/* How many tasks must go on one agent together, once @skipped more of those that wait have been taken. */
uint32_t job_next_group(const Job *job, uint32_t skipped);
