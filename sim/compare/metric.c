#include "compare/metric.h"

#include "base/error.h"
#include "base/words.h"
#include "trace/copies.h"
#include "trace/paths.h"

#include <math.h>

/* What is known of a measure, by its first key. Any other is an amount of which less is better. */
enum { TIME = 1, FRACTION = 2, FROM_ONE = 4, GOOD = 8, NEUTRAL = 16, OF_TASKS = 32 };
static const struct {
    const char *key;
    unsigned traits;
} known_measures[] = {
    {"wait", TIME | OF_TASKS},
    {"job_wait", TIME | OF_TASKS},
    {"job_time", TIME | OF_TASKS},
    {"makespan", TIME | OF_TASKS},
    {"slowdown", FROM_ONE | OF_TASKS},
    {"starved_seconds", TIME},
    {"waiting_seconds", TIME},
    {"silent_agent_seconds", TIME},
    {"unregistered_agent_seconds", TIME},
    {"paused_seconds", TIME},
    {"pass_length", TIME},
    {"call_wait", TIME},
    {"fairness", FRACTION | GOOD},
    {"long_run_fairness", FRACTION | GOOD},
    {"jain", FRACTION | GOOD},
    {"utilization", FRACTION | GOOD},
    {"mean_share", FRACTION | GOOD},
    {"mean_fair_share", FRACTION | NEUTRAL},
    {"busy", FRACTION},
    {"used_seconds", GOOD},
    {"tasks_started", GOOD},
    {"tasks_finished", GOOD},
    {"jobs_submitted", NEUTRAL},
    {"tasks_submitted", NEUTRAL},
    {"passes", NEUTRAL},
    {"revives", NEUTRAL},
    {"resources", NEUTRAL},
};

static unsigned traits_of(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_measures); i++)
        if (g_str_equal(known_measures[i].key, key))
            return known_measures[i].traits;
    return 0;
}

