#include "compare/verdict.h"

#include "compare/treatment.h"

enum { MOST_TIES_NAMED = 4 };

static bool is_ahead(const Comparison *comparison, uint32_t variant, uint32_t other)
{
    double change = comparison_estimate(comparison, comparison->goal, variant, other).difference.mean;
    uint32_t stuck = comparison_count_stuck(comparison, variant);
    uint32_t others_stuck = comparison_count_stuck(comparison, other);

    if (stuck != others_stuck)
        return stuck < others_stuck;
    return comparison->goal->higher_is_better ? change > 0 : change < 0;
}

static bool clearly_beats(const Comparison *comparison, uint32_t variant, uint32_t other)
{
    return is_ahead(comparison, variant, other) &&
           (comparison_count_stuck(comparison, variant) < comparison_count_stuck(comparison, other) ||
            comparison_estimate(comparison, comparison->goal, variant, other).is_clear);
}

/* A variant that clearly beats the first goes before one with a better but uncertain mean. */
static uint32_t find_best(const Comparison *comparison)
{
    uint32_t best = 0;
    bool best_is_clear = false;

    for (uint32_t variant = 1; variant < comparison->plan->variants.count; variant++) {
        bool is_clear = clearly_beats(comparison, variant, 0);

        if (is_clear == best_is_clear ? is_ahead(comparison, variant, best) : is_clear) {
            best = variant;
            best_is_clear = is_clear;
        }
    }
    return best;
}

static void append_remedies(GString *text, const Comparison *comparison, uint32_t variant)
{
    g_autofree const char **phrases = remedies_dup_phrases(comparison->plan->variants.at[variant].remedies);
    g_autofree char *list = g_strjoinv(" and ", (char **)phrases);

    g_string_append(text, *list ? list : "no change to the trace");
}

static void append_change(GString *text, const Metric *metric, const char *name, Estimate estimate)
{
    g_string_append_printf(text, "%s from %s to %s", name,
                           metric_format(metric, estimate.value.mean - estimate.difference.mean, false).text,
                           metric_format(metric, estimate.value.mean, false).text);
}

static void append_costs(GString *text, const Comparison *comparison, uint32_t best)
{
    Treatment harmed = treatments_of(comparison, best).most_harmed;
    g_autoptr(GString) costs = g_string_new(NULL);

    VEC_EACH (metric, comparison->metrics) {
        Estimate estimate = comparison_estimate(comparison, *metric, best, 0);

        if (estimate.is_clear && (estimate.difference.mean > 0) != (*metric)->higher_is_better)
            append_change(g_string_append(costs, costs->len ? "; " : ""), *metric, (*metric)->name, estimate);
    }
    if (harmed.framework) {
        g_autofree char *name = g_strconcat("the mean wait of ", harmed.framework, NULL);

        append_change(g_string_append(costs, costs->len ? "; " : ""), comparison->mean_wait, name, harmed.wait);
    }
    if (costs->len)
        g_string_append_printf(text, "It costs: %s.\n", costs->str);
    else
        g_string_append(text, "It makes no other measure, and no framework's mean wait, clearly worse.\n");
}

static void append_ties(const Verdict *verdict, const Comparison *comparison)
{
    for (uint32_t i = 0; i < MIN(verdict->ties.count, MOST_TIES_NAMED); i++) {
        g_string_append_printf(verdict->text, "%s%s (", i ? ", " : "Not clearly behind it: ",
                               comparison_get_label(comparison, verdict->ties.at[i]));
        append_remedies(verdict->text, comparison, verdict->ties.at[i]);
        g_string_append_c(verdict->text, ')');
    }
    if (verdict->ties.count > MOST_TIES_NAMED)
        g_string_append_printf(verdict->text, " and %u more", verdict->ties.count - MOST_TIES_NAMED);
    if (verdict->ties.count > 0)
        g_string_append(verdict->text, ".\n");
}

