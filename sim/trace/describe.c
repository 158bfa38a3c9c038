#include "trace/describe.h"

#include "base/words.h"
#include "resources/demand.h"
#include "trace/allocator_keys.h"
#include "trace/keys.h"
#include "trace/notes.h"
#include "yaml/writer.h"

#include <math.h>

enum { MOST_ENTRIES = 40 };

static void put_keys(YamlWriter *out, const Yaml *map, const Schema *schema, const char *const *left_out)
{
    for (const Field *field = schema->fields; field->key; field++) {
        bool follows_refuse = g_str_has_prefix(field->key, "refuse_") && !yaml_get(map, field->key);
        const Field *source = follows_refuse ? schema_field(schema, "refuse") : field;
        const Yaml *given = yaml_get(map, source->key);

        if (words_find(left_out, field->key) >= 0 || (!given && !source->fallback))
            continue;
        if (given)
            yaml_put_tree(out, field->key, given, YAML_FLOW);
        else
            yaml_put_written(out, field->key, source->fallback);
    }
}

static void put_cost(YamlWriter *out, const CostModel *cost)
{
    for (const Field *field = cost_schema.fields; field->key && cost->scale > 0; field++)
        if (field->type == &type_time) {
            g_autofree char *key = g_strconcat("cost.", field->key, NULL);

            yaml_put_written(out, key, time_written(cost_term(cost, field)).text);
        }
}

/* @cost may be NULL. */
static void append_section(GString *out, const Trace *trace, const char *key, const CostModel *cost)
{
    YamlWriter root = yaml_start_document(g_string_append_c(out, '\n'));
    YamlWriter section = yaml_begin_map(&root, key, YAML_BLOCK);

    put_keys(&section, yaml_get(&trace->document->root, key), schema_field(&trace_schema, key)->type->schema,
             WORDS(NULL));
    if (cost)
        put_cost(&section, cost);
    yaml_end(&section);
    yaml_end(&root);
}

static void put_roles(YamlWriter *out, const Yaml *framework)
{
    const Yaml *given = yaml_get(framework, yaml_get(framework, "roles") ? "roles" : "role");
    Yaml fallback = {.type = NODE_TEXT, .text = schema_field(&framework_schema, "role")->fallback};
    Yaml roles = yaml_as_list(given ? given : &fallback);

    yaml_put_tree(out, "roles", &roles, YAML_FLOW);
}

static void append_framework(GString *out, const FrameworkSpec *framework)
{
    const Entry *entry = &framework->entry;
    const char *const *left_out = framework->arrivals.repeats
                                      ? WORDS("name", "jobs", "capabilities", "role", "roles", "start")
                                      : WORDS("name", "jobs", "capabilities", "role", "roles", "from", "until");
    g_autofree char *title = g_strconcat("framework ", entry->entry_name, NULL);
    g_autofree char *jobs =
        g_strdup_printf("%u entr%s", framework->jobs.count, framework->jobs.count == 1 ? "y" : "ies");
    YamlWriter root = yaml_start_document(g_string_append_c(out, '\n'));
    YamlWriter section = yaml_begin_map(&root, title, YAML_BLOCK);

    put_roles(&section, entry->source);
    put_keys(&section, entry->source, &framework_schema, left_out);
    capabilities_put(&section, framework->capabilities);
    yaml_put_written(&section, "jobs", jobs);
    yaml_end(&section);
    yaml_end(&root);
}

static bool fits_somewhere(const Trace *trace, const JobSpec *job)
{
    for (uint32_t i = 0; i < trace->agents.count; i++)
        if ((i == 0 || trace->agents.at[i].entry.copy == 1 ||
             trace->agents.at[i].attributes != trace->agents.at[i - 1].attributes) &&
            demand_fits(job->demand->fixed, trace->agents.at[i].resources) &&
            constraints_admit(job->constraints, trace->agents.at[i].attributes))
            return true;
    return false;
}

static void append_warnings(GString *out, const Trace *trace, const FrameworkSpec *framework)
{
    SPECS_EACH (JobSpec, job, framework->jobs)
        if ((job == framework->jobs.at || job->constraints || job->demand->fixed != job[-1].demand->fixed) &&
            !fits_somewhere(trace, job)) {
            g_autofree char *place = document_dup_place(trace->document, job->source, false);

            g_string_append_printf(out, "warning: %s: these tasks of %s fit on no agent as it joins\n", place,
                                   framework->entry.entry_name);
            return;
        }
}

static void append_top_level(GString *out, const Trace *trace)
{
    const Yaml *load = yaml_get(&trace->document->root, "load");

    g_string_append_printf(out, "duration: %s%s\nseed: %" G_GUINT64_FORMAT "\nload: %s\n",
                           time_written(trace->duration).text,
                           trace->duration == TIME_FOREVER ? " # until all finite work is done" : "", trace->seed,
                           load ? load->text : schema_field(&trace_schema, "load")->fallback);
    g_string_append_printf(out, "warmup: %s\nstarved_after: %s\n", time_written(trace->warmup).text,
                           time_written(trace->starved_after).text);
    if (trace->sample)
        g_string_append_printf(out, "sample: %s\n", time_written(trace->sample).text);
}

static void append_totals(GString *out, const Trace *trace)
{
    const Vocabulary *vocabulary = &trace->pool->vocabulary;
    uint32_t arriving = 0;

    for (uint32_t i = 0; i < trace->frameworks.count; i++)
        arriving += trace->frameworks.at[i].arrivals.repeats;
    g_string_append_printf(out, "agents: %u, with", trace->agents.count);
    for (unsigned name = 0, shown = 0; name < vocabulary->name_count; name++)
        if (trace->total.of[name] > 0)
            g_string_append_printf(out, "%s %s %s", shown++ ? "," : "", vocabulary->names[name],
                                   number_fixed(trace->total.of[name], 3).text);
    g_string_append_printf(out, "\nframeworks: %u", trace->frameworks.count - arriving);
    if (arriving)
        g_string_append_printf(out, ", and %u kind%s that come and go", arriving, words_plural(arriving));
    g_string_append_printf(out, "\nexpected work: %s jobs, %s tasks\nevents: %u\n",
                           number_grouped((uint64_t)llround(trace->expected_jobs)).text,
                           number_grouped((uint64_t)llround(trace->expected_tasks)).text, trace->events.count);
    if (trace->policies && trace->policies->count > 0) {
        g_string_append(out, "policies:");
        YAML_EACH (policy, trace->policies)
            g_string_append_printf(out, " %s", policy->key);
        g_string_append_c(out, '\n');
    }
}

void trace_describe(GString *out, const Trace *trace)
{
    unsigned entries = 0;

    g_string_append_printf(out, "%s is valid.%s%s\n\n", trace->name, trace->description ? " " : "",
                           trace->description ? trace->description : "");
    append_top_level(out, trace);
    append_totals(out, trace);
    for (uint32_t i = 0; i < trace->frameworks.count; i++)
        if (trace->frameworks.at[i].entry.copy == 1)
            append_warnings(out, trace, &trace->frameworks.at[i]);
    trace_append_notes(out, trace, (NoteScope){0});
    append_section(out, trace, "allocator", &trace->allocator.cost);
    append_section(out, trace, "master", NULL);
    for (uint32_t i = 0; i < trace->frameworks.count; i++)
        if (trace->frameworks.at[i].entry.copy == 1 && entries++ < MOST_ENTRIES)
            append_framework(out, &trace->frameworks.at[i]);
    if (entries > MOST_ENTRIES)
        g_string_append_printf(out, "\nand %u more entries of frameworks\n", entries - MOST_ENTRIES);
}