/* In the specimen, a null stands for a number. */
static bool is_measure(const json_t *shape)
{
    return json_is_number(shape) || json_is_null(shape) || json_is_object(shape);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool fail_unknown(const char *what, const char *word, GPtrArray *known, GError **error)
{
    g_ptr_array_sort(known, compare_words);
    g_ptr_array_add(known, NULL);

    g_autofree char *advice = words_advise((const char *const *)known->pdata, word);
    return *word ? fail_input(error, "there is no %s '%s'; %s", what, word, advice)
                 : fail_input(error, "a %s must follow; %s", what, advice);
}

static void add_names(GPtrArray *names, GHashTable *table)
{
    GHashTableIter iterator;
    void *name;

    for (g_hash_table_iter_init(&iterator, table); g_hash_table_iter_next(&iterator, &name, NULL);)
        g_ptr_array_add(names, name);
}

static bool is_in_pattern(const char *who, const char *name)
{
    return name && !strchr(who, '.') && path_begins_with_pattern(who) && pattern_matches(who, strlen(who), name);
}

static gboolean answers_to(void *name, void *entry, void *wanted)
{
    return g_str_equal(entry, wanted) || texts_are_alike(name, wanted) || is_in_pattern(wanted, name) ||
           is_in_pattern(wanted, entry);
}

/* Moves @path past the name. A name may hold dots, so the longest one counts. */
static bool read_who(Metric *metric, const char **path, GError **error)
{
    bool is_role = g_str_equal(metric->scope, "roles");
    GHashTable *table = is_role ? metric->catalog->roles : metric->catalog->frameworks;

    for (size_t length = strlen(*path); length > 0; length--) {
        g_autofree char *who = g_strndup(*path, length);
        char next = (*path)[length];

        if ((next == '.' || !next) &&
            (g_str_equal(who, "*") || g_hash_table_contains(table, who) || g_hash_table_find(table, answers_to, who))) {
            metric->who = g_steal_pointer(&who);
            *path += length + (next == '.');
            return true;
        }
    }
    g_autofree char *word = g_strndup(*path, strcspn(*path, "."));
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    add_names(known, table);
    return fail_unknown(is_role ? "role" : "framework", word, known, error);
}

/* The keys that real runs have under @shape. */
static GPtrArray *dup_keys(const Catalog *catalog, json_t *shape)
{
    GPtrArray *keys = g_ptr_array_new();
    const char *key;
    json_t *value;

    if (json_object_get(shape, SPECIMEN_RESOURCE)) {
        add_names(keys, catalog->resources);
        g_ptr_array_sort(keys, compare_words);
        return keys;
    }
    json_object_foreach(shape, key, value) if (is_measure(value)) g_ptr_array_add(keys, (char *)key);
    return keys;
}

/* Adds the key for @word to @metric, and returns what is under it in @shape. NULL on failure. */
static json_t *read_key(Metric *metric, json_t *shape, const char *word, GError **error)
{
    g_autoptr(GPtrArray) known = dup_keys(metric->catalog, shape);
    json_t *by_resource = json_object_get(shape, SPECIMEN_RESOURCE);

    for (guint i = 0; i < known->len; i++)
        if (by_resource ? g_str_equal(known->pdata[i], word) : words_equal(known->pdata[i], word)) {
            g_ptr_array_add(metric->keys, g_strdup(known->pdata[i]));
            return by_resource ? by_resource : json_object_get(shape, known->pdata[i]);
        }
    fail_unknown(by_resource ? "resource" : "measure", word, known, error);
    return NULL;
}

static bool is_busiest_resource(const Metric *metric)
{
    return metric->keys->len == 1 && g_str_equal(metric->keys->pdata[0], "utilization");
}

static bool read_keys(Metric *metric, const char *path, GError **error)
{
    g_auto(GStrv) words = g_strsplit(path, ".", -1);
    json_t *shape = json_object_get(metric->catalog->specimen, metric->scope);

    if (metric->who)
        shape = json_array_get(shape, 0);
    for (char **word = words; shape && *word; word++) {
        if (!json_is_object(shape))
            return fail_input(error, "'%s' is a number and has no parts; leave out '.%s'", word[-1], *word);
        shape = read_key(metric, shape, *word, error);
    }
    if (json_is_object(shape) && !is_busiest_resource(metric))
        shape = read_key(metric, shape, json_object_get(shape, "mean") ? "mean" : "", error);
    return shape != NULL;
}

static void describe(Metric *metric)
{
    GString *name = g_string_new(NULL);
    unsigned traits = traits_of(metric->keys->pdata[0]);

    if (metric->who)
        g_string_printf(name, "%s.%s", metric->scope, metric->who);
    for (guint i = 0; i < metric->keys->len; i++)
        g_string_append_printf(name, "%s%s", name->len ? "." : "", (const char *)metric->keys->pdata[i]);
    metric->is_time = traits & TIME;
    metric->is_of_tasks = traits & OF_TASKS;
    metric->higher_is_better = traits & GOOD || (traits & NEUTRAL && g_str_has_suffix(name->str, ".used"));
    metric->extent = (Extent){traits & FROM_ONE ? 1 : 0, traits & FRACTION ? 1 : INFINITY};
    metric->name = g_string_free(name, FALSE);
}

Metric *metric_new(const Catalog *catalog, const char *path, GError **error)
{
    static const char *const scopes[] = {"cluster", "frameworks", "roles", NULL};
    g_autoptr(Metric) metric = g_new0(Metric, 1);
    g_autofree char *first = g_strndup(path, strcspn(path, "."));
    int scope = words_find(scopes, first);

    metric->catalog = catalog;
    metric->scope = scopes[MAX(scope, 0)];
    metric->keys = g_ptr_array_new_with_free_func(g_free);
    if (scope >= 0)
        path += MIN(strlen(first) + 1, strlen(path));
    if ((scope > 0 && !read_who(metric, &path, error)) || !read_keys(metric, path, error))
        return NULL;
    describe(metric);
    return g_steal_pointer(&metric);
}

void metric_free(Metric *metric)
{
    g_free(metric->name);
    g_free(metric->who);
    g_ptr_array_unref(metric->keys);
    g_free(metric);
}

GPtrArray *metric_dup_directed_paths(const Catalog *catalog)
{
    json_t *cluster = json_object_get(catalog->specimen, "cluster");
    g_autoptr(GPtrArray) keys = dup_keys(catalog, cluster);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i];
        g_autoptr(GPtrArray) parts = dup_keys(catalog, json_object_get(cluster, key));

        if (traits_of(key) & NEUTRAL)
            continue;
        if (parts->len == 0)
            g_ptr_array_add(paths, g_strdup(key));
        for (guint j = 0; j < parts->len; j++)
            g_ptr_array_add(paths, g_strconcat(key, ".", parts->pdata[j], NULL));
    }
    return paths;
}