static void append_winner(const Verdict *verdict, const Comparison *comparison)
{
    const Metric *goal = comparison->goal;
    Estimate estimate = comparison_estimate(comparison, goal, verdict->best, 0);

    g_string_append_printf(verdict->text, "Best for %s: %s, with %s against %s for %s", goal->name,
                           comparison_get_label(comparison, verdict->best),
                           metric_format(goal, estimate.value.mean, false).text,
                           metric_format(goal, estimate.value.mean - estimate.difference.mean, false).text,
                           comparison_get_label(comparison, 0));
    if (estimate.difference.low < estimate.difference.high)
        g_string_append_printf(verdict->text, " (95%% interval of the change: %s to %s)",
                               metric_format(goal, estimate.difference.low, true).text,
                               metric_format(goal, estimate.difference.high, true).text);
    append_remedies(g_string_append(verdict->text, ".\nIt takes "), comparison, verdict->best);
    append_costs(g_string_append(verdict->text, ".\n"), comparison, verdict->best);
    append_ties(verdict, comparison);
    VEC_EACH (requirement, comparison->requirements)
        if (comparison_count_passes(comparison, requirement, verdict->best) < comparison->plan->request.seeds)
            g_string_append_printf(verdict->text, "It does not meet %s on every seed.\n", requirement->text);
}

static void append_finding(const Verdict *verdict, const Comparison *comparison)
{
    const Metric *goal = comparison->goal;
    const char *first = comparison_get_label(comparison, 0);
    const char *best = comparison_get_label(comparison, verdict->best);
    ShortText value = metric_format(goal, comparison_estimate(comparison, goal, verdict->best, 0).value.mean, false);

    if (comparison->plan->variants.count == 1)
        g_string_append_printf(verdict->text, "There is one variant only: %s has a %s of %s.\n", first, goal->name,
                               value.text);
    else if (verdict->is_clear && verdict->best > 0)
        append_winner(verdict, comparison);
    else if (verdict->is_clear)
        g_string_append_printf(verdict->text, "Best for %s: %s, with %s. Every other variant is clearly worse.\n",
                               goal->name, first, value.text);
    else if (comparison->plan->request.seeds == 1)
        g_string_append_printf(verdict->text,
                               "No clear difference can be shown with one seed; use more. On this one, the best %s is "
                               "%s, for %s.\n",
                               goal->name, value.text, best);
    else
        g_string_append_printf(verdict->text,
                               "No clear difference at the top: no variant clearly beats %s on %s. The best mean is "
                               "%s, for %s.\n",
                               first, goal->name, value.text, best);
}

/* When values vary too, the best variant may only be the easiest setting. This sets like against like. */
static void append_policy_scores(GString *text, const Comparison *comparison)
{
    const Plan *plan = comparison->plan;
    uint32_t settings = plan->variants.count / g_strv_length(plan->policies);

    for (uint32_t first = settings; settings > 1 && first < plan->variants.count; first += settings) {
        uint32_t wins = 0;
        uint32_t losses = 0;

        for (uint32_t setting = 0; setting < settings; setting++) {
            wins += clearly_beats(comparison, first + setting, setting);
            losses += clearly_beats(comparison, setting, first + setting);
        }
        g_string_append_printf(text, "At equal values, %s clearly beats %s in %u of %u settings, and loses in %u.\n",
                               plan->variants.at[first].policy, plan->policies[0], wins, settings, losses);
    }
}

Verdict *verdict_new(const Comparison *comparison)
{
    Verdict *verdict = g_new0(Verdict, 1);
    uint32_t stuck = 0;

    verdict->text = g_string_new(NULL);
    verdict->best = find_best(comparison);
    for (uint32_t variant = 0; variant < comparison->plan->variants.count; variant++) {
        stuck += comparison_count_stuck(comparison, variant);
        if (variant != verdict->best && !clearly_beats(comparison, verdict->best, variant))
            *vec_add(verdict->ties) = variant;
    }
    verdict->is_clear = verdict->best > 0 ? clearly_beats(comparison, verdict->best, 0)
                                          : verdict->ties.count == 0 && comparison->plan->variants.count > 1;
    append_finding(verdict, comparison);
    append_policy_scores(verdict->text, comparison);
    if (stuck > 0)
        g_string_append_printf(verdict->text,
                               "%u of the runs got stuck. Their measures stop short, so variants with more stuck runs "
                               "rank lower; a 'duration' avoids that.\n",
                               stuck);
    g_string_truncate(verdict->text, verdict->text->len - 1);
    return verdict;
}

void verdict_free(Verdict *verdict)
{
    vec_free(verdict->ties);
    g_string_free(verdict->text, TRUE);
    g_free(verdict);
}
