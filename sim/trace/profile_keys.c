/* Load profiles, and the keys of things that keep arriving. */
#include "trace/keys.h"

#include <stdlib.h>

static int compare_steps(const void *a, const void *b)
{
    return COMPARE(((const ProfileStep *)a)->from, ((const ProfileStep *)b)->from);
}

static bool read_steps(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    if (!reader_expect_map(reader, node, "{0h: 0.3, 8h: 1}"))
        return false;

    /* The first place is for the step that lasts over from the period before. */
    ProfileStep *steps = arena_array(reader->pool->arena, ProfileStep, node->count + 1) + 1;
    for (uint32_t i = 0; i < node->count; i++) {
        Yaml key = yaml_key(&node->children[i]);

        if (!reader_read(reader, &key, &type_time, &steps[i].from) ||
            !reader_read(reader, &node->children[i], &type_factor, &steps[i].factor))
            return false;
    }
    qsort(steps, node->count, sizeof *steps, compare_steps);
    bool lasts_over = node->count > 0 && steps[0].from > 0;
    if (lasts_over)
        steps[-1].factor = steps[node->count - 1].factor;
    list_store(out, steps - lasts_over, node->count + lasts_over);
    return true;
}

static bool finish_profile(Reader *reader, const Yaml *node, void *out)
{
    Profile *profile = out;

    for (uint32_t i = 0; i < profile->steps.count; i++) {
        const ProfileStep *step = &profile->steps.at[i];
        SimTime end = i + 1 < profile->steps.count ? step[1].from : profile->period;

        if (step->from >= end)
            return reader_fail(
                reader, yaml_place(node, "steps"),
                "the step at %s is repeated or is not before the period's end; give each step its own time "
                "within the period",
                time_rounded(step->from).text);
        profile->mean += step->factor * (double)(end - step->from) / (double)profile->period;
    }
    return profile->mean > 0 ||
           reader_fail(reader, yaml_place(node, "steps"), "nothing would ever arrive; give a step a factor above 0");
}

static const Schema profile_schema = {
    "a profile",
    sizeof(Profile),
    (const Field[]){
        {"period", &type_interval, offsetof(Profile, period), REQUIRED,
         "It repeats after this long, counted from time 0"},
        {"steps", &(const FieldType){.name = "mapping", .read = read_steps}, offsetof(Profile, steps), REQUIRED,
         "From each time within the period, the factor on the arrival rate"},
        {0},
    },
    finish_profile,
};

static bool read_profiles(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    if (!reader_expect_map(reader, node, "{office: {period: 24h, steps: {0h: 0.3, 8h: 1}}}"))
        return false;

    Profile *profile = arena_array(reader->pool->arena, Profile, node->count);
    list_store(out, profile, node->count);
    YAML_EACH (entry, node) {
        profile->name = entry->key;
        if (!schema_read(reader, entry, &profile_schema, profile++))
            return false;
    }
    return true;
}

static bool read_profile_name(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    const Trace *trace = reader->context;
    const char *name = reader_text(reader, node);
    g_autofree const char **names = g_new0(const char *, trace->profiles.count + 1);

    for (uint32_t i = 0; name && i < trace->profiles.count; i++)
        if (strcmp(names[i] = trace->profiles.at[i].name, name) == 0) {
            *(const Profile **)out = &trace->profiles.at[i];
            return true;
        }
    return name && reader_fail_unknown(reader, node, false, "profile", name, names);
}

bool arrivals_finish(Reader *reader, const Yaml *node, Arrivals *arrivals)
{
    const Yaml *every = yaml_get(node, "every");

    arrivals->repeats = every != NULL;
    if (arrivals->profile && !every)
        return reader_fail_key(reader, yaml_get(node, "profile"),
                               "a profile shapes the rate of 'every'; add that, or remove this");
    if (every && distribution_mean(&arrivals->every) < 1)
        return reader_fail(reader, every, "arrivals would never end; write a time above 0");
    if (arrivals->until < arrivals->from)
        return reader_fail(reader, yaml_place(node, "until"), "'until' is before the start at %s; write a later time",
                           time_rounded(arrivals->from).text);
    return true;
}

const FieldType type_profiles = {
    .name = "mapping of names to profiles", .read = read_profiles, .schema = &profile_schema};
const FieldType type_profile_name = {.name = "name", .read = read_profile_name};
