#include "compare/metric.h"

#include "base/error.h"
#include "base/words.h"
#include "report/summary.h"
#include "trace/copies.h"
#include "trace/paths.h"

#include <math.h>

/* What is known of a measure, by its first key. Any other is an amount of which less is better. */
enum {
    TIME = 1,
    FRACTION = 2,
    FROM_ONE = 4,
    GOOD = 8,
    NEUTRAL = 16,
    OF_TASKS = 32,
    OR_LEAST = 64, /* where a summary has nothing to say of it, it is 0, or 1 */
};

typedef struct {
    const char *key;
    unsigned traits;
    const char *unfinished; /* the key of a count which, if above 0, leaves it without a value; or NULL */
} KnownMeasure;

static const KnownMeasure known_measures[] = {
    {"wait", .traits = TIME | OF_TASKS},
    {"job_wait", .traits = TIME | OF_TASKS},
    {"job_time", .traits = TIME | OF_TASKS},
    {"makespan", .traits = TIME | OF_TASKS},
    {"slowdown", .traits = FROM_ONE | OF_TASKS},
    {"starved_seconds", .traits = TIME},
    {"waiting_seconds", .traits = TIME},
    {"silent_agent_seconds", .traits = TIME},
    {"unregistered_agent_seconds", .traits = TIME},
    {"paused_seconds", .traits = TIME},
    {"pass_length", .traits = TIME},
    {"call_wait", .traits = TIME},
    {"fairness", .traits = FRACTION | GOOD},
    {"long_run_fairness", .traits = FRACTION | GOOD},
    {"jain", .traits = FRACTION | GOOD},
    {"utilization", .traits = FRACTION | GOOD},
    {"mean_share", .traits = FRACTION | GOOD},
    {"mean_fair_share", .traits = FRACTION | NEUTRAL},
    {"busy", .traits = FRACTION},
    {"used_seconds", .traits = GOOD},
    {"tasks_started", .traits = GOOD},
    {"tasks_finished", .traits = GOOD},
    {"jobs_submitted", .traits = NEUTRAL},
    {"tasks_submitted", .traits = NEUTRAL},
    {"passes", .traits = NEUTRAL},
    {"revives", .traits = NEUTRAL},
    {"resources", .traits = NEUTRAL},
    {"jobs_finished", .traits = GOOD},
    {"services", .traits = NEUTRAL | OR_LEAST},
    {"services_short", .traits = OR_LEAST},
    {"fewest_healthy", .traits = GOOD},
    {"least_healthy_part", .traits = FRACTION | GOOD},
    {"most_running", .traits = NEUTRAL | OR_LEAST},
    {"below_target_seconds", .traits = TIME | OR_LEAST},
    {"recovery", .traits = TIME | OR_LEAST, "recoveries_unfinished"},
    {"recoveries_unfinished", .traits = OR_LEAST},
    {"deployment", .traits = TIME | OR_LEAST, "deployments_unfinished"},
    {"deployments_unfinished", .traits = OR_LEAST},
    {"first_whole", .traits = TIME},
    {"healthy", .traits = GOOD},
    {"tasks_retired", .traits = NEUTRAL | OR_LEAST},
    {"tasks_preempted", .traits = OR_LEAST},
    {"lost_work_seconds", .traits = TIME | OR_LEAST},
    {"preempted_work_seconds", .traits = TIME | OR_LEAST},
    {"conflicts", .traits = OR_LEAST},
    {"conflicts_per_launch", .traits = OR_LEAST},
    {"locality", .traits = FRACTION | GOOD},
    {"local_launches", .traits = NEUTRAL | OR_LEAST},
    {"remote_launches", .traits = NEUTRAL | OR_LEAST},
    {"contention", .traits = FROM_ONE | OR_LEAST},
    {"worst_contention", .traits = FROM_ONE},
    {"contention_seconds", .traits = TIME | OR_LEAST},
    {"executor_seconds", .traits = NEUTRAL | OR_LEAST},
    {"executor_overhead", .traits = FRACTION | OR_LEAST},
    {"agents", .traits = NEUTRAL},
    {"agents_lost", .traits = NEUTRAL},
    {"launches", .traits = GOOD},
    {"drain_seconds", .traits = TIME | OR_LEAST, "drains_unfinished"},
    {"drain_wait_seconds", .traits = TIME},
    {"drain_batches", .traits = NEUTRAL},
    {"deadlocked_seconds", .traits = TIME},
};

static KnownMeasure known_of(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_measures); i++)
        if (g_str_equal(known_measures[i].key, key))
            return known_measures[i];
    return (KnownMeasure){0};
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

/* A service also answers to its job's name alone. One that has no name has its job's number. */
static gboolean service_answers_to(void *object, void *unused G_GNUC_UNUSED, void *context)
{
    const char *name = object;
    const char *wanted = context;

    if (g_str_has_suffix(name, "/") && g_str_has_prefix(wanted, name))
        return strspn(wanted + strlen(name), G_CSET_DIGITS "*") == strlen(wanted + strlen(name));
    return g_str_equal(strrchr(name, '/') + 1, wanted) || is_in_pattern(wanted, name);
}

/* The scopes whose accounts have names. */
typedef struct {
    const char *scope, *noun;
    size_t table; /* its offset in a Catalog */
} Scope;

static const Scope scopes[] = {
    {"frameworks", "framework", offsetof(Catalog, frameworks)},
    {"roles", "role", offsetof(Catalog, roles)},
    {"subtrees", "role with sub-roles", offsetof(Catalog, subtrees)},
    {"agent_groups", "group of agents", offsetof(Catalog, agent_groups)},
    {"services", "service", offsetof(Catalog, services)},
};

