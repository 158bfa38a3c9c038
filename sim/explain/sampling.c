#include "explain/sampling.h"

#include <glib.h>

enum {
    FIRST_CREDIT = 2000000, /* a run that takes less work than this is never sampled */
    WORK_AN_EVENT = 2,
    MOST_WINDOWS = 256,
    PASSES_A_WINDOW = 6,
    LEAST_LOOKS = 8, /* so many windows of frameworks are followed, however much work that is */
    /* Who passed an agent round shows only after a pass, so the first of so many parts of a window counts for nothing.
     */
    PARTS_OF_WINDOW = 5,
};

Sampling sampling_for_run(SimTime length, SimTime allocation_interval, unsigned thrift)
{
    SimTime window = MAX(length / MOST_WINDOWS, PASSES_A_WINDOW * MIN(allocation_interval, TIME_DAY));

    return (Sampling){.window = window,
                      .windows = (uint64_t)(length / window),
                      .stride = 1,
                      .thrift = thrift,
                      .credit = FIRST_CREDIT};
}

static bool thin_out(Sampling *sampling, uint32_t waiting)
{
    if (2 * sampling->stride * LEAST_LOOKS > sampling->windows * waiting)
        return false;
    sampling->stride *= 2;
    return sampling->has_sampled = true;
}

bool sampling_foresee(Sampling *sampling, uint64_t work, uint32_t waiting)
{
    /* If it samples already, or must, it does so again for each window. */
    int64_t affordable = sampling->stride > 1 ? FIRST_CREDIT / 8 : MAX(sampling->credit, FIRST_CREDIT / 8);

    return sampling->window && sampling->thrift * (int64_t)work > affordable && thin_out(sampling, waiting);
}

bool sampling_adapt(Sampling *sampling, uint64_t work, uint64_t events, uint32_t waiting, SimTime now)
{
    if (!sampling->window)
        return false;
    sampling->credit += WORK_AN_EVENT * (int64_t)(events - sampling->events_so_far);
    sampling->credit -= sampling->thrift * (int64_t)(work - sampling->work_so_far);
    sampling->work_so_far = work;
    sampling->events_so_far = events;
    if (sampling->credit < 0 && thin_out(sampling, waiting)) {
        sampling->credit = FIRST_CREDIT / 8;
        return true;
    }
    if (sampling->stride == 1 || now % sampling->window != 0)
        return false;
    if (sampling->credit > FIRST_CREDIT / 2) {
        sampling->stride /= 2;
        sampling->credit = FIRST_CREDIT / 4;
    }
    return true;
}

double sampling_weight(const Sampling *sampling, SimTime time, SimTime *until)
{
    if (sampling->stride <= 1)
        return 1;

    SimTime start = time - time % sampling->window;
    SimTime counted = start + sampling->window / PARTS_OF_WINDOW;
    *until = MIN(*until, time < counted ? counted : start + sampling->window);
    return time < counted ? 0 : (double)sampling->stride * PARTS_OF_WINDOW / (PARTS_OF_WINDOW - 1);
}
