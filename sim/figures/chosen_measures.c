#include "figures/chosen_measures.h"

#include "compare/metric.h"
#include "compare/outputs.h"
#include "report/folder.h"

static void add_names(GHashTable *names, const json_t *accounts, bool with_entries)
{
    const json_t *account;
    size_t i;

    json_array_foreach (accounts, i, account) {
        char *name = g_strdup(json_text_at(account, "name"));

        g_hash_table_replace(names, name, with_entries ? g_strdup(json_text_at(account, "entry")) : name);
    }
}

/* A file that someone has put on one line has had no runs left out. */
static bool visit_runs(const ComparisonSource *source, VisitItem visit, void *context, GError **error)
{
    g_autoptr(Arena) arena = arena_new();

    for (uint32_t variant = 0; variant < json_array_size(source->variants); variant++) {
        const json_t *runs = json_object_get(json_array_get(source->variants, variant), "runs");

        for (uint32_t seed = 0; seed < json_array_size(runs); seed++)
            visit(context, variant, seed, json_array_get(runs, seed));
    }
    return result_file_read_json_without(arena, source->folder, "comparison.json",
                                         (LongLists){"runs", false, visit, context}, error) != NULL;
}

static void note_names(void *object, uint32_t variant G_GNUC_UNUSED, uint32_t seed, const json_t *summary)
{
    Catalog *catalog = object;

    if (seed > 0)
        return;
    add_names(catalog->frameworks, json_object_get(summary, "frameworks"), true);
    add_names(catalog->roles, json_object_get(summary, "roles"), false);
}

/* The trace lacks the frameworks and roles that only some variants have. */
static Catalog *read_catalog(const ComparisonSource *source, GError **error)
{
    g_autofree char *path = g_build_filename(source->folder, TRACE_FILE, NULL);
    g_autoptr(Trace) trace = trace_load(path, &(Overrides){0}, error);

    if (!trace)
        return NULL;

    g_autoptr(Catalog) catalog = catalog_new();
    catalog_add(catalog, trace);
    return visit_runs(source, note_names, catalog, error) ? g_steal_pointer(&catalog) : NULL;
}

typedef struct {
    const Metric *metric;
    uint32_t variants, seeds;
    double *values;   /* by variant, then by seed */
    uint32_t *counts; /* by variant: the runs that have been read */
} Readings;

static void note_value(void *object, uint32_t variant, uint32_t seed, const json_t *summary)
{
    Readings *readings = object;

    if (variant >= readings->variants || seed >= readings->seeds)
        return;
    readings->values[(size_t)variant * readings->seeds + seed] =
        metric_read(readings->metric, summary, !readings->metric->higher_is_better);
    readings->counts[variant] = seed + 1;
}

static bool add_estimates(const ComparisonSource *source, const Metric *metric, GError **error)
{
    uint32_t variants = (uint32_t)json_array_size(source->variants);
    uint32_t seeds = (uint32_t)source->seeds;
    g_autofree uint32_t *counts = g_new0(uint32_t, variants);
    Readings readings = {metric, variants, seeds, g_new(double, (size_t)variants *seeds), counts};
    bool is_read = visit_runs(source, note_value, &readings, error);
    g_autoptr(Observations) observed =
        observations_take_uneven(readings.values, variants, seeds, counts, metric->extent);

    for (uint32_t i = 0; i < variants; i++)
        json_object_set_new(json_object_get(json_array_get(source->variants, i), "metrics"), metric->name,
                            estimate_as_json(observations_estimate(observed, i, 0)));
    return is_read;
}

static void add_paths(GPtrArray *paths, Arena *arena, const char *scope, const char *const *names, const char *measure)
{
    for (; names && *names; names++)
        g_ptr_array_add(paths, arena_printf(arena, "%s.%s.%s", scope, *names, measure));
}

bool comparison_choose_measures(ComparisonSource *source, GError **error)
{
    Arena *arena = source->album->arena;
    const FigureChoice *choice = source->album->choice;
    g_autoptr(Catalog) catalog = read_catalog(source, error);
    GPtrArray *paths = arena_list(arena);
    json_t *metrics = json_array();

    arena_adopt(arena, metrics, (GDestroyNotify)json_delete);
    for (const char *const *measure = choice->measures ? choice->measures : (const char *const[]){"wait.mean", NULL};
         *measure; measure++) {
        add_paths(paths, arena, "frameworks", choice->frameworks, *measure);
        add_paths(paths, arena, "roles", choice->roles, *measure);
        if (!choice->frameworks && !choice->roles)
            g_ptr_array_add(paths, (char *)*measure);
    }
    for (guint i = 0; catalog && i < paths->len; i++) {
        g_autoptr(Metric) metric = metric_new(catalog, paths->pdata[i], error);

        if (!metric) {
            g_prefix_error(error, "--measure %s: ", (const char *)paths->pdata[i]);
            return false;
        }
        if (!add_estimates(source, metric, error))
            return false;
        json_array_append_new(metrics, metric_as_json(metric));
    }
    source->metrics = metrics;
    source->goal = json_array_get(metrics, 0);
    return catalog != NULL;
}
