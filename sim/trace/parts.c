/* Before an override changes one part of a setting, the other parts are written out, so that they keep their values. */
#include "trace/overrides.h"

#include "allocator/cost.h"
#include "resources/text.h"
#include "trace/allocator_keys.h"
#include "trace/keys.h"

/* What is written out has the place of no option that a user typed. */
static bool parse_into(Reader *reader, const char *text, Yaml *node)
{
    const char *key = node->key;
    bool done = document_parse_option(reader->document, key, text, node, reader->error);

    node->key = key;
    return done;
}

static bool write_out_cost(Reader *reader, Yaml *cost, bool sets_scale)
{
    bool is_of_mesos = cost->type == NODE_NULL || (cost->type == NODE_TEXT && words_equal(cost->text, "mesos")) ||
                       (cost->count == 1 && yaml_get(cost, "scale"));
    g_autoptr(GString) text = g_string_new("{");
    Yaml terms = {.key = cost->key};

    if (cost->type == NODE_TEXT && (is_of_mesos || words_equal(cost->text, "none")))
        cost->type = NODE_NULL;
    if ((is_of_mesos && sets_scale) || (cost->type != NODE_NULL && cost->type != NODE_MAP))
        return true;
    for (const Field *field = cost_schema.fields; field->key; field++)
        if (field->type == &type_time && !yaml_get(cost, field->key))
            g_string_append_printf(text, "%s: %s, ", field->key,
                                   time_written(is_of_mesos ? cost_term(&cost_of_mesos, field) : 0).text);
    if (!parse_into(reader, g_string_append_c(text, '}')->str, &terms))
        return false;
    cost->type = NODE_MAP;
    document_unshare(reader->document, cost, terms.count);
    YAML_EACH (term, &terms)
        cost->children[cost->count++] = *term;
    return true;
}

/* From "cpus:4;mem:8192" to {cpus: 4, mem: 8192}. Text that no mapping can stand for stays as it is. */
static void write_out_items(Reader *reader, Yaml *node)
{
    Arena *arena = reader->document->arena;
    g_auto(GStrv) pieces = g_strsplit(node->text, ";", -1);
    Yaml map = *node;

    map.type = NODE_MAP;
    map.flow = true;
    map.children = arena_array(arena, Yaml, g_strv_length(pieces));
    for (char **piece = pieces; *piece; piece++) {
        if (!*g_strstrip(*piece))
            continue;

        const char *value = item_cut_value(*piece, NULL);
        if (!value || yaml_get(&map, *piece))
            return;

        Yaml *item = &map.children[map.count++];
        *item = *node;
        item->key = arena_strdup(arena, *piece);
        item->text = arena_strdup(arena, value);
        item->quoted = false;
    }
    *node = map;
}

bool parts_write_out(Reader *reader, const Yaml *map, Yaml *setting, const char *part, bool removes)
{
    const Field *of_allocator =
        map->key && words_equal(map->key, "allocator") ? schema_field(&allocator_schema, setting->key) : NULL;
    const Yaml *preset = setting->type == NODE_NULL ? preset_get_value(reader, map, setting->key) : NULL;

    if (of_allocator && of_allocator->type->schema == &cost_schema)
        return write_out_cost(reader, setting, !removes && words_equal(part, "scale"));
    if (preset)
        *setting = *preset;
    else if (of_allocator && of_allocator->fallback && setting->type == NODE_NULL)
        return parse_into(reader, of_allocator->fallback, setting);
    else if (setting->type == NODE_TEXT && words_find(WORDS("resources", "guarantees", "limits"), setting->key) >= 0)
        write_out_items(reader, setting);
    return true;
}
