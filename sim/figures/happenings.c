/* What befell the cluster. A summary tells of losses, drains and deployments with their outcome; of all else, and of a
 * result that has no such summary, there is only what the trace planned. */
#include "figures/scene.h"

#include "base/words.h"
#include "figures/html.h"

#include <math.h>

enum { MOST_MARKED = 9, MOST_LISTED = 20 };

static const struct {
    const char *key, *noun;
    bool is_in_summary;
} event_nouns[] = {
    {"fail_agent", "failure", true},
    {"remove_agent", "removal", true},
    {"drain_agent", "drain", true},
    {"deactivate_agent", "deactivation", true},
    {"fail_master", "failure of the master", true},
    {"rolling_drain", "rolling drain", true},
    {"deploy", "deployment", true},
    {"activate_agent", "activation", false},
    {"update_agent", "change", false},
    {"silence_agent", "silence", false},
    {"start_maintenance", "start of the maintenance", false},
    {"stop_maintenance", "end of the maintenance", false},
    {"set_quota", "new quota", false},
    {"set_weight", "new weight", false},
    {"disconnect_framework", "disconnection", false},
    {"random_failures", "random failures", false},
    {"scale", "scaling", false},
};

static void add(Album *album, double time, const char *label, const char *text, double weight)
{
    Happening happening = {time, label, text, weight, 0};

    g_array_append_val(album->happenings, happening);
}

/* The one key of an event that says what it does. */
static const Yaml *action_of(const Yaml *event)
{
    static const char *const timing[] = {"at", "every", "until", "times", NULL};

    if (event->type == NODE_MAP)
        YAML_EACH (entry, event)
            if (words_find(timing, entry->key) < 0)
                return entry;
    return NULL;
}

static SimTime time_of(const Yaml *event)
{
    const Yaml *at = yaml_get(event, "at");
    SimTime time = 0;

    return at && at->type == NODE_TEXT && time_parse(at->text, &time, NULL) ? time : 0;
}

static const Yaml *subject_of(const Yaml *action)
{
    for (const char *const *key = (const char *const[]){"name", "where", "entry", "framework", "role", "agent", NULL};
         *key; key++)
        if (yaml_get(action, *key))
            return yaml_get(action, *key);
    return NULL;
}

static void append_details(Arena *arena, GString *details, const Yaml *map, const Yaml *skipped)
{
    if (map->type == NODE_MAP)
        YAML_EACH (entry, map)
            if (entry != skipped && !yaml_key_is(entry->key, "at"))
                g_string_append_printf(details, "%s%s: %s", details->len ? "; " : "", entry->key,
                                       yaml_phrase(arena, entry));
}

/* For @count events in a row that do the same at one time. */
static void add_planned(Album *album, const Yaml *event, uint32_t count, bool has_outcomes)
{
    Arena *arena = album->arena;
    const Yaml *action = action_of(event);
    const Yaml *subject = subject_of(action);
    const char *noun = action->key;
    GString *details = arena_string(arena);

    for (size_t i = 0; i < G_N_ELEMENTS(event_nouns); i++)
        if (words_equal(action->key, event_nouns[i].key)) {
            if (has_outcomes && event_nouns[i].is_in_summary)
                return;
            noun = event_nouns[i].noun;
        }
    append_details(arena, details, action, subject);
    append_details(arena, details, event, action);

    const char *label = arena_printf(arena, "%s%s%s%s", noun, subject ? " of " : "", yaml_phrase(arena, subject),
                                     count > 1 ? arena_printf(arena, " and %u more", count - 1) : "");
    double time = time_seconds(time_of(event));
    add(album, time, label,
        arena_printf(arena, "At %s: %s%s%s%s.", clock_text(time).text, label, details->len ? " (" : "", details->str,
                     details->len ? ")" : ""),
        count);
}

static bool are_alike(const Yaml *a, const Yaml *b)
{
    return action_of(b) && words_equal(action_of(a)->key, action_of(b)->key) && time_of(a) == time_of(b);
}

static void add_all_planned(Album *album, const Yaml *events, const json_t *summary)
{
    for (uint32_t first = 0, end = 1; events && events->type == NODE_LIST && first < events->count; first = end++) {
        const Yaml *event = &events->children[first];

        if (!action_of(event))
            continue;
        while (end < events->count && are_alike(event, &events->children[end]))
            end++;
        if (!summary || time_seconds(time_of(event)) <= json_number_at(summary, "duration"))
            add_planned(album, event, end - first, json_object_get(summary, "incidents") != NULL);
    }
}

static bool is_part_of_drain(const json_t *incident, const json_t *drains)
{
    double time = json_number_at(incident, "time");

    for (size_t i = 0; g_str_equal(json_text_at(incident, "kind"), "drained") && i < json_array_size(drains); i++)
        if (time >= json_number_at(json_array_get(drains, i), "started") &&
            time <= json_number_or(json_array_get(drains, i), "ended", INFINITY))
            return true;
    return false;
}

