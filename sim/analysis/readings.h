/* Fairness and starvation over time. A reading divides the cluster afresh and looks for the starved.
 *
 * One is taken at every change, which is exact, for as long as that costs little beside the run. Where changes come
 * faster, one reading at a random moment of a short stretch stands for that stretch. So nothing depends on `sample`,
 * and nothing can fall into step with ticks or periodic jobs. */
#pragma once

#include "analysis/starvation.h"
#include "base/random.h"

struct Readings {
    Measures *measures;
    SimTime due;               /* the next reading */
    SimTime since;             /* the last one stands for the time from here */
    SimTime quiet_until;       /* no change before this calls for another */
    bool awaits_probe;         /* the one that is due stands for the time from @since to @quiet_until */
    uint64_t work, probe_work; /* of the exact ones so far, and of the others */
    Random random;

    /* The last one. Shares are summed over the frameworks. */
    double fair_share, shortfall;
    double jain; /* NAN if it means nothing */
    StarvationSearch starvation;
};

Readings *readings_new(Measures *measures);
void readings_free(Readings *readings);
void readings_mark(const Readings *readings);

/* Before @event is applied to the state. */
void readings_see(Readings *readings, const Event *event);

/* Something has changed at @time. */
static inline void readings_touch(Readings *readings, SimTime time)
{
    readings->due = MIN(readings->due, MAX(time, readings->quiet_until));
}

void readings_take_due(Readings *readings);

/* The state has been as it is now up to @time. */
static inline void readings_advance(Readings *readings, SimTime time)
{
    while (readings->due < time)
        readings_take_due(readings);
}

/* After the times of waiting are complete. */
void readings_close(Readings *readings);
