#include "compare/gate.h"

#include "base/error.h"

#include <math.h>

enum { MOST_SEEDS = 160 };

static uint32_t last_of(const Comparison *comparison)
{
    return comparison->plan->variants.count - 1;
}

bool gate_check_question(const Comparison *comparison, GError **error)
{
    const Requirement *relative = requirements_find_relative(&comparison->requirements);

    if (comparison->requirements.count == 0)
        return fail_input(error, "--gate: there is no bound to keep; add one such as --require 'wait.p95<+10%%'");
    return !relative || last_of(comparison) > 0 ||
           fail_input(error,
                      "--require %s: the bound is relative to the first variant, and there is no other; add a second "
                      "trace, --policy, --vary or --try-scheduler",
                      relative->text);
}

uint32_t gate_choose_seeds(const Comparison *comparison)
{
    uint32_t seeds = comparison->plan->request.seeds;
    uint32_t last = last_of(comparison);
    bool is_in_doubt = false;

    VEC_EACH (requirement, comparison->requirements)
        if (requirement->is_relative && !comparison_judge_relative(comparison, requirement, last).is_sure)
            is_in_doubt = true;
        else if (!comparison_meets(comparison, requirement, last))
            return seeds;
    return is_in_doubt && seeds > 1 ? MAX(MIN(2 * seeds, MOST_SEEDS), seeds) : seeds;
}

static void judge_relative(Gate *gate, const Comparison *comparison, const Requirement *requirement)
{
    RelativeFinding finding = comparison_judge_relative(comparison, requirement, last_of(comparison));
    const char *label = comparison_get_label(comparison, last_of(comparison));
    const Metric *metric = requirement->metric;

    if (!finding.is_met && isnan(finding.mean))
        g_string_append_printf(gate->failures,
                               "%s breaks %s: no seed gives both it and %s a value, since work is left unfinished or "
                               "there is nothing to measure.\n",
                               label, requirement->text, comparison_get_label(comparison, 0));
    else if (!finding.is_met && requirement_allows(requirement, finding.mean, finding.reference_mean))
        g_string_append_printf(gate->failures, "%s breaks %s: it leaves the work unfinished on more seeds than %s.\n",
                               label, requirement->text, comparison_get_label(comparison, 0));
    else if (!finding.is_met)
        g_string_append_printf(gate->failures, "%s breaks %s: the mean is %s, against %s for %s.\n", label,
                               requirement->text, metric_format(metric, finding.mean, false).text,
                               metric_format(metric, finding.reference_mean, false).text,
                               comparison_get_label(comparison, 0));
    if (!finding.is_sure && comparison->plan->request.seeds > 1)
        g_string_append_printf(gate->doubts, "%s is too close to call on %u seeds; more may decide otherwise.\n",
                               requirement->text, comparison->plan->request.seeds);
}

Gate *gate_new(const Screening *screening)
{
    const Comparison *comparison = screening->comparison;
    uint32_t last = last_of(comparison);
    uint32_t seeds = comparison->plan->request.seeds;
    const char *label = comparison_get_label(comparison, last);
    const Lapse *lapse = screening_find_clear_lapse(screening, last, 0);
    Gate *gate = g_new(Gate, 1);

    *gate = (Gate){g_string_new(NULL), g_string_new(NULL)};
    VEC_EACH (requirement, comparison->requirements)
        if (requirement->is_relative)
            judge_relative(gate, comparison, requirement);
        else if (!comparison_meets(comparison, requirement, last))
            g_string_append_printf(gate->failures, "%s breaks %s on %u of %u seeds.\n", label, requirement->text,
                                   seeds - comparison_count_passes(comparison, requirement, last), seeds);
    if (lapse)
        g_string_append_printf(gate->failures, "%s leaves work undone: %.3g%% %s, against %.3g%% for %s.\n", label,
                               100 * observations_mean(lapse->observed, last), lapse->phrase,
                               100 * observations_mean(lapse->observed, 0), comparison_get_label(comparison, 0));
    return gate;
}

void gate_free(Gate *gate)
{
    g_string_free(gate->failures, TRUE);
    g_string_free(gate->doubts, TRUE);
    g_free(gate);
}