static void add_drain(Album *album, const json_t *drain)
{
    double started = json_number_at(drain, "started");
    double waited = json_number_at(drain, "wait_seconds");
    double lost = json_number_at(drain, "tasks_lost");
    GString *text = arena_string(album->arena);

    g_string_printf(text, "At %s a rolling drain of %s agents began. ", clock_text(started).text,
                    amount_text(json_number_at(drain, "agents")).text);
    if (json_is_number(json_object_get(drain, "ended")))
        g_string_append_printf(text, "It took %s", seconds_rounded(json_number_at(drain, "seconds")).text);
    else
        g_string_append_printf(text, "It had reached %s of them when the run ended",
                               amount_text(json_number_at(drain, "agents_drained")).text);
    g_string_append_printf(text, ", and %s task%s had to start again.", amount_text(lost).text, words_plural(lost));
    if (waited > 0)
        g_string_append_printf(text, " It waited %s for services to be whole.", seconds_rounded(waited).text);
    add(album, started, "rolling drain", text->str, json_number_at(drain, "agents") + lost);
}

const char *deployment_service_name(Arena *arena, const json_t *deployment)
{
    return arena_printf(arena, "%s/%s", json_text_at(deployment, "framework"), json_text_at(deployment, "service"));
}

static void add_deployment(Album *album, const json_t *deployment)
{
    Arena *arena = album->arena;
    const char *outcome = json_text_at(deployment, "outcome");
    bool is_finished = g_str_equal(outcome, "finished");
    double started = json_number_at(deployment, "started");
    const char *label = arena_printf(arena, "deployment of %s", deployment_service_name(arena, deployment));

    add(album, started, label,
        arena_printf(
            arena, "At %s a %s began. It %s %s.%s", clock_text(started).text, label, is_finished ? "took" : "was",
            is_finished ? seconds_rounded(json_number_at(deployment, "seconds")).text : outcome,
            json_is_true(json_object_get(deployment, "lacked_room")) ? " It was held up by a lack of room." : ""),
        is_finished ? 1 : 10);
}

static void add_outcomes(Album *album, const json_t *summary)
{
    const json_t *drains = json_object_get(summary, "drains");
    const json_t *each;
    size_t i;

    json_array_foreach (json_object_get(summary, "incidents"), i, each)
        if (!is_part_of_drain(each, drains))
            add(album, json_number_at(each, "time"),
                g_str_equal(json_text_at(each, "kind"), "master_failed")
                    ? "master failed"
                    : arena_printf(album->arena, "%s %s", json_text_at(each, "label"), json_text_at(each, "kind")),
                json_text_at(each, "text"), 1 + json_number_at(each, "agents") + json_number_at(each, "tasks_lost"));
    json_array_foreach (drains, i, each)
        add_drain(album, each);
    json_array_foreach (json_object_get(summary, "deployments"), i, each)
        add_deployment(album, each);
}

static int compare_weights(const void *a, const void *b)
{
    return COMPARE(((const Happening *)b)->weight, ((const Happening *)a)->weight);
}

static int compare_times(const void *a, const void *b)
{
    return COMPARE(((const Happening *)a)->time, ((const Happening *)b)->time);
}

/* Keeps the weightiest, and numbers the weightiest of those by time. GLib's sort is stable. */
static void choose(GArray *happenings)
{
    unsigned marked = 0;

    g_array_sort(happenings, compare_weights);
    g_array_set_size(happenings, MIN(happenings->len, MOST_LISTED));
    for (guint i = 0; i < MIN(happenings->len, MOST_MARKED); i++)
        g_array_index(happenings, Happening, i).number = 1;
    g_array_sort(happenings, compare_times);
    for (guint i = 0; i < happenings->len; i++)
        if (g_array_index(happenings, Happening, i).number)
            g_array_index(happenings, Happening, i).number = ++marked;
}

void album_add_happenings(Album *album, const Yaml *events, const json_t *summary)
{
    add_outcomes(album, summary);
    add_all_planned(album, events, summary);

    guint count = album->happenings->len;
    if (count == 0)
        return;
    choose(album->happenings);
    html_section(album->answer, "events", summary ? "What happened" : "What the trace puts it through");
    g_string_append(album->answer, "<ol class=\"events\">\n");
    for (guint i = 0; i < album->happenings->len; i++) {
        const Happening *happening = &g_array_index(album->happenings, Happening, i);

        html_text(album->answer,
                  happening->number ? arena_printf(album->arena, "<li value=\"%u\">", happening->number)
                                    : "<li class=\"unmarked\">",
                  happening->text, "</li>\n");
    }
    g_string_append(album->answer, "</ol>\n");
    if (count > MOST_LISTED)
        html_element(album->answer, "p", "There were %s smaller events besides.",
                     amount_text(count - MOST_LISTED).text);
}
