#include "compare/comparison.h"

#include <math.h>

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
    g_autoptr(Metric) goal = metric_new(comparison->plan->catalog, path, error);

    if (!goal) {
        g_prefix_error(error, "--goal %s: ", path);
        return false;
    }
    comparison->goal = comparison_get_metric(comparison, goal->name);
    if (!comparison->goal)
        comparison->goal = *vec_add(comparison->metrics) = g_steal_pointer(&goal);
    return true;
}

/* Unless it is there. No path can name a resource that has a dot in its name. */
static void add_metric(Comparison *comparison, const char *path)
{
    Metric *metric = comparison_get_metric(comparison, path) ? NULL : metric_new(comparison->plan->catalog, path, NULL);

    if (metric)
        *vec_add(comparison->metrics) = metric;
}

static void add_other_metrics(Comparison *comparison)
{
    g_autoptr(GPtrArray) paths = metric_dup_directed_paths(comparison->plan->catalog);

    comparison->reported = comparison->metrics.count;
    for (guint i = 0; i < paths->len; i++)
        add_metric(comparison, paths->pdata[i]);
}

Comparison *comparison_new(const Plan *plan, const char *goal, const char *const *requirements, GError **error)
{
    g_autoptr(Comparison) comparison = g_new0(Comparison, 1);

    comparison->plan = plan;
    comparison->observed = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)observations_free);
    for (size_t i = 0; i < G_N_ELEMENTS(standard_metrics); i++) {
        Metric *metric = metric_new(plan->catalog, standard_metrics[i], NULL);

        g_assert(metric);
        *vec_add(comparison->metrics) = metric;
    }
    comparison->goal = comparison->mean_wait = comparison_get_metric(comparison, "wait.mean");
    if (goal && !read_goal(comparison, goal, error))
        return NULL;
    if (!requirements_parse(&comparison->requirements, plan->catalog, requirements, error))
        return NULL;
    VEC_EACH (requirement, comparison->requirements)
        add_metric(comparison, requirement->metric->name);
    add_other_metrics(comparison);
    return g_steal_pointer(&comparison);
}

void comparison_free(Comparison *comparison)
{
    VEC_EACH (metric, comparison->metrics)
        metric_free(*metric);
    requirements_clear(&comparison->requirements);
    g_hash_table_unref(comparison->observed);
    g_free(comparison->worst_waits);
    g_free(comparison->digests);
    g_free(comparison->percentiles);
    g_free(comparison->bounded_work);
    g_free(comparison->met);
    g_free(comparison->relative);
    vec_free(comparison->metrics);
    g_free(comparison);
}

/* What is held against a bound, given the value of its metric. */
static double bounded_value(const Comparison *comparison, const double *values, uint32_t run)
{
    return comparison->digests[run].is_stuck ? INFINITY : values[run];
}

/* @lists has one by run for each metric, and then for each requirement. The first variant's runs must come first. */
static void read_summary(Comparison *comparison, uint32_t run, const json_t *summary, double *const *lists)
{
    size_t place = (size_t)run * comparison->requirements.count;

    comparison->digests[run] = run_digest_of(comparison->mean_wait, summary);
    VEC_EACH (metric, comparison->metrics)
        (*lists++)[run] = metric_read(*metric, summary, !(*metric)->higher_is_better);
    VEC_EACH (requirement, comparison->requirements) {
        double *values = *lists++;

        values[run] = metric_read(requirement->metric, summary, requirement->is_upper);
        comparison->bounded_work[place] = metric_read_work(requirement->metric, summary);
        comparison->met[place++] = requirement_is_met(
            requirement, summary, bounded_value(comparison, values, run % comparison->plan->request.seeds));
    }
}

static void read_variant(Comparison *comparison, uint32_t variant, double *const *lists, FrameworkWaits *waits)
{
    uint32_t seeds = comparison->plan->request.seeds;
    Distributions pooled = {0};

    for (uint32_t run = variant * seeds; run < (variant + 1) * seeds; run++) {
        const json_t *result = results_get(comparison->results, run);

        read_summary(comparison, run, result_get_summary(result), lists);
        framework_waits_add(waits, run, result_get_summary(result));
        distributions_add(&pooled, result);
    }
    comparison->percentiles[variant] = distributions_take_percentiles(&pooled);
}

static void keep_observed(Comparison *comparison, void *key, const Metric *metric, double *values)
{
    const Plan *plan = comparison->plan;

    g_hash_table_insert(
        comparison->observed, key,
        observations_take_uneven(values, plan->variants.count, plan->request.seeds, plan->seed_counts, metric->extent));
}

static RelativeFinding judge_variant(const Comparison *comparison, const Requirement *requirement, uint32_t variant)
{
    const double *values = observations_get_values(g_hash_table_lookup(comparison->observed, requirement), 0);
    uint32_t seeds = comparison->plan->request.seeds;
    g_autofree SeedPair *pairs = g_new(SeedPair, seeds);

    for (uint32_t seed = 0; seed < seeds; seed++)
        pairs[seed] = (SeedPair){bounded_value(comparison, values, variant * seeds + seed),
                                 bounded_value(comparison, values, seed),
                                 comparison_passes(comparison, requirement, variant, seed)};
    return relative_judge(requirement, pairs, seeds);
}

