/* Waiting jobs. Jobs that ask for the same share a queue, so a long wait costs one test for each shape, not one for
 * each job. */
#pragma once

#include "cluster/framework/size_tree.h"

void queues_add(Job *job);
void queues_remove(Job *job);

/* For a picky job in a queue, after its waiting tasks have changed or it has made its shared volume. */
void queues_reshape(const Job *job);
void queues_clear(JobQueues *queues);

enum { MANY_QUEUES = 64 };

/* Whether a search of the size tree is worth more than a walk through the ready queues. */
static inline bool queues_are_many(const Framework *framework)
{
    return framework->queues.ready.count >= MANY_QUEUES && context_takes_short_cuts(framework->run);
}

/* A walk through the ready queues that passes over those whose threshold cannot be met. */
typedef struct {
    bool (*may_meet)(const Threshold *threshold, void *data); /* as in a SizeSearch */
    void *data;
    uint32_t misses, patience; /* from 0: it searches again only after more misses than its patience */
} QueueWalk;

uint32_t queues_search_on(JobQueues *queues, QueueWalk *walk, uint32_t from);

/* The queue at @index has not fitted. Returns the index of the next that may, or one past the last. */
static inline uint32_t queues_walk_on(Framework *framework, QueueWalk *walk, uint32_t index)
{
    if (!queues_are_many(framework) || walk->misses++ < walk->patience || index + 1 == framework->queues.ready.count)
        return index + 1;
    return queues_search_on(&framework->queues, walk, index + 1);
}

/* The index of the first ready queue whose rank is no lower than @rank. */
uint32_t queues_find(const JobQueues *queues, uint64_t rank);

/* With `misfit: stop`: behind all others of its priority. */
void queues_put_last_in_line(Job *job);

/* How many jobs of the ready queues have a rank below @end. */
uint32_t queues_count_before(const JobQueues *queues, uint64_t end);

/* The first sets the ready queues aside for their backoff, of up to @longest, but for gangs and jobs with input, which
 * have waits of their own. The second takes back those whose rest is over. Each returns when the first of the rests
 * that it looked at ends, or TIME_FOREVER. */
SimTime queues_rest(JobQueues *queues, SimTime now, SimTime longest);
SimTime queues_wake(JobQueues *queues, SimTime now);

/* Counts through them all, resting or not. NULL past the last. */
static inline const JobQueue *queues_at(const JobQueues *queues, uint32_t index)
{
    if (index < queues->ready.count)
        return queues->ready.at[index];
    index -= queues->ready.count;
    return index < queues->resting.count ? queues->resting.at[index] : NULL;
}

/* Aborts unless they are as their types say. */
void queues_check(const JobQueues *queues);
