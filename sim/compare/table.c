#include "compare/outputs.h"

#include "base/words.h"
#include "compare/row.h"
#include "report/grid.h"

#include <math.h>

typedef VEC(const Metric *) Columns;

/* The goal, and as many others as a terminal has room for. */
static Columns choose_columns(const Comparison *comparison)
{
    static const char *const shown[] = {"wait.mean", "wait.p95",    "starved_seconds",
                                        "fairness",  "utilization", "offers"};
    Columns columns = {0};

    *vec_add(columns) = comparison->goal;
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        if (!g_str_equal(shown[i], comparison->goal->name))
            *vec_add(columns) = comparison_get_metric(comparison, shown[i]);
    return columns;
}

static Grid *grid_of_variants(const Columns *columns, const char *last_heading)
{
    g_autofree const char **headings = g_new0(const char *, columns->count + 3);

    headings[0] = "variant";
    for (uint32_t i = 0; i < columns->count; i++)
        headings[i + 1] = columns->at[i]->name;
    headings[columns->count + 1] = last_heading;
    return grid_new(headings);
}

static void append_means(GString *out, const Comparison *comparison, const Columns *columns)
{
    g_autoptr(Grid) grid = grid_of_variants(columns, "waits longest");

    for (uint32_t variant = 0; variant < comparison->plan->variants.count; variant++) {
        FrameworkWait worst = comparison->worst_waits[variant].longest;
        uint32_t stuck = comparison_count_stuck(comparison, variant);

        if (stuck > 0)
            grid_cell(grid, "%s (%u stuck)", comparison_get_label(comparison, variant), stuck);
        else
            grid_cell(grid, "%s", comparison_get_label(comparison, variant));
        VEC_EACH (metric, *columns)
            grid_cell(grid, "%s", metric_format(*metric, comparison_mean(comparison, *metric, variant), false).text);
        if (worst.framework)
            grid_cell(grid, "%s, %s", worst.framework,
                      metric_format(comparison->mean_wait, worst.wait.value.mean, false).text);
        else
            grid_cell(grid, "none");
    }
    grid_append(out, grid);
}

static void add_difference(Grid *grid, const Metric *metric, Estimate estimate)
{
    const char *mark = estimate.clear_change ? "*" : "";

    if (isnan(estimate.difference.mean) && estimate.clear_change)
        grid_cell(grid, "*%s", estimate.clear_change > 0 ? "unfinished" : "finishes");
    else
        grid_cell(grid, "%s%s", mark, metric_format(metric, estimate.difference.mean, true).text);
}

static void append_differences(GString *out, const Comparison *comparison, const Columns *columns)
{
    const Metric *goal = comparison->goal;
    bool has_intervals = comparison->plan->request.seeds > 1;
    g_autoptr(Grid) grid = grid_of_variants(columns, has_intervals ? "95% interval for the goal" : NULL);

    g_string_append_printf(out, "\nChange from %s%s\n", comparison_get_label(comparison, 0),
                           has_intervals ? ", seed by seed; * marks a clear one" : "");
    for (uint32_t variant = 1; variant < comparison->plan->variants.count; variant++) {
        Interval change = comparison_estimate(comparison, goal, variant, 0).difference;

        grid_cell(grid, "%s", comparison_get_label(comparison, variant));
        VEC_EACH (metric, *columns)
            add_difference(grid, *metric, comparison_estimate(comparison, *metric, variant, 0));
        if (change.low < change.high)
            grid_cell(grid, "%s to %s", metric_format(goal, change.low, true).text,
                      metric_format(goal, change.high, true).text);
        else if (has_intervals)
            grid_cell(grid, "%s", isnan(change.low) ? "none" : "same on every seed");
    }
    grid_append(out, grid);
}

static void add_relative_finding(Grid *grid, const Requirement *requirement, RelativeFinding finding)
{
    double percent = 100 * (finding.mean / finding.reference_mean - 1);
    const char *outcome = finding.is_met ? "kept" : "broken";
    const char *doubt = finding.is_sure ? "" : ", but not surely";

    if (requirement->bound == 0 && isfinite(percent))
        grid_cell(grid, "%+.1f%%: %s%s", percent, outcome, doubt);
    else
        grid_cell(grid, "%s: %s%s",
                  metric_format(requirement->metric, finding.mean - finding.reference_mean, true).text, outcome, doubt);
}

static void append_requirement(GString *out, const Comparison *comparison, const Requirement *requirement)
{
    const Plan *plan = comparison->plan;
    g_autoptr(Grid) grid = grid_new((const char *const[]){
        requirement->text, requirement->is_relative ? "change of the mean" : "seeds that pass", NULL});

    for (uint32_t variant = 0; variant < plan->variants.count; variant++) {
        grid_cell(grid, "%s", comparison_get_label(comparison, variant));
        if (requirement->is_relative && variant == 0)
            grid_cell(grid, "the reference");
        else if (requirement->is_relative)
            add_relative_finding(grid, requirement, comparison_judge_relative(comparison, requirement, variant));
        else
            grid_cell(grid, "%u of %u", comparison_count_passes(comparison, requirement, variant), plan->request.seeds);
    }
    grid_append(g_string_append_c(out, '\n'), grid);
    /* The verdict says it for all the requirements together. */
    if (comparison->requirements.count > 1)
        rows_append_sentences(out, comparison, requirement);
}

void comparison_append_tables(GString *out, const Comparison *comparison, const Verdict *verdict)
{
    const Plan *plan = comparison->plan;
    Columns columns = choose_columns(comparison);
    g_autofree char *text = verdict_dup_text(verdict, comparison);

    g_string_append_printf(out, "%s: means over %u seed%s\n", plan->name, plan->request.seeds,
                           words_plural(plan->request.seeds));
    append_means(out, comparison, &columns);
    if (plan->variants.count > 1)
        append_differences(out, comparison, &columns);
    VEC_EACH (requirement, comparison->requirements)
        append_requirement(out, comparison, requirement);
    g_string_append_printf(out, "\n%s\n", text);
    vec_free(columns);
}
