/* Which frameworks a variant treats worst, by their mean waits. */
#pragma once

#include "compare/plan.h"
#include "compare/statistics.h"

/* @wait counts only if there is a @framework. */
typedef struct {
    const char *framework; /* interned; NULL if there is none */
    Estimate wait;         /* against the first variant */
} FrameworkWait;

typedef struct {
    FrameworkWait longest;     /* waits longest, if any waits */
    FrameworkWait most_harmed; /* its wait grows most, if any clearly grows */
    FrameworkWait most_helped; /* likewise, falls */
} WorstWaits;

/* The mean wait of each framework in each run of a plan. */
typedef struct FrameworkWaits FrameworkWaits;

/* Borrows @plan. */
FrameworkWaits *framework_waits_new(const Plan *plan);

/* @summary may be NULL. */
void framework_waits_add(FrameworkWaits *waits, uint32_t run, const json_t *summary);

/* One for each variant. Frees @waits. */
WorstWaits *framework_waits_take_worst(FrameworkWaits *waits);
