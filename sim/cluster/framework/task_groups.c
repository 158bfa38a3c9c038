#include "cluster/framework/task_groups.h"

/* Restarts first, as they are older. */
static uint32_t waiting_task_at(const Job *job, uint32_t skipped)
{
    uint32_t restarts = job->restarts.count;

    return skipped < restarts ? job->restarts.at[restarts - 1 - skipped] : job->next_task + (skipped - restarts);
}

/* The tasks of a group are lost together, so they wait in a row. */
uint32_t job_next_group(const Job *job, uint32_t skipped)
{
    uint32_t size = job->spec->options->group;
    uint32_t count = 1;

    while (count < size && skipped + count < job_waiting_tasks(job) &&
           waiting_task_at(job, skipped + count) / size == waiting_task_at(job, skipped) / size)
        count++;
    return count;
}
