/* Which frameworks an inquiry follows, and when. It follows all throughout, unless that proves much more work than the
 * run was. It then follows each in one of every few windows of time, and weighs what it sees accordingly. The choice
 * goes by counts of work, not by the clock, so the answer is the same on any machine. */
#pragma once

#include "base/ids.h"
#include "base/time.h"

#include <stdbool.h>

/* A zeroed one follows all throughout. */
typedef struct {
    SimTime window;   /* the length of each; 0 if it may not sample */
    uint64_t windows; /* in the run */
    uint64_t stride;  /* it follows one in so many; 0 or 1 for all */
    bool has_sampled;
    int64_t thrift; /* it does so many times less work than is usual */
    int64_t credit; /* the work that it may do before it follows fewer */
    uint64_t work_so_far, events_so_far;
} Sampling;

Sampling sampling_for_run(SimTime length, SimTime allocation_interval, unsigned thrift);

/* Takes the counts since the inquiry began, and how many frameworks wait. True if it follows others from now on. */
bool sampling_adapt(Sampling *sampling, uint64_t work, uint64_t events, uint32_t waiting, SimTime now);

/* Before a piece of @work that cannot be broken off. True if it follows fewer, so as to make that less. */
bool sampling_foresee(Sampling *sampling, uint64_t work, uint32_t waiting);

static inline bool sampling_follows(const Sampling *sampling, FrameworkId id, SimTime time)
{
    return sampling->stride <= 1 || ((uint64_t)(time / sampling->window) + id) % sampling->stride == 0;
}

/* What a moment of a framework that it follows counts for, from @time. Lowers @until to when that changes. */
double sampling_weight(const Sampling *sampling, SimTime time, SimTime *until);
