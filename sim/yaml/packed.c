/* A packed mapping is a pointer to its shape, followed by its texts. The shape has its nodes in breadth-first order,
 * with no texts and with places counted from the mapping's own, so that a million like entries share a few shapes. */
#include "yaml/document.h"

typedef struct {
    size_t count;
    Yaml nodes[];
} Shape;

/* In a shape, @was_added marks what an alias brought from earlier in the file: its place is left as it is. */
static void place_within(Yaml *node, const Yaml *map)
{
    node->was_added = node->line < map->line || (node->line == map->line && node->column < map->column);
    if (node->was_added)
        return;
    node->line -= map->line;
    if (node->line == 0) {
        node->column -= map->column;
        node->key_column = (uint16_t)(node->key_column == UINT16_MAX ? node->column : node->key_column - map->column);
    }
}

static void place_in_file(Yaml *node, const Yaml *map)
{
    if (node->was_added) {
        node->was_added = false;
        return;
    }
    if (node->line == 0) {
        node->column += map->column;
        node->key_column = (uint16_t)MIN(node->key_column + map->column, UINT16_MAX);
    }
    node->line += map->line;
}

static const Shape *intern_shape(Document *document, const Yaml *nodes, size_t count)
{
    g_autoptr(GBytes) key = g_bytes_new_static(nodes, count * sizeof *nodes);
    Shape *shape = g_hash_table_lookup(document->shapes, key);

    if (!shape) {
        shape = arena_alloc(document->arena, sizeof *shape + count * sizeof *nodes);
        shape->count = count;
        memcpy(shape->nodes, nodes, count * sizeof *nodes);
        g_hash_table_insert(document->shapes, g_bytes_new_static(shape->nodes, count * sizeof *nodes), shape);
    }
    return shape;
}

bool document_pack(Document *document, Yaml *map, GString *scratch)
{
    Yaml nodes[YAML_MOST_PACKED];
    size_t count = map->count;

    if (count == 0 || count > YAML_MOST_PACKED)
        return false;
    memcpy(nodes, map->children, count * sizeof *nodes);
    g_string_set_size(scratch, sizeof(Shape *));
    for (Yaml *node = nodes; node < nodes + count; node++) {
        if (node->packed || node->count > YAML_MOST_PACKED - count)
            return false;
        if (node->type == NODE_TEXT)
            g_string_append_len(scratch, node->text, (gssize)strlen(node->text) + 1);
        YAML_EACH (child, node)
            nodes[count++] = *child;
        node->children = NULL;
        place_within(node, map);
    }

    const Shape *shape = intern_shape(document, nodes, count);
    memcpy(scratch->str, &shape, sizeof(Shape *));
    map->text = g_string_chunk_insert_len(document->packed, scratch->str, (gssize)scratch->len);
    map->count = 0;
    map->packed = true;
    return true;
}

const Yaml *yaml_open(const Yaml *node, YamlRoom *room)
{
    const Shape *shape;

    if (!node->packed)
        return node;
    memcpy(&shape, node->text, sizeof(Shape *));

    const char *text = node->text + sizeof(Shape *);
    Yaml *next = room->nodes + shape->count;
    for (size_t i = 0; i < shape->count; i++)
        next -= shape->nodes[i].count;
    room->map = *node;
    room->map.packed = false;
    room->map.children = room->nodes;
    room->map.count = (uint32_t)(next - room->nodes);
    for (size_t i = 0; i < shape->count; i++) {
        Yaml *part = &room->nodes[i];

        *part = shape->nodes[i];
        place_in_file(part, node);
        if (part->type == NODE_TEXT) {
            part->text = text;
            text += strlen(text) + 1;
        } else {
            part->children = next;
            next += part->count;
        }
    }
    return &room->map;
}
