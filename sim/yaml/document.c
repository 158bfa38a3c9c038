#include "yaml/document.h"

void document_free(Document *document)
{
    arena_free(document->arena);
    g_hash_table_unref(document->keys);
    g_hash_table_unref(document->shapes);
    g_string_chunk_free(document->packed);
    vec_free(document->options);
    g_free(document);
}

char *document_dup_place(const Document *document, const Yaml *node, bool of_key)
{
    if (node->from_option)
        return g_strdup(document->options.at[node->line]);
    if (of_key && node->key)
        return g_strdup_printf("%s:%u:%u", document->name, node->line - node->key_lines_above, node->key_column);
    return g_strdup_printf("%s:%u:%u", document->name, node->line, node->column);
}

const Yaml *yaml_get(const Yaml *map, const char *key)
{
    if (map && map->type == NODE_MAP)
        YAML_EACH (entry, map)
            if (yaml_key_is(entry->key, key))
                return entry;
    return NULL;
}

void document_keep(Document *document, Yaml *node)
{
    if (node->type == NODE_TEXT)
        node->text = arena_strdup(document->arena, node->text);
    if (node->count > 0)
        document_unshare(document, node, 0);
    for (uint32_t i = 0; i < node->count; i++)
        document_keep(document, &node->children[i]);
}

void document_unshare(Document *document, Yaml *node, uint32_t extra)
{
    YamlRoom room;

    if (node->packed) {
        *node = *yaml_open(node, &room);
        document_keep(document, node);
    }

    Yaml *children = arena_array(document->arena, Yaml, node->count + extra);

    if (node->count > 0)
        memcpy(children, node->children, node->count * sizeof(Yaml));
    node->children = children;
}
