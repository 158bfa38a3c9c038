/* How much of a trace's workload differs from seed to seed. */
#pragma once

#include "trace/trace.h"

typedef enum {
    VARIETY_NONE,  /* no job is drawn at random, as in an imported log */
    VARIETY_MINOR, /* most jobs are listed, and the same on every seed */
    VARIETY_FULL,
} Variety;

Variety variety_of(const Trace *trace);

/* For comparison.json. */
const char *variety_name(Variety variety);

/* A line on how far a result holds, or "". */
const char *variety_get_caveat(Variety variety);
