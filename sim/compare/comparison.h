/* The questions asked of a plan, and their answers once its runs are there. A variant is given by its index. */
#pragma once

#include "compare/digest.h"
#include "compare/distributions.h"
#include "compare/framework_waits.h"
#include "compare/relative.h"
#include "compare/results.h"

/* @goal and @mean_wait are among @metrics. All that is worked out from @results is so once, when they are set. */
typedef struct {
    const Plan *plan;
    VEC(Metric *) metrics; /* the standard ones, the goal, the required ones, and the cluster's others; each once */
    uint32_t reported;     /* how many of them go into the files: all but those others */
    const Metric *goal, *mean_wait;
    Requirements requirements;

    /* From comparison_set_results(), which must come before anything below is asked */
    Results results;
    RunDigest *digests;        /* by run */
    Work *bounded_work;        /* by run, and then by requirement: the tasks that it is about */
    bool *met;                 /* by run, and then by requirement */
    RelativeFinding *relative; /* by variant, and then by requirement */
    GHashTable *observed;      /* from a Metric, or a Requirement, to its Observations */
    WorstWaits *worst_waits;   /* by variant */
    Percentiles *percentiles;  /* likewise */
} Comparison;

/* @goal and @requirements may be NULL. Borrows all. NULL on failure. */
Comparison *comparison_new(const Plan *plan, const char *goal, const char *const *requirements, GError **error);
void comparison_free(Comparison *comparison);

/* Borrows @results, which must have every run of the plan's seed counts, and reads each once. */
void comparison_set_results(Comparison *comparison, Results results);

static inline const json_t *comparison_get_result(const Comparison *comparison, uint32_t variant, uint32_t seed)
{
    return results_get(comparison->results, variant * comparison->plan->request.seeds + seed);
}

static inline const char *comparison_get_label(const Comparison *comparison, uint32_t variant)
{
    return comparison->plan->variants.at[variant].label;
}

/* The metric of that name, or NULL. */
const Metric *comparison_get_metric(const Comparison *comparison, const char *name);

/* By seed, for as many as @variant has had. */
const double *comparison_get_values(const Comparison *comparison, const Metric *metric, uint32_t variant);

double comparison_mean(const Comparison *comparison, const Metric *metric, uint32_t variant);

/* These go by the seeds that both variants have had. */
double comparison_mean_beside(const Comparison *comparison, const Metric *metric, uint32_t variant, uint32_t other);
Estimate comparison_estimate(const Comparison *comparison, const Metric *metric, uint32_t variant, uint32_t reference);

/* Of Metric, borrowed: those in which @variant is clearly worse than @reference. */
GPtrArray *comparison_dup_worsened(const Comparison *comparison, uint32_t variant, uint32_t reference);

/* The tasks that @scope is about, which is a metric of the cluster or that of a requirement. */
Work comparison_get_work(const Comparison *comparison, const Metric *scope, uint32_t run);

uint32_t comparison_count_stuck(const Comparison *comparison, uint32_t variant);

/* In what is held against @requirement. */
Estimate comparison_estimate_bounded(const Comparison *comparison, const Requirement *requirement, uint32_t variant,
                                     uint32_t reference);

/* For a relative @requirement, against the first variant. */
RelativeFinding comparison_judge_relative(const Comparison *comparison, const Requirement *requirement,
                                          uint32_t variant);

/* In these, a @requirement of NULL stands for all of them. */
bool comparison_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant, uint32_t seed);
uint32_t comparison_count_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant);

/* An absolute bound must be kept on every seed, and a relative one by the means. */
bool comparison_meets(const Comparison *comparison, const Requirement *requirement, uint32_t variant);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
