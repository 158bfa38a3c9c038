/* `like:`: the defaults of real schedulers. docs/frameworks.md gives the source of each figure. */
#include "trace/keys.h"

#include "base/words.h"

const char *const preset_names[] = {"marathon", "spark", "aurora",      "chronos",  "jenkins",
                                    "flink",    "storm", "singularity", "dcos-sdk", NULL};

const char *const preset_decline_keys[] = {"refuse_idle", "refuse_constraints", "refuse_busy", NULL};

static const char *const presets[] = {
    /* marathon */
    ("{refuse: 120s, refuse_launch: 0s, refuse_busy: 5s, suppress: true, revive: true, revive_interval: 5s,"
     " revive_repeat: 7.5s, tasks_per_offer: 5, tasks_per_decision: 100, avoid_maintenance: true,"
     " failover_timeout: 7d}"),
    /* spark */
    ("{refuse: 5s, refuse_idle: 120s, refuse_launch: 5s, refuse_constraints: 120s, revive_on_finish: true,"
     " placement: spread}"),
    /* aurora */
    ("{refuse: 5s, refuse_launch: 5s, hold: {uniform: [5m, 6m]}, second_offer: decline, retry_backoff: 1m,"
     " tasks_per_offer: 1, avoid_maintenance: true, failover_timeout: 21d}"),
    /* chronos */
    "{refuse: 5s, refuse_launch: 5s, revive_interval: 5s, misfit: stop, failover_timeout: 7d}",
    /* jenkins */
    ("{refuse: 5s, refuse_idle: 600s, refuse_launch: 1s, suppress: true, revive: true, revive_while_waiting: true,"
     " tasks_per_offer: 1, avoid_maintenance: true}"),
    /* flink */
    "{refuse: 5s, refuse_launch: 5s, hold: 120s, suppress: true, gather: 1s, failover_timeout: 7d}",
    /* storm */
    ("{refuse: 5s, refuse_launch: 5s, hold: forever, suppress: true, decide_every: 10s, placement: spread,"
     " failover_timeout: 7d}"),
    /* singularity */
    "{refuse: 5s, refuse_launch: 5s}",
    /* dcos-sdk */
    ("{refuse: 1h, refuse_launch: 1s, suppress: true, revive: true, revive_interval: 5s, revive_burst: 256,"
     " revive_refill: 256s, tasks_per_offer: 1, failover_timeout: 14d}"),
};

G_STATIC_ASSERT(G_N_ELEMENTS(presets) + 1 == G_N_ELEMENTS(preset_names));

static bool parse_preset(Reader *reader, int index, Yaml *preset)
{
    return document_parse_option(reader->document, preset_names[index], presets[index], preset, reader->error);
}

const Yaml *preset_get_value(Reader *reader, const Yaml *framework, const char *key)
{
    const Yaml *like = yaml_get(framework, "like");
    int index = like && like->type == NODE_TEXT ? words_find(preset_names, like->text) : -1;
    Yaml preset;

    return index >= 0 && parse_preset(reader, index, &preset) ? yaml_get(&preset, key) : NULL;
}

/* A copy of @framework with its preset's keys added where it has none of its own. NULL on failure. */
const Yaml *preset_apply(Reader *reader, const Yaml *framework)
{
    const Yaml *like = yaml_get(framework, "like");
    int index;
    Yaml preset;

    if (!like)
        return framework;
    if (!field_word(reader, like, &(Field){.key = "preset", .type = &(FieldType){.words = preset_names}}, &index) ||
        !parse_preset(reader, index, &preset))
        return NULL;

    Yaml *merged = arena_array(reader->document->arena, Yaml, 1);
    *merged = *framework;
    document_unshare(reader->document, merged, preset.count);
    YAML_EACH (entry, &preset)
        if (!yaml_get(framework, entry->key) &&
            !(words_find(preset_decline_keys, entry->key) >= 0 && yaml_get(framework, "refuse")))
            merged->children[merged->count++] = *entry;
    return merged;
}
