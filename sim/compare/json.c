#include "compare/outputs.h"

#include "compare/treatment.h"

#include <math.h>

enum { COMPARISON_FORMAT = 1 };

static json_t *number_or_null(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *of_words(const char *const *words)
{
    json_t *array = json_array();

    for (; *words; words++)
        json_array_append_new(array, json_string(*words));
    return array;
}

static json_t *of_interval(Interval interval)
{
    return json_pack("{sf so so}", "mean", interval.mean, "low", number_or_null(interval.low), "high",
                     number_or_null(interval.high));
}

static json_t *of_estimate(Estimate estimate)
{
    json_t *object = of_interval(estimate.value);
    json_t *difference = of_interval(estimate.difference);

    json_object_set_new(difference, "clear", json_boolean(estimate.is_clear));
    json_object_set_new(object, "difference", difference);
    return object;
}

static json_t *of_treatment(Treatment treatment)
{
    return treatment.framework ? json_pack("{ss so}", "name", treatment.framework, "wait", of_estimate(treatment.wait))
                               : json_null();
}

static json_t *of_values(const Plan *plan, uint32_t variant, uint32_t first_axis)
{
    json_t *values = json_object();

    for (uint32_t i = first_axis; i < plan->axes.count; i++)
        json_object_set_new(values, plan->axes.at[i].path, json_string(plan->variants.at[variant].values[i]));
    return values;
}

static json_t *of_remedies(const Variant *variant)
{
    g_autofree const char **phrases = remedies_dup_phrases(variant->remedies);

    return of_words(phrases);
}

static json_t *of_passes(const Comparison *comparison, const Requirement *requirement, uint32_t variant)
{
    const Plan *plan = comparison->plan;
    json_t *passed = json_array();
    json_t *failed = json_array();

    for (uint32_t seed = 0; seed < plan->request.seeds; seed++)
        json_array_append_new(comparison_passes(comparison, requirement, variant, seed) ? passed : failed,
                              json_integer((json_int_t)plan->first_seed + seed));
    return json_pack("{ss so so}", "require", requirement->text, "passed", passed, "failed", failed);
}

static json_t *of_variant(const Comparison *comparison, uint32_t index)
{
    const Plan *plan = comparison->plan;
    const Variant *variant = &plan->variants.at[index];
    Treatments treatments = treatments_of(comparison, index);
    json_t *metrics = json_object();
    json_t *requirements = json_array();
    json_t *runs = json_array();

    VEC_EACH (metric, comparison->metrics)
        json_object_set_new(metrics, (*metric)->name, of_estimate(comparison_estimate(comparison, *metric, index, 0)));
    VEC_EACH (requirement, comparison->requirements)
        json_array_append_new(requirements, of_passes(comparison, requirement, index));
    for (uint32_t seed = 0; seed < plan->request.seeds; seed++)
        json_array_append(runs, result_get_summary(comparison_get_result(comparison, index, seed)));
    return json_pack("{ss ss so so si so so so so so}", "label", variant->label, "policy", variant->policy, "values",
                     of_values(plan, index, 0), "takes", of_remedies(variant), "stuck",
                     (int)comparison_count_stuck(comparison, index), "metrics", metrics, "worst_framework",
                     of_treatment(treatments.worst), "most_harmed_framework", of_treatment(treatments.most_harmed),
                     "requirements", requirements, "runs", runs);
}

static json_t *of_requirement(const Comparison *comparison, const Requirement *requirement)
{
    const Plan *plan = comparison->plan;
    g_autoptr(GArray) breakpoints = comparison_dup_breakpoints(comparison, requirement);
    json_t *failures = json_array();

    for (guint i = 0; i < breakpoints->len; i++) {
        Breakpoint point = g_array_index(breakpoints, Breakpoint, i);

        json_array_append_new(failures,
                              json_pack("{ss so ss ss?}", "policy", plan->variants.at[point.first].policy, "values",
                                        of_values(plan, point.first, 1), "path", plan->axes.at[0].path, "value",
                                        point.failure == NO_ID ? NULL : plan->variants.at[point.failure].values[0]));
    }
    return json_pack("{ss ss sf so}", "require", requirement->text, "metric", requirement->metric->name, "bound",
                     requirement->bound, "first_failures", failures);
}

static json_t *of_verdict(const Comparison *comparison, const Verdict *verdict)
{
    json_t *ties = json_array();

    VEC_EACH (tie, verdict->ties)
        json_array_append_new(ties, json_integer(*tie));
    return json_pack("{ss si ss sb so so}", "text", verdict->text->str, "best", (int)verdict->best, "label",
                     comparison_get_label(comparison, verdict->best), "clear", verdict->is_clear, "takes",
                     of_remedies(&comparison->plan->variants.at[verdict->best]), "ties", ties);
}

char *comparison_dup_json(const Comparison *comparison, const Verdict *verdict)
{
    const Plan *plan = comparison->plan;
    json_t *seeds = json_array();
    json_t *axes = json_array();
    json_t *metrics = json_array();
    json_t *requirements = json_array();
    json_t *variants = json_array();

    for (uint32_t seed = 0; seed < plan->request.seeds; seed++)
        json_array_append_new(seeds, json_integer((json_int_t)plan->first_seed + seed));
    VEC_EACH (axis, plan->axes)
        json_array_append_new(
            axes, json_pack("{ss so}", "path", axis->path, "values", of_words((const char *const *)axis->values)));
    VEC_EACH (metric, comparison->metrics)
        json_array_append_new(metrics,
                              json_pack("{ss ss ss}", "name", (*metric)->name, "unit", (*metric)->is_time ? "s" : "",
                                        "better", (*metric)->higher_is_better ? "higher" : "lower"));
    VEC_EACH (requirement, comparison->requirements)
        json_array_append_new(requirements, of_requirement(comparison, requirement));
    for (uint32_t variant = 0; variant < plan->variants.count; variant++)
        json_array_append_new(variants, of_variant(comparison, variant));

    g_autoptr(json_t) whole =
        json_pack("{si ss ss so so so so so so so}", "format", COMPARISON_FORMAT, "name", plan->name, "goal",
                  comparison->goal->name, "seeds", seeds, "policies", of_words((const char *const *)plan->policies),
                  "varied", axes, "metrics", metrics, "verdict", of_verdict(comparison, verdict), "requirements",
                  requirements, "variants", variants);
    return json_dup_text(whole, JSON_INDENT(2));
}
