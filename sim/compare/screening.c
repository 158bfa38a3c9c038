#include "compare/screening.h"

#include "compare/yardstick.h"

#include <math.h>

#define DROPPED "of the tasks are dropped"
#define UNDONE "of the tasks never start"
#define REMOVED "of the tasks are taken out of the workload"

/* @scope is a metric of the cluster, frameworks or roles whose tasks count. */
typedef double (*ReadLapse)(const Comparison *comparison, const Metric *scope, uint32_t run);

static double read_stuck(const Comparison *comparison, const Metric *scope G_GNUC_UNUSED, uint32_t run)
{
    return comparison->digests[run].is_stuck;
}

static double read_dropped(const Comparison *comparison, const Metric *scope, uint32_t run)
{
    return work_dropped_part(comparison_get_work(comparison, scope, run));
}

static double read_undone(const Comparison *comparison, const Metric *scope, uint32_t run)
{
    return work_undone_part(comparison_get_work(comparison, scope, run));
}

static double read_worst_undone(const Comparison *comparison, const Metric *scope G_GNUC_UNUSED, uint32_t run)
{
    return comparison->digests[run].worst_undone;
}

/* A backlog submits a task for each that launches, so one that both runs have tells nothing of their workloads. */
static double count_submitted(const Comparison *comparison, const Metric *scope, uint32_t run, uint32_t other_run)
{
    const Plan *plan = comparison->plan;
    double submitted = comparison_get_work(comparison, scope, run).submitted;
    const json_t *frameworks = scope->who || !*plan->variants.at[run / plan->request.seeds].backlogs
                                   ? NULL
                                   : json_object_get(results_get_summary(comparison->results, run), "frameworks");

    for (size_t i = 0; i < json_array_size(frameworks); i++) {
        const json_t *framework = json_array_get(frameworks, i);
        const char *entry =
            g_hash_table_lookup(plan->catalog->frameworks, json_string_value(json_object_get(framework, "name")));

        if (plan_has_backlog(plan, run, entry) && plan_has_backlog(plan, other_run, entry))
            submitted -= work_of(framework).submitted;
    }
    return submitted;
}

/* The part of the tasks that a policy takes out of the workload. To vary the workload is the user's own question. */
static double read_removed(const Comparison *comparison, const Metric *scope, uint32_t run)
{
    const Plan *plan = comparison->plan;
    const PlanVariant *variant = &plan->variants.at[run / plan->request.seeds];
    double most = 0;

    if (!variant->policy_changes_workload)
        return 0;

    uint32_t step = plan_setting_count(plan) * plan->request.seeds;
    for (uint32_t other = run % step; other < plan_run_count(plan); other += step) {
        double whole = comparison_get_work(comparison, scope, other).submitted;

        if (whole > 0 && plan->variants.at[other / plan->request.seeds].setup->trace == variant->setup->trace)
            most = fmax(most, (count_submitted(comparison, scope, other, run) -
                               count_submitted(comparison, scope, run, other)) /
                                  whole);
    }
    return most;
}

static void add_lapse(Screening *screening, Lapse lapse, ReadLapse read, const Metric *scope, const char *phrase)
{
    const Plan *plan = screening->comparison->plan;
    double *values = g_new(double, plan_run_count(plan));

    for (uint32_t run = 0; run < plan_run_count(plan); run++)
        values[run] = read(screening->comparison, scope, run);
    lapse.observed =
        observations_take_uneven(values, plan->variants.count, plan->request.seeds, plan->seed_counts, (Extent){0, 1});
    lapse.phrase = scope->who ? g_strdup_printf("%s in %s.%s", phrase, scope->scope, scope->who) : g_strdup(phrase);
    *vec_add(screening->lapses) = lapse;
}

/* To meet a requirement may cost others some work, but not the work that the requirement is about. */
static void add_lapses_of_requirement(Screening *screening, const Requirement *requirement)
{
    if (!requirement->is_upper || !requirement->metric->is_of_tasks)
        return;
    add_lapse(screening,
              (Lapse){.reason = "dropped_work", .margin = DROPPED_MARGIN, .is_deliberate = true, .is_absolute = true},
              read_dropped, requirement->metric, DROPPED);
    add_lapse(screening, (Lapse){.reason = "less_work", .margin = UNDONE_MARGIN, .is_absolute = true}, read_removed,
              requirement->metric, REMOVED);
}

static void add_lapses(Screening *screening)
{
    const Metric *cluster = screening->comparison->mean_wait;

    add_lapse(screening, (Lapse){.reason = "stuck", .counts_runs = true}, read_stuck, cluster, "of the runs get stuck");
    VEC_EACH (requirement, screening->comparison->requirements)
        add_lapses_of_requirement(screening, requirement);
    add_lapse(screening, (Lapse){.reason = "unstarted_work", .margin = GROSS_MARGIN, .is_absolute = true}, read_undone,
              cluster, UNDONE);
    add_lapse(screening, (Lapse){.reason = "less_work", .margin = UNDONE_MARGIN}, read_removed, cluster, REMOVED);
    add_lapse(screening, (Lapse){.reason = "dropped_work", .margin = DROPPED_MARGIN, .is_deliberate = true},
              read_dropped, cluster, DROPPED);
    add_lapse(screening, (Lapse){.reason = "unstarted_work", .margin = ONE_FRAMEWORK_MARGIN}, read_worst_undone,
              cluster, "of the worst-served framework's tasks never start");
    add_lapse(screening, (Lapse){.reason = "unstarted_work", .margin = UNDONE_MARGIN}, read_undone, cluster, UNDONE);
}

