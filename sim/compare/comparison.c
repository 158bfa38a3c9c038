#include "compare/comparison.h"

static const char *const standard_metrics[] = {
    "wait.mean", "wait.p95",    "wait.max",      "starved_seconds", "fairness",
    "jain",      "utilization", "tasks_started", "offers",
};

const Metric *comparison_get_metric(const Comparison *comparison, const char *name)
{
    VEC_EACH (metric, comparison->metrics)
        if (g_str_equal((*metric)->name, name))
            return *metric;
    return NULL;
}

static bool read_goal(Comparison *comparison, const char *path, GError **error)
{
    g_autoptr(Metric) goal = metric_new(comparison->plan, path, error);

    if (!goal) {
        g_prefix_error(error, "--goal %s: ", path);
        return false;
    }
    comparison->goal = comparison_get_metric(comparison, goal->name);
    if (!comparison->goal)
        comparison->goal = *vec_add(comparison->metrics) = g_steal_pointer(&goal);
    return true;
}

Comparison *comparison_new(const Plan *plan, const char *goal, const char *const *requirements, GError **error)
{
    g_autoptr(Comparison) comparison = g_new0(Comparison, 1);

    comparison->plan = plan;
    for (size_t i = 0; i < G_N_ELEMENTS(standard_metrics); i++) {
        Metric *metric = metric_new(plan, standard_metrics[i], NULL);

        g_assert(metric);
        *vec_add(comparison->metrics) = metric;
    }
    comparison->goal = comparison->mean_wait = comparison_get_metric(comparison, "wait.mean");
    if (goal && !read_goal(comparison, goal, error))
        return NULL;
    for (; requirements && *requirements; requirements++)
        if (!requirement_parse(vec_add(comparison->requirements), plan, *requirements, error)) {
            g_prefix_error(error, "--require %s: ", *requirements);
            return NULL;
        }
    return g_steal_pointer(&comparison);
}

void comparison_free(Comparison *comparison)
{
    VEC_EACH (metric, comparison->metrics)
        metric_free(*metric);
    VEC_EACH (requirement, comparison->requirements)
        g_clear_pointer(&requirement->metric, metric_free);
    vec_free(comparison->metrics);
    vec_free(comparison->requirements);
    g_free(comparison);
}

Estimate estimate_of(const double *values, const double *references, uint32_t seeds)
{
    Interval value = interval_of(values, seeds);
    Interval difference = interval_of_differences(values, references, seeds);

    return (Estimate){value, difference, difference_is_clear(difference, value.mean - difference.mean)};
}

static double *dup_values(const Comparison *comparison, const Metric *metric, uint32_t variant)
{
    double *values = g_new(double, comparison->plan->request.seeds);

    for (uint32_t seed = 0; seed < comparison->plan->request.seeds; seed++)
        values[seed] = metric_read(metric, result_get_summary(comparison_get_result(comparison, variant, seed)),
                                   !metric->higher_is_better);
    return values;
}

Estimate comparison_estimate(const Comparison *comparison, const Metric *metric, uint32_t variant, uint32_t reference)
{
    g_autofree double *values = dup_values(comparison, metric, variant);
    g_autofree double *references = dup_values(comparison, metric, reference);

    return estimate_of(values, references, comparison->plan->request.seeds);
}

uint32_t comparison_count_stuck(const Comparison *comparison, uint32_t variant)
{
    uint32_t count = 0;

    for (uint32_t seed = 0; seed < comparison->plan->request.seeds; seed++)
        count += result_is_stuck(comparison_get_result(comparison, variant, seed));
    return count;
}

bool comparison_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant, uint32_t seed)
{
    const json_t *result = comparison_get_result(comparison, variant, seed);

    return !result_is_stuck(result) && requirement_is_met(requirement, result_get_summary(result));
}

uint32_t comparison_count_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant)
{
    uint32_t count = 0;

    for (uint32_t seed = 0; seed < comparison->plan->request.seeds; seed++)
        count += comparison_passes(comparison, requirement, variant, seed);
    return count;
}

GArray *comparison_dup_breakpoints(const Comparison *comparison, const Requirement *requirement)
{
    const Plan *plan = comparison->plan;
    GArray *breakpoints = g_array_new(FALSE, FALSE, sizeof(Breakpoint));
    uint32_t stride = 1;

    for (uint32_t i = 1; i < plan->axes.count; i++)
        stride *= plan->axes.at[i].count;
    for (uint32_t first = 0; plan->axes.count > 0 && first < plan->variants.count; first++) {
        Breakpoint breakpoint = {first, NO_ID};

        if (plan->variants.at[first].values[0] != plan->axes.at[0].values[0])
            continue;
        for (uint32_t i = plan->axes.at[0].count; i-- > 0;)
            if (comparison_count_passes(comparison, requirement, first + i * stride) < plan->request.seeds)
                breakpoint.failure = first + i * stride;
        g_array_append_val(breakpoints, breakpoint);
    }
    return breakpoints;
}
