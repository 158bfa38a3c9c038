/* Collecting notes, and wording them. */
#include "trace/notebook.h"

static bool is_worth_a_note(const Notebook *notebook, const Yaml *node, const Field *field)
{
    if (node->from_option)
        return g_str_has_prefix(notebook->trace->document->options.at[node->line], "--set ");
    return !notebook->scope.of_options &&
           !(field && field->fallback && node->type == NODE_TEXT && words_equal(node->text, field->fallback));
}

static char *dup_path(Section section, const Yaml *map, const char *key)
{
    const Yaml *job_name = section.job ? yaml_get(map, "name") : NULL;
    ShortText index = number_fixed((int64_t)section.job - 1, 0);
    const char *parts[] = {section.list, section.name, section.job ? "jobs" : NULL,
                           job_name      ? job_name->text
                           : section.job ? index.text
                                         : NULL,
                           key};
    GString *path = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(path, "%s%s", path->len ? "." : "", parts[i]);
    return g_string_free(path, FALSE);
}

void notebook_add(Notebook *notebook, Section section, const char *key, const char *format, ...)
{
    YamlRoom room;
    const Yaml *map = section.map ? yaml_open(section.map, &room) : NULL;
    const Yaml *node = key ? yaml_get(map, key) : map;
    va_list arguments;

    if (!node || !is_worth_a_note(notebook, node, key && section.schema ? schema_field(section.schema, key) : NULL))
        return;
    VEC_EACH (note, notebook->notes)
        if (g_str_equal(note->format, format) && g_strcmp0(note->key, key) == 0) {
            note->others++;
            return;
        }
    va_start(arguments, format);
    *vec_add(notebook->notes) =
        (Note){format, key, dup_path(section, map, key), g_strdup_vprintf(format, arguments), 0};
    va_end(arguments);
}

Section notebook_event_section(const Notebook *notebook, const EventSpec *event, ShortText *index)
{
    *index = number_fixed(event->position, 0);
    return (Section){.map = &yaml_get(&notebook->trace->document->root, "events")->children[event->position],
                     .list = "events",
                     .name = index->text};
}
