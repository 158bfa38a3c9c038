#include "report/summary.h"

#include "report/fidelity.h"
#include "report/harm.h"
#include "report/summary_parts.h"
#include "report/tables.h"
#include "report/victims.h"
#include "trace/allocator_keys.h"

#include <math.h>

static void put_cluster_resources(JsonWriter *object, const Measures *measures)
{
    static const char *const states[STATE_COUNT] = {"total", "used", "offered", "reserved_idle", "free", "excess"};
    JsonWriter utilization = json_begin_object(object, "utilization");

    NAMES_EACH (name, measures->state.names)
        json_put_real(&utilization, measures_resource_name(measures, name),
                      round(measures_part(measures, STATE_USED, name) * 1e12) / 1e12);
    json_end(&utilization);
    put_resource_seconds(object, "used_seconds", measures, &measures->cluster.used);

    JsonWriter resources = json_begin_object(object, "resources");
    NAMES_EACH (name, measures->state.names) {
        JsonWriter means = json_begin_object(&resources, measures_resource_name(measures, name));

        for (StateIndex state = 0; state < STATE_COUNT; state++)
            put_number(&means, states[state], measures_mean_state(measures, state, name));
        json_end(&means);
    }
    json_end(&resources);
}

static void put_cluster(JsonWriter *summary, const Measures *measures)
{
    const ClusterAccount *cluster = &measures->cluster;
    const Outages *outages = &measures->outages;
    JsonWriter object = json_begin_object(summary, "cluster");

    json_put_integer(&object, "passes", (int64_t)cluster->passes);
    put_tally(&object, &cluster->tally);
    json_put_integer(&object, "operations_rejected", (int64_t)cluster->operations_rejected);
    put_ratio(&object, "fairness", measures_fairness(measures));
    put_ratio(&object, "long_run_fairness", measures_long_run_fairness(measures));
    put_ratio(&object, "jain", measures_jain(measures));
    put_seconds(&object, "starved_seconds", cluster->starved);
    put_seconds(&object, "waiting_seconds", cluster->waited);
    put_spread(&object, "pass_length", &cluster->pass_length);
    put_spread(&object, "call_wait", &cluster->call_wait);

    JsonWriter mailbox = json_begin_object(&object, "mailbox_length");
    /* By Little's law. */
    put_number(&mailbox, "mean", measures_per_second(measures, (double)cluster->call_wait.sum / 1e9));
    json_put_integer(&mailbox, "max", (int64_t)cluster->longest_mailbox);
    json_end(&mailbox);

    put_number(&object, "silent_agent_seconds", outages->silent_seconds);
    json_put_integer(&object, "launches_on_silent_agents", (int64_t)outages->silent_launches);
    put_number(&object, "unregistered_agent_seconds", outages->unregistered_seconds);
    put_seconds(&object, "paused_seconds", outages->paused);
    put_cluster_resources(&object, measures);
    put_further(&object, measures, &cluster->tally, &cluster->used, true);
    put_operations(&object, measures);
    json_end(&object);
}

static void put_account(JsonWriter *object, const Measures *measures, const Account *account)
{
    json_put_text(object, "name", account->name);
    put_ratio(object, "mean_share", measures_per_second(measures, account->share_seconds));
    put_ratio(object, "mean_fair_share", measures_per_second(measures, account->fair_seconds));
    put_seconds(object, "starved_seconds", account->starved);
    put_seconds(object, "waiting_seconds", account->waited);
    put_tally(object, &account->tally);
    put_resource_seconds(object, "used_seconds", measures, &account->used);
    put_further(object, measures, &account->tally, &account->used, false);
}

static void put_framework(JsonWriter *list, const Measures *measures, const FrameworkAccount *framework)
{
    JsonWriter object = json_begin_object(list, NULL);

    put_account(&object, measures, &framework->account);
    json_put_text(&object, "entry", framework->entry_name);

    JsonWriter roles = json_begin_array(&object, "roles");
    VEC_EACH (subscription, framework->subscriptions)
        json_put_text(&roles, NULL, (*subscription)->role->account.name);
    json_end(&roles);
    json_put_integer(&object, "instances", framework->instances);
    put_ratio(&object, "busy", framework->lived ? (double)framework->thought / (double)framework->lived : NAN);
    json_end(&object);
}

static void put_entry(JsonWriter *list, const Measures *measures, const FrameworkAccount *entry)
{
    JsonWriter object = json_begin_object(list, NULL);

    if (entry->copies.count > 0)
        put_account(&object, measures, &entry->account);
    else
        json_put_text(&object, "name", entry->account.name);
    json_put_integer(&object, "copies", MAX(entry->copies.count, 1));
    json_put_text(&object, "harm", harm_names[worst_harm(measures, entry)]);
    json_end(&object);
}

