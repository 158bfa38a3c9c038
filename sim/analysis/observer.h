/* Fairness and starvation over time. An observation divides the cluster afresh and looks for the starved.
 *
 * One is taken at every change, which is exact, for as long as that costs little beside the run. Where changes come
 * faster, one observation at a random moment of a short stretch stands for that stretch. So nothing depends on
 * `sample`, and nothing can fall into step with ticks or periodic jobs. */
#pragma once

#include "analysis/starvation.h"
#include "base/random.h"

/* Every moment from the warmup to @since has been weighed just once, and @since <= @due. */
struct Observer {
    Measures *measures;
    SimTime due;              /* the next observation */
    SimTime since;            /* the last one stands for the time from here */
    SimTime quiet_until;      /* no change before this calls for another */
    bool awaits_probe;        /* the one that is due stands for the time from @since to @quiet_until */
    uint64_t work, last_work; /* of the exact ones so far, and of the last of any kind */
    Random random;

    /* The last one. Shares are summed over the frameworks. */
    double fair_share, shortfall;
    double jain; /* NAN if it means nothing */
    StarvationSearch starvation;
};

Observer *observer_new(Measures *measures);
void observer_free(Observer *observer);
void observer_mark(const Observer *observer);

/* Before @event is applied to the state. */
void observer_see(Observer *observer, const Event *event);

/* Something has changed at @time. */
static inline void observer_touch(Observer *observer, SimTime time)
{
    observer->due = MIN(observer->due, MAX(time, observer->quiet_until));
}

void observer_take_due(Observer *observer);

/* The state has been as it is now up to @time. */
static inline void observer_advance(Observer *observer, SimTime time)
{
    while (observer->due < time)
        observer_take_due(observer);
}

/* After the times of waiting are complete. */
void observer_close(Observer *observer);
