/* When things that keep coming come. */
#pragma once

#include "trace/trace.h"

/* The time of the arrival after one at @now, or TIME_FOREVER. */
SimTime arrivals_next(const Arrivals *arrivals, double load, SimTime now, Random *random);