static void judge_relative(Comparison *comparison)
{
    size_t count = (size_t)comparison->plan->variants.count * comparison->requirements.count;

    comparison->relative = g_new0(RelativeFinding, count);
    for (size_t i = 0; i < count; i++) {
        const Requirement *requirement = &comparison->requirements.at[i % comparison->requirements.count];

        if (requirement->is_relative)
            comparison->relative[i] =
                judge_variant(comparison, requirement, (uint32_t)(i / comparison->requirements.count));
    }
}

void comparison_set_results(Comparison *comparison, Results results)
{
    const Plan *plan = comparison->plan;
    uint32_t runs = plan_run_count(plan);
    size_t bounds = MAX((size_t)runs * comparison->requirements.count, 1);
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    FrameworkWaits *waits = framework_waits_new(plan);

    g_assert(!comparison->digests);
    comparison->results = results;
    comparison->digests = g_new(RunDigest, runs);
    comparison->bounded_work = g_new(Work, bounds);
    comparison->met = g_new(bool, bounds);
    comparison->percentiles = g_new(Percentiles, plan->variants.count);
    while (lists->len < comparison->metrics.count + comparison->requirements.count)
        g_ptr_array_add(lists, g_new(double, runs));

    double *const *next = (double *const *)lists->pdata;
    for (uint32_t variant = 0; variant < plan->variants.count; variant++)
        read_variant(comparison, variant, next, waits);
    VEC_EACH (metric, comparison->metrics)
        keep_observed(comparison, *metric, *metric, *next++);
    VEC_EACH (requirement, comparison->requirements)
        keep_observed(comparison, requirement, requirement->metric, *next++);
    judge_relative(comparison);
    comparison->worst_waits = framework_waits_take_worst(waits);
}

const double *comparison_get_values(const Comparison *comparison, const Metric *metric, uint32_t variant)
{
    return observations_get_values(g_hash_table_lookup(comparison->observed, metric), variant);
}

double comparison_mean(const Comparison *comparison, const Metric *metric, uint32_t variant)
{
    return observations_mean(g_hash_table_lookup(comparison->observed, metric), variant);
}

double comparison_mean_beside(const Comparison *comparison, const Metric *metric, uint32_t variant, uint32_t other)
{
    return observations_mean_beside(g_hash_table_lookup(comparison->observed, metric), variant, other);
}

Estimate comparison_estimate(const Comparison *comparison, const Metric *metric, uint32_t variant, uint32_t reference)
{
    return observations_estimate(g_hash_table_lookup(comparison->observed, metric), variant, reference);
}

GPtrArray *comparison_dup_worsened(const Comparison *comparison, uint32_t variant, uint32_t reference)
{
    GPtrArray *worsened = g_ptr_array_new();

    VEC_EACH (metric, comparison->metrics)
        if (comparison_estimate(comparison, *metric, variant, reference).clear_change == -metric_good_sign(*metric))
            g_ptr_array_add(worsened, *metric);
    return worsened;
}

Work comparison_get_work(const Comparison *comparison, const Metric *scope, uint32_t run)
{
    const Requirements *all = &comparison->requirements;

    for (uint32_t i = 0; i < all->count; i++)
        if (all->at[i].metric == scope)
            return comparison->bounded_work[(size_t)run * all->count + i];
    g_assert(!scope->who);
    return comparison->digests[run].work;
}

uint32_t comparison_count_stuck(const Comparison *comparison, uint32_t variant)
{
    uint32_t count = 0;

    for (uint32_t seed = 0; seed < comparison->plan->request.seeds; seed++)
        count += comparison->digests[variant * comparison->plan->request.seeds + seed].is_stuck;
    return count;
}

Estimate comparison_estimate_bounded(const Comparison *comparison, const Requirement *requirement, uint32_t variant,
                                     uint32_t reference)
{
    return observations_estimate(g_hash_table_lookup(comparison->observed, requirement), variant, reference);
}

RelativeFinding comparison_judge_relative(const Comparison *comparison, const Requirement *requirement,
                                          uint32_t variant)
{
    const Requirements *all = &comparison->requirements;

    return comparison->relative[(size_t)variant * all->count + (size_t)(requirement - all->at)];
}

bool comparison_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant, uint32_t seed)
{
    const Requirements *all = &comparison->requirements;
    size_t run = (size_t)variant * comparison->plan->request.seeds + seed;

    for (uint32_t i = 0; i < all->count; i++)
        if ((!requirement || &all->at[i] == requirement) && !comparison->met[run * all->count + i])
            return false;
    return true;
}

uint32_t comparison_count_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant)
{
    uint32_t count = 0;

    for (uint32_t seed = 0; seed < comparison->plan->request.seeds; seed++)
        count += comparison_passes(comparison, requirement, variant, seed);
    return count;
}

bool comparison_meets(const Comparison *comparison, const Requirement *requirement, uint32_t variant)
{
    VEC_EACH (each, comparison->requirements)
        if ((!requirement || each == requirement) &&
            !(each->is_relative
                  ? comparison_judge_relative(comparison, each, variant).is_met
                  : comparison_count_passes(comparison, each, variant) == comparison->plan->request.seeds))
            return false;
    return true;
}
