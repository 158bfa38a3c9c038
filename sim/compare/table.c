#include "compare/outputs.h"

#include "base/words.h"
#include "compare/treatment.h"
#include "report/grid.h"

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
        Treatment worst = treatments_of(comparison, variant).worst;
        uint32_t stuck = comparison_count_stuck(comparison, variant);

        if (stuck > 0)
            grid_cell(grid, "%s (%u stuck)", comparison_get_label(comparison, variant), stuck);
        else
            grid_cell(grid, "%s", comparison_get_label(comparison, variant));
        VEC_EACH (metric, *columns)
            grid_cell(
                grid, "%s",
                metric_format(*metric, comparison_estimate(comparison, *metric, variant, 0).value.mean, false).text);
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
    double margin = estimate.difference.high - estimate.difference.mean;
    const char *mark = estimate.is_clear ? "*" : "";
    ShortText mean = metric_format(metric, estimate.difference.mean, true);

    if (margin > 0)
        grid_cell(grid, "%s%s \u00b1%s", mark, mean.text, metric_format(metric, margin, false).text);
    else
        grid_cell(grid, "%s%s", mark, mean.text);
}

static void append_differences(GString *out, const Comparison *comparison, const Columns *columns)
{
    g_autoptr(Grid) grid = grid_of_variants(columns, NULL);

    g_string_append_printf(out, "\nChange from %s%s\n", comparison_get_label(comparison, 0),
                           comparison->plan->request.seeds > 1
                               ? ", seed by seed, \u00b1 its 95% interval where seeds differ; * marks a clear one"
                               : "");
    for (uint32_t variant = 1; variant < comparison->plan->variants.count; variant++) {
        grid_cell(grid, "%s", comparison_get_label(comparison, variant));
        VEC_EACH (metric, *columns)
            add_difference(grid, *metric, comparison_estimate(comparison, *metric, variant, 0));
    }
    grid_append(out, grid);
}

static void append_requirement(GString *out, const Comparison *comparison, const Requirement *requirement)
{
    const Plan *plan = comparison->plan;
    g_autoptr(Grid) grid = grid_new((const char *const[]){requirement->text, "seeds that pass", NULL});
    g_autoptr(GArray) breakpoints = comparison_dup_breakpoints(comparison, requirement);

    for (uint32_t variant = 0; variant < plan->variants.count; variant++) {
        grid_cell(grid, "%s", comparison_get_label(comparison, variant));
        grid_cell(grid, "%u of %u", comparison_count_passes(comparison, requirement, variant), plan->request.seeds);
    }
    grid_append(g_string_append_c(out, '\n'), grid);
    for (guint i = 0; i < breakpoints->len; i++) {
        Breakpoint point = g_array_index(breakpoints, Breakpoint, i);
        g_autofree char *label = plan_dup_label(plan, &plan->variants.at[point.first], 1);

        if (point.failure == NO_ID)
            g_string_append_printf(out, "With %s it holds at every %s.\n", label, plan->axes.at[0].path);
        else
            g_string_append_printf(out, "With %s it first fails at %s=%s.\n", label, plan->axes.at[0].path,
                                   plan->variants.at[point.failure].values[0]);
    }
}

void comparison_append_tables(GString *out, const Comparison *comparison, const Verdict *verdict)
{
    const Plan *plan = comparison->plan;
    Columns columns = choose_columns(comparison);

    g_string_append_printf(out, "%s: means over %u seed%s\n", plan->name, plan->request.seeds,
                           words_plural(plan->request.seeds));
    append_means(out, comparison, &columns);
    if (plan->variants.count > 1)
        append_differences(out, comparison, &columns);
    VEC_EACH (requirement, comparison->requirements)
        append_requirement(out, comparison, requirement);
    g_string_append_printf(out, "\n%s\n", verdict->text->str);
    vec_free(columns);
}
