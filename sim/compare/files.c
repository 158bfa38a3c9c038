#include "compare/outputs.h"

#include "base/error.h"
#include "report/csv.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

static void write_number(Csv *csv, double value)
{
    if (!isfinite(value))
        csv_text(csv, "");
    else if (fabs(value) < 1e9)
        csv_fixed(csv, llround(value * 1e9), 9);
    else
        csv_fixed(csv, llround(value), 0);
}

static void write_interval(Csv *csv, Interval interval)
{
    write_number(csv, interval.mean);
    write_number(csv, interval.low);
    write_number(csv, interval.high);
}

static void write_metrics(Csv *csv, const Comparison *comparison, uint32_t index)
{
    const PlanVariant *variant = &comparison->plan->variants.at[index];

    for (uint32_t i = 0; i < comparison->reported; i++) {
        const Metric *metric = comparison->metrics.at[i];
        Estimate estimate = comparison_estimate(comparison, metric, index, 0);

        csv_fixed(csv, index, 0);
        csv_text(csv, variant->setup->name);
        for (const char **value = variant->values; *value; value++)
            csv_text(csv, *value);
        csv_text(csv, metric->name);
        write_interval(csv, estimate.value);
        write_interval(csv, estimate.difference);
        csv_fixed(csv, comparison_count_stuck(comparison, index), 0);
        csv_end_row(csv);
    }
}

static void write_series(Csv *csv, const Comparison *comparison, uint32_t variant)
{
    const json_t *series = json_object_get(comparison_get_result(comparison, variant, 0), "series");

    for (size_t i = 0; i < json_array_size(series); i++) {
        const json_t *sample = json_array_get(series, i);

        csv_fixed(csv, variant, 0);
        csv_time(csv, json_integer_value(json_array_get(sample, 0)));
        csv_fixed(csv, json_integer_value(json_array_get(sample, 1)), 6);
        csv_fixed(csv, json_integer_value(json_array_get(sample, 2)), 6);
        csv_end_row(csv);
    }
}

/* A path that a trace accepts begins with one of its keys, so it cannot pass for a formula; but it may hold a name. */
static char *dup_metrics_header(const Plan *plan)
{
    GString *header = g_string_new("variant,policy,");

    VEC_EACH (parameter, plan->parameters) {
        g_autoptr(GString) cell = g_string_new(parameter->path);
        const char *quote = strpbrk(parameter->path, ",;\"\r\n") ? "\"" : "";

        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_printf(header, "%s%s%s,", quote, cell->str, quote);
    }
    g_string_append(header, "metric,mean,low,high,difference,difference_low,difference_high,stuck");
    return g_string_free(header, FALSE);
}

static bool write_table(const Comparison *comparison, const ResultFolder *folder, const char *name, const char *header,
                        void (*write)(Csv *csv, const Comparison *comparison, uint32_t variant), GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    Csv *csv = csv_create(path, header, error);

    for (uint32_t variant = 0; csv && variant < comparison->plan->variants.count; variant++)
        write(csv, comparison, variant);
    return csv && csv_close(csv, error);
}

bool comparison_write_files(const Comparison *comparison, const char *json, ResultFolder *folder, GError **error)
{
    g_autofree char *header = dup_metrics_header(comparison->plan);
    g_autofree char *committed = g_build_filename(folder->path, "summary.json", NULL);
    g_autofree char *last = g_build_filename(folder->path, "comparison.json", NULL);

    /* Its presence says that the others belong to it. */
    g_unlink(last);
    return folder_write(folder->staging, "trace.yaml", comparison->plan->resolved, error) &&
           write_table(comparison, folder, "comparison.csv", header, write_metrics, error) &&
           write_table(comparison, folder, "series.csv", "variant,time,fairness,utilization", write_series, error) &&
           folder_commit(folder, json, error) &&
           (g_rename(committed, last) == 0 || fail_work(error, "cannot write %s: %s", last, g_strerror(errno)));
}
