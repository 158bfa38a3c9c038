#include "report/summary.h"

#include "report/harm.h"

#include <jansson.h>
#include <math.h>

/* Nine decimals hold a nanosecond, and hide the noise of sums. */
static json_t *number(double value)
{
    if (isnan(value))
        return json_null();

    double rounded = fabs(value) < 1e6 ? round(value * 1e9) / 1e9 : value;

    return rounded == floor(rounded) && fabs(rounded) < 1e15 ? json_integer((json_int_t)rounded) : json_real(rounded);
}

/* Fair shares are good to about this. */
static json_t *ratio(double value)
{
    return isnan(value) ? json_null() : json_real(round(value * 1e7) / 1e7);
}

static json_t *seconds(SimTime time)
{
    return number(time_seconds(time));
}

static json_t *spread(const Histogram *histogram)
{
    if (histogram->count == 0)
        return json_pack("{sn sn sn sn sn}", "mean", "p50", "p95", "p99", "max");
    return json_pack("{so so so so so}", "mean", seconds(histogram_mean(histogram)), "p50",
                     seconds(histogram_percentile(histogram, 50)), "p95", seconds(histogram_percentile(histogram, 95)),
                     "p99", seconds(histogram_percentile(histogram, 99)), "max", seconds(histogram->max));
}

static void add_tally(json_t *object, const Tally *tally)
{
    Makespan makespan = tally->makespan;

    for (size_t i = 0; i < TALLY_COUNT; i++)
        json_object_set_new(object, tally_names[i], json_integer((json_int_t)tally->counts[i]));
    for (size_t i = 0; i < SPAN_COUNT; i++)
        json_object_set_new(object, span_names[i], spread(&tally->spans[i]));
    json_object_set_new(object, "makespan",
                        makespan.has_jobs && !makespan.is_undone ? seconds(makespan.until - makespan.from)
                                                                 : json_null());
}

static const char *resource_name(const Measures *measures, unsigned name)
{
    return measures->state.pool->vocabulary.names[name];
}

static json_t *used_seconds(const Measures *measures, const Gauge *used)
{
    json_t *object = json_object();

    NAMES_EACH (name, measures->state.names) {
        __int128_t area = gauge_area(used, name, measures_span(measures));
        __int128_t unit = (__int128_t)AMOUNT_UNIT * TIME_SECOND;
        __int128_t whole = area / unit;

        json_object_set_new(object, resource_name(measures, name),
                            number((double)whole + (double)(area % unit) / (double)unit));
    }
    return object;
}

static void add_cluster_resources(json_t *object, const Measures *measures)
{
    static const char *const states[STATE_COUNT] = {"total", "used", "offered", "reserved_idle", "free", "excess"};
    json_t *utilization = json_object();
    json_t *resources = json_object();

    NAMES_EACH (name, measures->state.names) {
        json_t *means = json_object();
        double used = measures_part(measures, STATE_USED, name);

        for (StateIndex state = 0; state < STATE_COUNT; state++)
            json_object_set_new(means, states[state], number(measures_mean_state(measures, state, name)));
        json_object_set_new(resources, resource_name(measures, name), means);
        json_object_set_new(utilization, resource_name(measures, name),
                            isnan(used) ? json_null() : json_real(round(used * 1e12) / 1e12));
    }
    json_object_set_new(object, "utilization", utilization);
    json_object_set_new(object, "used_seconds", used_seconds(measures, &measures->cluster.used));
    json_object_set_new(object, "resources", resources);
}

static json_t *of_cluster(const Measures *measures)
{
    const ClusterAccount *cluster = &measures->cluster;
    const Outages *outages = &measures->outages;
    json_t *object = json_pack("{sI}", "passes", (json_int_t)cluster->passes);
    /* By Little's law. */
    double mean_mailbox = measures_per_second(measures, (double)cluster->call_wait.sum / 1e9);

    add_tally(object, &cluster->tally);
    json_object_update_new(
        object,
        json_pack("{sI so so so so so so so s{so sI}}", "operations_rejected", (json_int_t)cluster->operations_rejected,
                  "fairness", ratio(measures_fairness(measures)), "long_run_fairness",
                  ratio(measures_long_run_fairness(measures)), "jain", ratio(measures_jain(measures)),
                  "starved_seconds", seconds(cluster->starved), "waiting_seconds", seconds(cluster->waited),
                  "pass_length", spread(&cluster->pass_length), "call_wait", spread(&cluster->call_wait),
                  "mailbox_length", "mean", number(mean_mailbox), "max", (json_int_t)cluster->longest_mailbox));
    json_object_update_new(object, json_pack("{so sI so so}", "silent_agent_seconds", number(outages->silent_seconds),
                                             "launches_on_silent_agents", (json_int_t)outages->silent_launches,
                                             "unregistered_agent_seconds", number(outages->unregistered_seconds),
                                             "paused_seconds", seconds(outages->paused)));
    add_cluster_resources(object, measures);
    return object;
}