/* It need not be clear, or a single seed would let any variant through. But then what is dropped must be no less on
 * any seed, and the rest, which moves more by chance, must be past the margin on every seed. */
static bool lapses_more(const Lapse *lapse, uint32_t variant, uint32_t other)
{
    Estimate estimate = observations_estimate(lapse->observed, variant, other);

    if (lapse->counts_runs)
        return estimate.value.mean > estimate.reference.mean + 0.5 / lapse->observed->seeds;
    return estimate.difference.mean > lapse->margin &&
           (estimate.clear_change > 0 || estimate.least_rise >= (lapse->is_deliberate ? 0 : lapse->margin));
}

static void rule_out(Screening *screening, const Lapse *lapse)
{
    uint32_t count = screening->comparison->plan->variants.count;
    uint32_t against = NO_ID;
    double least = INFINITY;

    for (uint32_t variant = 0; variant < count; variant++) {
        double mean = observations_mean(lapse->observed, variant);

        if (mean < least && !screening->rulings[variant].is_yardstick &&
            (lapse->is_absolute || screening_admits(screening, variant))) {
            least = mean;
            against = variant;
        }
    }
    for (uint32_t variant = 0; against != NO_ID && variant < count; variant++)
        if (screening_admits(screening, variant) && lapses_more(lapse, variant, against))
            screening->rulings[variant] = (Ruling){.lapse = lapse, .against = against};
}

Screening *screening_new(const Comparison *comparison)
{
    Screening *screening = g_new0(Screening, 1);
    uint32_t count = comparison->plan->variants.count;

    screening->comparison = comparison;
    screening->rulings = g_new0(Ruling, count);
    for (uint32_t variant = 0; variant < count; variant++)
        screening->rulings[variant] =
            (Ruling){.is_yardstick = yardstick_is_aside(comparison->plan, variant),
                     .fails = !comparison_meets(comparison, NULL, variant),
                     .lacks_goal = !isfinite(comparison_mean(comparison, comparison->goal, variant))};
    add_lapses(screening);
    VEC_EACH (lapse, screening->lapses)
        rule_out(screening, lapse);
    return screening;
}

void screening_free(Screening *screening)
{
    VEC_EACH (lapse, screening->lapses) {
        g_free(lapse->phrase);
        observations_free(lapse->observed);
    }
    vec_free(screening->lapses);
    g_free(screening->rulings);
    g_free(screening);
}

const char *screening_get_reason(const Screening *screening, uint32_t variant)
{
    const Ruling *ruling = &screening->rulings[variant];

    if (ruling->is_yardstick)
        return "yardstick";
    if (ruling->fails)
        return "requirement";
    if (ruling->lacks_goal)
        return "no_goal_value";
    return ruling->lapse ? ruling->lapse->reason : NULL;
}

/* Whether @other is clearly worse in the measure of a requirement that it fails. */
static bool clearly_fails(const Comparison *comparison, uint32_t other, uint32_t variant)
{
    VEC_EACH (requirement, comparison->requirements)
        if (!comparison_meets(comparison, requirement, other) &&
            comparison_estimate_bounded(comparison, requirement, other, variant).clear_change ==
                (requirement->is_upper ? 1 : -1))
            return true;
    return false;
}

/* Each lapse is one more chance of a false winner, so on its own it must also show on every seed. */
static bool plainly_lapses_more(const Lapse *lapse, uint32_t variant, uint32_t other)
{
    Estimate estimate = observations_estimate(lapse->observed, variant, other);

    return estimate.clear_change > 0 && estimate.least_rise > lapse->margin;
}

const Lapse *screening_find_clear_lapse(const Screening *screening, uint32_t variant, uint32_t other)
{
    VEC_EACH (lapse, screening->lapses)
        if (lapse->is_absolute && lapses_more(lapse, variant, other) &&
            (observations_estimate(lapse->observed, variant, other).clear_change > 0 || lapse->observed->seeds == 1))
            return lapse;
    return NULL;
}

bool screening_clearly_favours(const Screening *screening, uint32_t variant, uint32_t other)
{
    const Comparison *comparison = screening->comparison;
    const Ruling *own = &screening->rulings[variant];
    const Ruling *others = &screening->rulings[other];
    bool passes_alone = !own->fails && others->fails;
    bool is_better = comparison_estimate(comparison, comparison->goal, variant, other).clear_change ==
                     metric_good_sign(comparison->goal);

    if (own->lacks_goal || (own->fails && !others->fails))
        return false;
    is_better |= passes_alone && clearly_fails(comparison, other, variant);
    VEC_EACH (lapse, screening->lapses) {
        if (lapses_more(lapse, variant, other) && (lapse->is_absolute || !(passes_alone || others->lacks_goal)))
            return false;
        if (lapses_more(lapse, other, variant))
            return is_better || plainly_lapses_more(lapse, other, variant);
    }
    return is_better;
}