/* Moves @path past the name. A name may hold dots, so the longest one counts. */
static bool read_who(Metric *metric, const Scope *scope, const char **path, GError **error)
{
    GHashTable *table = metric->names = G_STRUCT_MEMBER(GHashTable *, metric->catalog, scope->table);
    GHRFunc answers = table == metric->catalog->services ? service_answers_to : answers_to;

    if (table == metric->catalog->services && metric->catalog->has_many_services)
        return fail_input(error,
                          "a summary lists only %d services, and the trace has more; ask for the worst of a "
                          "framework's, as in frameworks.NAME.fewest_healthy",
                          SUMMARY_LIST_LIMIT);
    for (size_t length = strlen(*path); length > 0; length--) {
        g_autofree char *who = g_strndup(*path, length);
        char next = (*path)[length];

        if ((next == '.' || !next) &&
            (g_str_equal(who, "*") || g_hash_table_contains(table, who) || g_hash_table_find(table, answers, who))) {
            metric->who = g_steal_pointer(&who);
            *path += length + (next == '.');
            return true;
        }
    }
    g_autofree char *word = g_strndup(*path, strcspn(*path, "."));
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    add_names(known, table);
    if (known->len == 0)
        return fail_input(error, "the trace has no %s", scope->noun);
    return fail_unknown(scope->noun, word, known, error);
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
    json_object_foreach (shape, key, value)
        if (is_measure(value))
            g_ptr_array_add(keys, (char *)key);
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
    KnownMeasure known = known_of(metric->keys->pdata[0]);
    unsigned traits = known.traits;

    if (metric->who)
        g_string_printf(name, "%s.%s", metric->scope, metric->who);
    for (guint i = 0; i < metric->keys->len; i++)
        g_string_append_printf(name, "%s%s", name->len ? "." : "", (const char *)metric->keys->pdata[i]);
    metric->is_time = traits & TIME;
    metric->defaults_to_least = traits & OR_LEAST;
    metric->unfinished = known.unfinished;
    metric->is_of_tasks = traits & OF_TASKS;
    metric->higher_is_better = traits & GOOD || (traits & NEUTRAL && g_str_has_suffix(name->str, ".used"));
    metric->extent = (Extent){traits & FROM_ONE ? 1 : 0, traits & FRACTION ? 1 : INFINITY};
    metric->name = g_string_free(name, FALSE);
}

Metric *metric_new(const Catalog *catalog, const char *path, GError **error)
{
    g_autoptr(Metric) metric = g_new0(Metric, 1);
    g_autofree char *first = g_strndup(path, strcspn(path, "."));
    const Scope *scope = NULL;

    /* By itself, `services` is the cluster's count of them. */
    for (size_t i = 0; i < G_N_ELEMENTS(scopes) && !words_equal(path, "services"); i++)
        scope = words_equal(scopes[i].scope, first) ? &scopes[i] : scope;
    metric->catalog = catalog;
    metric->scope = scope ? scope->scope : "cluster";
    metric->keys = g_ptr_array_new_with_free_func(g_free);
    if (words_equal(first, metric->scope))
        path += MIN(strlen(first) + 1, strlen(path));
    if ((scope && !read_who(metric, scope, &path, error)) || !read_keys(metric, path, error))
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

        if (known_of(key).traits & NEUTRAL)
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
    if (metric->unfinished && json_number_value(json_object_get(account, metric->unfinished)) > 0)
        return INFINITY;
    if (metric->defaults_to_least && !json_is_number(node))
        return metric->extent.least;
    if (json_is_null(node))
        return read_null(metric, account);
    if (!is_busiest_resource(metric))
        return number_or_nan(node);
    json_object_foreach (node, resource, part)
        most = fmax(most, number_or_nan(part));
    return most;
}

static bool picks(const Metric *metric, const char *name)
{
    if (g_strcmp0(metric->who, name) == 0)
        return true;
    if (metric->names == metric->catalog->services)
        return name && service_answers_to((char *)name, NULL, metric->who);
    /* A name wins over a pattern, as that of the default role does over the wildcard. */
    if (metric->names != metric->catalog->frameworks)
        return !g_hash_table_contains(metric->names, metric->who) && is_in_pattern(metric->who, name);

    const char *entry = name ? g_hash_table_lookup(metric->catalog->frameworks, name) : NULL;
    return g_str_equal(metric->who, "*") || g_strcmp0(metric->who, entry) == 0 ||
           (!g_hash_table_contains(metric->catalog->frameworks, metric->who) &&
            (is_in_pattern(metric->who, name) || is_in_pattern(metric->who, entry)));
}

/* A variant with another count may pad the number of the named copy otherwise. */
static bool is_same_copy(const Metric *metric, const char *name, const json_t *accounts)
{
    if (!name || metric->names == metric->catalog->services || !texts_are_alike(metric->who, name))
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

bool metric_leads(const Metric *metric, double value, double other, double part)
{
    return metric->higher_is_better ? value > other * (1 + part) : value * (1 + part) < other;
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
    if (metric->is_time)
        digits = seconds_rounded(size);
    else if (size >= 100)
        digits = number_grouped((uint64_t)(size + 0.5));
    else
        g_snprintf(digits.text, sizeof digits.text, "%.3g", size);
    g_snprintf(text.text, sizeof text.text, "%s%s", value < 0 ? "-" : with_sign && value > 0 ? "+" : "", digits.text);
    return text;
}
