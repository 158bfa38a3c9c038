/* The questions asked of a plan, and their answers once its runs are there. A variant is given by its index. */
#pragma once

#include "compare/requirement.h"
#include "compare/statistics.h"

typedef struct {
    const Plan *plan;
    VEC(Metric *) metrics; /* the standard ones, and then the goal if it is none of them */
    const Metric *goal, *mean_wait;
    VEC(Requirement) requirements;
    json_t *const *results; /* by run; borrowed, and to be set before anything below is asked */
} Comparison;

/* @goal and @requirements may be NULL. Borrows all. NULL on failure. */
Comparison *comparison_new(const Plan *plan, const char *goal, const char *const *requirements, GError **error);
void comparison_free(Comparison *comparison);

static inline json_t *comparison_get_result(const Comparison *comparison, uint32_t variant, uint32_t seed)
{
    return comparison->results[variant * comparison->plan->request.seeds + seed];
}

static inline const char *comparison_get_label(const Comparison *comparison, uint32_t variant)
{
    return comparison->plan->variants.at[variant].label;
}

/* The metric of that name, which must be a standard one. */
const Metric *comparison_get_metric(const Comparison *comparison, const char *name);

typedef struct {
    Interval value;
    Interval difference; /* from the reference, seed by seed */
    bool is_clear;       /* that difference */
} Estimate;

Estimate estimate_of(const double *values, const double *references, uint32_t seeds);
Estimate comparison_estimate(const Comparison *comparison, const Metric *metric, uint32_t variant, uint32_t reference);

uint32_t comparison_count_stuck(const Comparison *comparison, uint32_t variant);

/* A stuck run meets no requirement, since its measures stop short. */
bool comparison_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant, uint32_t seed);
uint32_t comparison_count_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant);

/* Where a requirement breaks along the first axis, for one policy and one value of each other axis. */
typedef struct {
    uint32_t first;   /* the variant with the axis's first value */
    uint32_t failure; /* the first variant in which a seed fails, or NO_ID */
} Breakpoint;

/* Of Breakpoint. Empty if nothing is varied. */
GArray *comparison_dup_breakpoints(const Comparison *comparison, const Requirement *requirement);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
