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

static void write_variant(Csv *csv, const Comparison *comparison, uint32_t index)
{
    const PlanVariant *variant = &comparison->plan->variants.at[index];

    csv_fixed(csv, index, 0);
    csv_text(csv, variant->setup->name);
    for (const char **value = variant->values; *value; value++)
        csv_text(csv, *value);
}

static void write_metrics(Csv *csv, const Comparison *comparison, uint32_t index)
{
    for (uint32_t i = 0; i < comparison->reported; i++) {
        const Metric *metric = comparison->metrics.at[i];
        Estimate estimate = comparison_estimate(comparison, metric, index, 0);

        write_variant(csv, comparison, index);
        csv_text(csv, metric->name);
        write_interval(csv, estimate.value);
        write_interval(csv, estimate.difference);
        csv_fixed(csv, comparison_count_stuck(comparison, index), 0);
        csv_fixed(csv, comparison->plan->seed_counts[index], 0);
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

static void write_seeds(Csv *csv, const Comparison *comparison, uint32_t variant)
{
    const Plan *plan = comparison->plan;

    for (uint32_t seed = 0; seed < plan->seed_counts[variant]; seed++) {
        write_variant(csv, comparison, variant);
        csv_fixed(csv, (int64_t)(plan->first_seed + seed), 0);
        csv_fixed(csv, comparison->digests[variant * plan->request.seeds + seed].is_stuck, 0);
        VEC_EACH (metric, comparison->metrics)
            write_number(csv, comparison_get_values(comparison, *metric, variant)[seed]);
        csv_end_row(csv);
    }
}

static void write_distributions(Csv *csv, const Comparison *comparison, uint32_t variant)
{
    const Percentiles *percentiles = &comparison->percentiles[variant];

    for (int which = 0; which < DISTRIBUTIONS; which++)
        for (int i = 0; percentiles->has_any[which] && i < PERCENTILES; i++) {
            csv_fixed(csv, variant, 0);
            csv_text(csv, distribution_names[which]);
            csv_fixed(csv, i + 1, 0);
            csv_fixed(csv, percentiles->of[which][i], 9);
            csv_end_row(csv);
        }
}

/* A path that a trace accepts begins with one of its keys, so it cannot pass for a formula; but it may hold a name. */
static void append_heading(GString *header, const char *path)
{
    g_autoptr(GString) cell = g_string_new(path);
    const char *quote = strpbrk(path, ",;\"\r\n") ? "\"" : "";

    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(header, ",%s%s%s", quote, cell->str, quote);
}

/* The columns of write_variant(), and then @more. */
static GString *new_header(const Plan *plan, const char *more)
{
    GString *header = g_string_new("variant,policy");

    VEC_EACH (parameter, plan->parameters)
        append_heading(header, parameter->path);
    return g_string_append(header, more);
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

static bool commit_json(const Comparison *comparison, const Verdict *verdict, const Gate *gate, ResultFolder *folder,
                        GError **error)
{
    FILE *file = folder_begin_summary(folder, error);

    if (!file)
        return false;
    comparison_write_json(file, comparison, verdict, gate);
    if (comparison->results.is_whole(comparison->results.source))
        return folder_end_summary(folder, file, error);
    fclose(file);
    return fail_work(error, "a stored run has gone from %s meanwhile; give the command again", folder->path);
}

bool comparison_write_files(const Comparison *comparison, const Verdict *verdict, const Gate *gate,
                            ResultFolder *folder, GError **error)
{
    g_autoptr(GString) header =
        new_header(comparison->plan, ",metric,mean,low,high,difference,difference_low,difference_high,stuck,seeds");
    g_autoptr(GString) seeds_header = new_header(comparison->plan, ",seed,stuck");
    g_autofree char *committed = g_build_filename(folder->path, "summary.json", NULL);
    g_autofree char *last = g_build_filename(folder->path, "comparison.json", NULL);

    VEC_EACH (metric, comparison->metrics)
        append_heading(seeds_header, (*metric)->name);
    /* Its presence says that the others belong to it. */
    g_unlink(last);
    return folder_write(folder->staging, "trace.yaml", comparison->plan->resolved, error) &&
           write_table(comparison, folder, "comparison.csv", header->str, write_metrics, error) &&
           write_table(comparison, folder, "seeds.csv", seeds_header->str, write_seeds, error) &&
           write_table(comparison, folder, "distributions.csv", "variant,measure,percentile,value", write_distributions,
                       error) &&
           write_table(comparison, folder, "series.csv", "variant,time,fairness,utilization", write_series, error) &&
           commit_json(comparison, verdict, gate, folder, error) &&
           (g_rename(committed, last) == 0 || fail_work(error, "cannot write %s: %s", last, g_strerror(errno)));
}
