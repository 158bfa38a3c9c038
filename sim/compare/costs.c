#include "compare/costs.h"

enum { MOST_WITH_FIGURES = 5 };

static void append_change(GString *text, const Metric *metric, const char *name, Estimate estimate)
{
    g_string_append_printf(text, "%s%s from %s to %s", text->len ? "; " : "", name,
                           metric_format(metric, estimate.reference.mean, false).text,
                           metric_format(metric, estimate.value.mean, false).text);
}

static bool are_akin(const Metric *metric, const Metric *other)
{
    return !metric->who && !other->who && g_str_equal(metric->keys->pdata[0], other->keys->pdata[0]);
}

/* Takes the first of @metrics out, with the other parts of its measure, and names them: "job_wait (mean, p95)". */
static void append_family(GString *text, GPtrArray *metrics)
{
    const Metric *first = g_ptr_array_remove_index(metrics, 0);
    g_autoptr(GString) parts = g_string_new(NULL);

    for (guint i = 0; first->keys->len > 1 && i < metrics->len;) {
        const Metric *metric = metrics->pdata[i];

        if (are_akin(metric, first) && metric->keys->len > 1) {
            g_string_append_printf(parts, ", %s", (const char *)metric->keys->pdata[1]);
            g_ptr_array_remove_index(metrics, i);
        } else {
            i++;
        }
    }
    if (parts->len)
        g_string_append_printf(text, "%s (%s%s)", (const char *)first->keys->pdata[0],
                               (const char *)first->keys->pdata[1], parts->str);
    else
        g_string_append(text, first->name);
}

static gboolean is_akin(const void *metric, const void *other)
{
    return are_akin(metric, other);
}

/* Work that is lost matters more than a count of offers. */
static int compare_weights(const void *a, const void *b)
{
    const Metric *metrics[] = {*(const Metric *const *)a, *(const Metric *const *)b};
    int ranks[2];

    for (int i = 0; i < 2; i++)
        ranks[i] = g_str_has_prefix(metrics[i]->name, "wait.")    ? 0
                   : g_str_has_prefix(metrics[i]->name, "tasks_") ? 1
                                                                  : 2;
    return ranks[0] - ranks[1];
}

char *costs_dup_text(const Comparison *comparison, uint32_t variant, uint32_t reference)
{
    g_autoptr(GPtrArray) worsened = comparison_dup_worsened(comparison, variant, reference);
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    FrameworkWait harmed = comparison->worst_waits[variant].most_harmed;
    GString *text = g_string_new(NULL);

    g_ptr_array_sort(worsened, compare_weights);
    for (guint i = 0; i < worsened->len; i++) {
        Metric *metric = worsened->pdata[i];
        bool has_figures =
            told->len < MOST_WITH_FIGURES && !g_ptr_array_find_with_equal_func(told, metric, is_akin, NULL);

        g_ptr_array_add(has_figures ? told : rest, metric);
        if (has_figures)
            append_change(text, metric, metric->name, comparison_estimate(comparison, metric, variant, reference));
    }
    if (harmed.framework && reference == 0) {
        g_autofree char *name = g_strconcat("the mean wait of ", harmed.framework, NULL);

        append_change(text, comparison->mean_wait, name, harmed.wait);
    }
    for (const char *lead = "; and also "; rest->len > 0; lead = ", ")
        append_family(g_string_append(text, lead), rest);
    return g_string_free(text, FALSE);
}
