#include "trace/lookup.h"

#include "trace/keys.h"
#include "trace/paths.h"

/* @value is that of the first place that was found, and counts only while @is_ambiguous is false. */
typedef struct {
    Reader *reader;
    char *value;
    bool is_ambiguous;
} Lookup;

static void found(Lookup *lookup, const char *value)
{
    lookup->is_ambiguous |= !value || (lookup->value && !g_str_equal(lookup->value, value));
    if (!lookup->value)
        lookup->value = g_strdup(value);
}

static void look_up(Lookup *lookup, const Yaml *node, const Field *field, const char *path);

static void look_in_map(Lookup *lookup, const Yaml *map, const Schema *schema, const char *path)
{
    g_autofree char *key = g_strndup(path, strcspn(path, "."));
    const char *name = key;

    if (schema == &framework_schema) {
        map = preset_apply(lookup->reader, map);
        if (g_str_has_prefix(key, "refuse_") && schema_field(schema, key) && !yaml_get(map, key))
            name = "refuse";
    }
    /* These defaults give way to other keys. */
    if ((schema == &framework_schema && words_equal(key, "role") && yaml_get(map, "roles")) ||
        (map && map->key && words_equal(map->key, "cost") && !yaml_get(map, key)) ||
        (words_equal(key, "cost") && !yaml_get(map, key) && path[strlen(key)]))
        found(lookup, NULL);
    else
        look_up(lookup, yaml_get(map, name), schema ? schema_field(schema, name) : NULL, path + strlen(key));
}

static void look_in_list(Lookup *lookup, const Yaml *list, const Field *field, const char *path)
{
    size_t longest = 0;

    for (uint32_t i = 0; i < list->count; i++)
        longest = MAX(longest, path_picks(path, &list->children[i], i));
    if (longest == 0)
        found(lookup, NULL);
    for (uint32_t i = 0; longest > 0 && i < list->count && !lookup->is_ambiguous; i++) {
        YamlRoom room;
        const Yaml *entry = yaml_open(&list->children[i], &room);
        const Yaml *jobs = yaml_get(entry, "jobs");
        bool is_passed_over =
            path_begins_with_pattern(path) && g_str_has_prefix(path + longest, ".jobs.") && (!jobs || !jobs->count);

        if (path_picks(path, entry, i) == longest && !is_passed_over)
            look_up(lookup, entry, field, path + longest);
    }
}

/* @node is what the trace has for @field; either may be NULL. @path is empty, or a dot and what follows. */
static void look_up(Lookup *lookup, const Yaml *node, const Field *field, const char *path)
{
    bool is_absent = !node || node->type == NODE_NULL;
    const Schema *schema = field ? field->type->schema : NULL;

    if (!*path && is_absent) {
        found(lookup, field && field->fallback != REQUIRED ? field->fallback : NULL);
    } else if (!*path) {
        g_autoptr(GString) text = g_string_new(NULL);

        yaml_append_text(text, node, true);
        found(lookup, text->str);
    } else if (is_absent ? !schema || schema == &framework_schema : node->type == NODE_TEXT) {
        found(lookup, NULL);
    } else if (!is_absent && node->type == NODE_LIST) {
        look_in_list(lookup, node, field, path + 1);
    } else {
        look_in_map(lookup, node, schema, path + 1);
    }
}

char *path_dup_value(Trace *trace, const char *path)
{
    Lookup lookup = {.reader = &trace->reader};

    look_in_map(&lookup, &trace->document->root, &trace_schema, path);
    if (lookup.is_ambiguous)
        g_clear_pointer(&lookup.value, g_free);
    return lookup.value;
}
