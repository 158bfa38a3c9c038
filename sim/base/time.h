/* Simulated time, in whole nanoseconds, and durations as people write them. */
#pragma once

#include "base/limits.h"
#include "base/number.h"

typedef int64_t SimTime;

#define TIME_MILLISECOND INT64_C(1000000)
#define TIME_SECOND INT64_C(1000000000)
#define TIME_MINUTE (60 * TIME_SECOND)
#define TIME_HOUR (60 * TIME_MINUTE)
#define TIME_DAY (24 * TIME_HOUR)
#define TIME_LIMIT (TIME_DAY * 365 * MAX_YEARS)
#define TIME_FOREVER INT64_MAX

/* Adds a non-negative @span; the sum stops at TIME_FOREVER. */
static inline SimTime time_add(SimTime time, SimTime span)
{
    return time > TIME_FOREVER - span ? TIME_FOREVER : time + span;
}

static inline double time_seconds(SimTime time)
{
    return (double)time / 1e9;
}

/* Rounds non-negative @nanoseconds. Anything past the limit is just past it: still finite, but never reached. */
static inline SimTime time_round(double nanoseconds)
{
    return nanoseconds > (double)TIME_LIMIT ? TIME_LIMIT + 1 : (SimTime)(nanoseconds + 0.5);
}

/* Reads "90", "1.5s", "2 minutes", "1h30m", "-1s" or "forever". */
bool time_parse(const char *text, SimTime *time, GError **error);

/* Exact seconds: "1.5". */
static inline ShortText time_exact(SimTime time)
{
    return number_fixed(time, 9);
}

/* Three significant digits and a unit, for people: "1.25 h". */
ShortText time_rounded(SimTime time);

/* The same for @seconds, which may be far more than a SimTime holds, as sums over tasks are. */
ShortText seconds_rounded(double seconds);