static json_t *of_account(const Measures *measures, const Account *account)
{
    json_t *object = json_pack("{ss so so so so}", "name", account->name, "mean_share",
                               ratio(measures_per_second(measures, account->share_seconds)), "mean_fair_share",
                               ratio(measures_per_second(measures, account->fair_seconds)), "starved_seconds",
                               seconds(account->starved), "waiting_seconds", seconds(account->waited));

    add_tally(object, &account->tally);
    json_object_set_new(object, "used_seconds", used_seconds(measures, &account->used));
    return object;
}

static json_t *of_framework(const Measures *measures, const FrameworkAccount *framework)
{
    json_t *object = of_account(measures, &framework->account);
    json_t *roles = json_array();

    VEC_EACH (tenancy, framework->tenancies)
        json_array_append_new(roles, json_string((*tenancy)->role->account.name));
    json_object_update_new(
        object, json_pack("{ss so si so}", "entry", framework->entry_name, "roles", roles, "instances",
                          (int)framework->instances, "busy",
                          ratio(framework->lived ? (double)framework->thought / (double)framework->lived : NAN)));
    return object;
}

static json_t *of_entries(const Measures *measures)
{
    g_autoptr(GPtrArray) entries = entries_dup_by_harm(measures);
    json_t *list = json_array();

    for (guint i = 0; i < entries->len; i++) {
        const FrameworkAccount *entry = entries->pdata[i];
        json_t *object = entry->copies.count > 0 ? of_account(measures, &entry->account)
                                                 : json_pack("{ss}", "name", entry->account.name);

        json_object_set_new(object, "copies", json_integer(MAX(entry->copies.count, 1)));
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *of_role(const Measures *measures, const RoleAccount *role)
{
    json_t *object = of_account(measures, &role->account);
    json_t *resources = json_object();

    NAMES_EACH (name, measures->state.names)
        json_object_set_new(resources, resource_name(measures, name),
                            json_pack("{so so so}", "used", number(measures_mean(measures, &role->account.used, name)),
                                      "offered", number(measures_mean(measures, &role->account.offered, name)),
                                      "reserved_idle", number(measures_mean(measures, &role->reserved_idle, name))));
    json_object_set_new(object, "resources", resources);
    return object;
}

static int append(const char *bytes, size_t length, void *text)
{
    g_string_append_len(text, bytes, (gssize)length);
    return 0;
}

char *summary_dup_text(const RunLabel *label, const Measures *measures)
{
    json_t *frameworks = json_array();
    json_t *roles = json_array();
    GString *text = g_string_new(NULL);

    VEC_EACH (framework, measures->frameworks)
        json_array_append_new(frameworks, of_framework(measures, *framework));
    VEC_EACH (role, measures->roles)
        json_array_append_new(roles, of_role(measures, *role));

    json_t *summary =
        json_pack("{si ss sI ss so so so ss so so so so}", "format", SUMMARY_FORMAT, "name", label->name, "seed",
                  (json_int_t)label->seed, "outcome", label->outcome, "duration", seconds(measures->now), "warmup",
                  seconds(measures->settings.warmup), "sample", seconds(measures->sample_interval), "fingerprint",
                  fingerprint_text(&measures->fingerprint).text, "cluster", of_cluster(measures), "frameworks",
                  frameworks, "entries", of_entries(measures), "roles", roles);
    json_dump_callback(summary, append, text, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(summary);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

/* Appends the path to the first difference. The keys in @changed, and what has become null, are passed over. */
static bool differs(const json_t *stored, const json_t *fresh, const char *const *changed, GString *path)
{
    size_t length = path->len;
    const char *key;
    const json_t *value;

    if (changed && json_is_null(fresh))
        return false;
    if (json_is_array(stored) && json_array_size(stored) == json_array_size(fresh)) {
        for (size_t i = 0; i < json_array_size(stored); i++) {
            g_string_append_printf(g_string_truncate(path, length), "[%zu]", i);
            if (differs(json_array_get(stored, i), json_array_get(fresh, i), changed, path))
                return true;
        }
        return false;
    }
    if (!json_is_object(stored))
        return json_is_number(stored) && json_is_number(fresh) ? json_number_value(stored) != json_number_value(fresh)
                                                               : !json_equal(stored, fresh);
    json_object_foreach((json_t *)stored, key, value)
    {
        g_string_append_printf(g_string_truncate(path, length), ".%s", key);
        if (!(changed && g_strv_contains(changed, key)) && differs(value, json_object_get(fresh, key), changed, path))
            return true;
    }
    return false;
}

char *summary_dup_difference(const char *stored, const char *fresh, bool had_unshared_names)
{
    const char *const changed_since_1[] = {"format",
                                           "wait",
                                           "job_wait",
                                           "job_time",
                                           "fairness",
                                           "jain",
                                           "starved_seconds",
                                           "mean_fair_share",
                                           had_unshared_names ? "mean_share" : NULL,
                                           NULL};
    json_t *old = json_loads(stored, 0, NULL);
    json_t *new = json_loads(fresh, 0, NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    char *difference =
        !json_object_get(old, "fingerprint") ? g_strdup("it is not a summary")
        : differs(old, new, json_integer_value(json_object_get(old, "format")) == 1 ? changed_since_1 : NULL, path)
            ? g_strdup_printf("the events give another %s", path->str + 1)
            : NULL;

    json_decref(old);
    json_decref(new);
    return difference;
}