static double number_or_nan(const json_t *node)
{
    return json_is_number(node) ? json_number_value(node) : NAN;
}

/* A measure of tasks is null if there were none to measure, but also if they did not get far enough. */
static double read_null(const Metric *metric, const json_t *account)
{
    Work work = work_of(account);
    bool is_makespan = g_str_equal(metric->keys->pdata[0], "makespan");

    return metric->is_of_tasks && (work.undone > 0 || (is_makespan && work.submitted + work.started > 0)) ? INFINITY
                                                                                                          : NAN;
}

static double read_account(const Metric *metric, json_t *account)
{
    json_t *node = account;
    const char *resource;
    json_t *part;
    double most = NAN;

    for (guint i = 0; i < metric->keys->len; i++)
        node = json_object_get(node, metric->keys->pdata[i]);
    if (json_is_null(node))
        return read_null(metric, account);
    if (!is_busiest_resource(metric))
        return number_or_nan(node);
    json_object_foreach(node, resource, part) most = fmax(most, number_or_nan(part));
    return most;
}

static bool picks(const Metric *metric, const char *name)
{
    if (g_strcmp0(metric->who, name) == 0)
        return true;
    /* A name wins over a pattern, as that of the default role does over the wildcard. */
    if (g_str_equal(metric->scope, "roles"))
        return !g_hash_table_contains(metric->catalog->roles, metric->who) && is_in_pattern(metric->who, name);

    const char *entry = name ? g_hash_table_lookup(metric->catalog->frameworks, name) : NULL;
    return g_str_equal(metric->who, "*") || g_strcmp0(metric->who, entry) == 0 ||
           (!g_hash_table_contains(metric->catalog->frameworks, metric->who) &&
            (is_in_pattern(metric->who, name) || is_in_pattern(metric->who, entry)));
}

/* A variant with another count may pad the number of the named copy otherwise. */
static bool is_same_copy(const Metric *metric, const char *name, const json_t *accounts)
{
    if (!name || !texts_are_alike(metric->who, name))
        return false;
    for (size_t i = 0; i < json_array_size(accounts); i++)
        if (g_strcmp0(json_string_value(json_object_get(json_array_get(accounts, i), "name")), metric->who) == 0)
            return false;
    return true;
}

/* The next of the accounts that @metric is about, or NULL. @*index begins at 0. */
static json_t *next_account(const Metric *metric, const json_t *summary, size_t *index)
{
    json_t *accounts = json_object_get(summary, metric->scope);

    if (!metric->who)
        return (*index)++ == 0 ? accounts : NULL;
    while (*index < json_array_size(accounts)) {
        json_t *account = json_array_get(accounts, (*index)++);
        const char *name = json_string_value(json_object_get(account, "name"));

        if (picks(metric, name) || is_same_copy(metric, name, accounts))
            return account;
    }
    return NULL;
}

double metric_read(const Metric *metric, const json_t *summary, bool highest)
{
    double extreme = NAN;
    size_t index = 0;

    for (json_t *account; !isinf(extreme) && (account = next_account(metric, summary, &index));) {
        double value = read_account(metric, account);

        extreme = isinf(value) ? value : (highest ? fmax : fmin)(extreme, value);
    }
    return extreme;
}

Work metric_read_work(const Metric *metric, const json_t *summary)
{
    Work work = {0};
    size_t index = 0;

    for (const json_t *account; (account = next_account(metric, summary, &index));)
        work_add(&work, work_of(account));
    return work;
}

ShortText metric_format(const Metric *metric, double value, bool with_sign)
{
    double size = fabs(value);
    ShortText digits;
    ShortText text;

    if (!isfinite(value))
        return isnan(value) ? (ShortText){"none"} : (ShortText){"unfinished"};
    if (metric->is_time && size * 1e9 < (double)TIME_LIMIT)
        digits = time_rounded(time_round(size * 1e9));
    else if (size >= 100)
        digits = number_grouped((uint64_t)(size + 0.5));
    else
        g_snprintf(digits.text, sizeof digits.text, "%.3g", size);
    g_snprintf(text.text, sizeof text.text, "%s%s%s",
               value < 0                ? "-"
               : with_sign && value > 0 ? "+"
                                        : "",
               digits.text, metric->is_time && size * 1e9 >= (double)TIME_LIMIT ? " s" : "");
    return text;
}