static void put_role(JsonWriter *list, const Measures *measures, const RoleAccount *role)
{
    JsonWriter object = json_begin_object(list, NULL);

    put_account(&object, measures, &role->account);

    JsonWriter resources = json_begin_object(&object, "resources");
    NAMES_EACH (name, measures->state.names) {
        JsonWriter means = json_begin_object(&resources, measures_resource_name(measures, name));

        put_number(&means, "used", measures_mean(measures, &role->account.used, name));
        put_number(&means, "offered", measures_mean(measures, &role->account.offered, name));
        put_number(&means, "reserved_idle", measures_mean(measures, &role->reserved_idle, name));
        json_end(&means);
    }
    json_end(&resources);
    json_end(&object);
}

/* Moves the text so far to @file, unless that is NULL. */
static void flush(GString *text, FILE *file)
{
    if (file) {
        fputs(text->str, file);
        g_string_truncate(text, 0);
    }
}

static void put_accounts(JsonWriter *summary, const Measures *measures, FILE *file)
{
    g_autoptr(GPtrArray) entries = entries_dup_by_harm(measures);
    JsonWriter list = json_begin_array(summary, "frameworks");

    VEC_EACH (framework, measures->frameworks) {
        put_framework(&list, measures, *framework);
        flush(summary->out, file);
    }
    json_end(&list);
    list = json_begin_array(summary, "entries");
    for (guint i = 0; i < entries->len; i++)
        put_entry(&list, measures, entries->pdata[i]);
    json_end(&list);
    list = json_begin_array(summary, "roles");
    VEC_EACH (role, measures->roles) {
        put_role(&list, measures, *role);
        flush(summary->out, file);
    }
    json_end(&list);
}

char *summary_dup_further_keys(const Measures *measures)
{
    GString *text = g_string_new(NULL);
    JsonWriter object = json_start_object(text, JSON_TIGHT);

    put_further(&object, measures, &measures->cluster.tally, &measures->cluster.used, true);
    json_end(&object);
    return g_string_free(text, FALSE);
}

/* Returns what has not gone to @file, which may be NULL. */
static GString *write_summary(const RunLabel *label, const Measures *measures, FILE *file)
{
    GString *text = g_string_new(NULL);
    JsonWriter summary = json_start_object(text, JSON_INDENTED);

    json_put_integer(&summary, "format", SUMMARY_FORMAT);
    json_put_text(&summary, "name", label->name);
    json_put_integer(&summary, "seed", (int64_t)label->seed);
    json_put_text(&summary, "outcome", label->outcome);
    json_put_text(&summary, "mechanism", type_mechanism.words[measures->settings.allocator->mechanism_type]);
    put_seconds(&summary, "duration", measures->now);
    put_seconds(&summary, "warmup", measures->settings.warmup);
    put_seconds(&summary, "sample", measures->sample_interval);
    json_put_text(&summary, "series", series_have_only_changes(measures) ? "changes" : "samples");
    json_put_text(&summary, "waited_worst", victims_get_worst(measures));
    json_put_text(&summary, "fingerprint", fingerprint_text(&measures->fingerprint).text);
    fidelity_put(&summary, label->observed, measures);
    put_cluster(&summary, measures);
    put_accounts(&summary, measures, file);
    put_lists(&summary, measures);
    json_end_line(&summary);
    flush(text, file);
    return text;
}

char *summary_dup_text(const RunLabel *label, const Measures *measures)
{
    return g_string_free(write_summary(label, measures, NULL), FALSE);
}

bool summary_commit(ResultFolder *folder, const RunLabel *label, const Measures *measures, GError **error)
{
    FILE *file = folder_begin_summary(folder, error);

    if (file)
        g_string_free(write_summary(label, measures, file), TRUE);
    return file && folder_end_summary(folder, file, error);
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
    json_object_foreach ((json_t *)stored, key, value) {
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
    static const char *const fair_shares[] = {"fairness", "jain", "starved_seconds", "mean_fair_share", NULL};
    json_t *old = json_loads(stored, 0, NULL);
    json_t *new = json_loads(fresh, 0, NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    /* In a summary that names no mechanism, the reservations of stateful tasks raised a role's limit. */
    const char *const *changed = json_integer_value(json_object_get(old, "format")) == 1 ? changed_since_1
                                 : json_object_get(old, "mechanism")                     ? NULL
                                                                                         : fair_shares;

    /* It comes from the trace, and not from the events. */
    json_object_del(old, "observed");

    char *difference = !json_object_get(old, "fingerprint") ? g_strdup("it is not a summary")
                       : differs(old, new, changed, path) ? g_strdup_printf("the events give another %s", path->str + 1)
                                                          : NULL;

    json_decref(old);
    json_decref(new);
    return difference;
}
