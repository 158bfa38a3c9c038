#include "explain/victims.h"

#include "base/json_reader.h"
#include "replay/measuring.h"
#include "report/victims.h"

/* A run that was cut short has no summary, and one of an earlier release does not say. */
static bool read_from_summary(const Recording *recording, char **name)
{
    g_autofree char *path = recording_dup_neighbour(recording, "summary.json");
    FILE *file = recording_is_complete(recording) ? fopen(path, "re") : NULL;
    json_t *summary = file ? json_read_without(file, (LongLists){.key = "frameworks"}) : NULL;
    const json_t *worst = json_object_get(summary, "waited_worst");
    bool says = worst != NULL;

    *name = g_strdup(json_string_value(worst));
    json_decref(summary);
    if (file)
        fclose(file);
    return says;
}

bool recording_find_victim(Recording *recording, char **name, GError **error)
{
    if (read_from_summary(recording, name))
        return true;

    g_autoptr(Measures) measures = recording_dup_measures(recording, NULL, error);
    if (!measures)
        return false;
    if (!recording_is_complete(recording))
        measures_read(measures, &(Event){.time = recording->now, .type = EVENT_END, .framework = NO_ID, .agent = NO_ID},
                      1);
    *name = g_strdup(victims_get_worst(measures));
    return true;
}
