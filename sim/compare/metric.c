#include "compare/metric.h"

#include "base/error.h"
#include "base/words.h"

#include <math.h>

static const char *const times[] = {"wait",        "job_wait",  "job_time", "starved_seconds",
                                    "pass_length", "call_wait", NULL};
static const char *const goods[] = {"fairness",      "jain",           "utilization", "mean_share", "used_seconds",
                                    "tasks_started", "tasks_finished", "used",        NULL};

/* Its summary shows which keys there are, before any real run has been made. */
#define SPECIMEN_RESOURCE "cpus"
static const char specimen[] =
    "{duration: 1s, sample: 1s, agents: [{name: a, resources: {" SPECIMEN_RESOURCE ": 1}}], frameworks: [{name: f}]}";

static json_t *simulate_specimen(void)
{
    Document *document = document_parse("specimen", specimen, strlen(specimen), NULL);
    g_autoptr(Trace) trace = trace_take_document(document, &(Overrides){0}, NULL);

    g_assert(trace);
    return result_simulate(trace, NULL, false, NULL);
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

static gboolean has_entry(void *name G_GNUC_UNUSED, void *entry, void *wanted)
{
    return g_str_equal(entry, wanted);
}

/* Moves @path past the name. A name may hold dots, so the longest one counts. */
static bool read_who(Metric *metric, const char **path, GError **error)
{
    bool is_role = g_str_equal(metric->scope, "roles");
    GHashTable *table = is_role ? metric->plan->roles : metric->plan->frameworks;

    for (size_t length = strlen(*path); length > 0; length--) {
        g_autofree char *who = g_strndup(*path, length);
        char next = (*path)[length];

        if ((next == '.' || !next) &&
            (g_str_equal(who, "*") || g_hash_table_contains(table, who) || g_hash_table_find(table, has_entry, who))) {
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

/* Adds the key for @word to @metric, and returns what is under it in @shape. NULL on failure. */
static json_t *read_key(Metric *metric, json_t *shape, const char *word, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    json_t *by_resource = json_object_get(shape, SPECIMEN_RESOURCE);
    const char *key;
    json_t *value;

    if (by_resource)
        add_names(known, metric->plan->resources);
    else
        json_object_foreach(shape, key, value) if (json_is_number(value) || json_is_object(value))
            g_ptr_array_add(known, (char *)key);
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
    g_autoptr(json_t) result = simulate_specimen();
    g_auto(GStrv) words = g_strsplit(path, ".", -1);
    json_t *shape = json_object_get(result_get_summary(result), metric->scope);

    if (metric->who)
        shape = json_array_get(shape, 0);
    for (char **word = words; shape && *word; word++) {
        if (json_is_number(shape))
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

    if (metric->who)
        g_string_printf(name, "%s.%s", metric->scope, metric->who);
    for (guint i = 0; i < metric->keys->len; i++) {
        const char *key = metric->keys->pdata[i];

        g_string_append_printf(name, "%s%s", name->len ? "." : "", key);
        metric->is_time |= g_strv_contains(times, key) != FALSE;
        metric->higher_is_better |= g_strv_contains(goods, key) != FALSE;
    }
    metric->name = g_string_free(name, FALSE);
}

Metric *metric_new(const Plan *plan, const char *path, GError **error)
{
    static const char *const scopes[] = {"cluster", "frameworks", "roles", NULL};
    g_autoptr(Metric) metric = g_new0(Metric, 1);
    g_autofree char *first = g_strndup(path, strcspn(path, "."));
    int scope = words_find(scopes, first);

    metric->plan = plan;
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

static double read_account(const Metric *metric, json_t *node)
{
    const char *resource;
    json_t *part;
    double most = 0;

    for (guint i = 0; i < metric->keys->len; i++)
        node = json_object_get(node, metric->keys->pdata[i]);
    if (!is_busiest_resource(metric))
        return json_number_value(node);
    json_object_foreach(node, resource, part) most = MAX(most, json_number_value(part));
    return most;
}

static bool picks(const Metric *metric, const char *name)
{
    if (g_strcmp0(metric->who, name) == 0)
        return true;
    /* The default role is named like the wildcard, and wins. */
    if (g_str_equal(metric->scope, "roles"))
        return g_str_equal(metric->who, "*") && !g_hash_table_contains(metric->plan->roles, "*");
    return g_str_equal(metric->who, "*") ||
           (name && g_strcmp0(metric->who, g_hash_table_lookup(metric->plan->frameworks, name)) == 0);
}

double metric_read(const Metric *metric, const json_t *summary, bool highest)
{
    json_t *accounts = json_object_get(summary, metric->scope);
    double extreme = NAN;

    if (!metric->who)
        return read_account(metric, accounts);
    for (size_t i = 0; i < json_array_size(accounts); i++) {
        json_t *account = json_array_get(accounts, i);

        if (picks(metric, json_string_value(json_object_get(account, "name"))))
            extreme = (highest ? fmax : fmin)(extreme, read_account(metric, account));
    }
    return isnan(extreme) ? 0 : extreme;
}

ShortText metric_format(const Metric *metric, double value, bool with_sign)
{
    double size = fabs(value);
    ShortText digits;
    ShortText text;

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
