/* Lists whose entries stand for `count` numbered copies. */
#include "trace/keys.h"

static bool read_count(Reader *reader, const Yaml *node, uint32_t *count)
{
    const Yaml *given = yaml_get(node, "count");

    *count = 1;
    return !given || reader_read(reader, given, &type_count, count);
}

static void name_copy(Reader *reader, Entry *entry, const Yaml *node)
{
    const char *written = yaml_get(node, "name")->text;
    const char *expanded = reader_expand(reader, written);

    entry->entry_name = written;
    entry->name = expanded == written && yaml_get(node, "count")
                      ? arena_printf(reader->pool->arena, "%s-%s", written, reader->variables->value.text)
                      : expanded;
}

/* An entry with a count of 0 is checked too, so @out needs room for at least one. */
static bool read_copies(Reader *reader, const Yaml *node, const Schema *schema, uint32_t count, char *out)
{
    Variable number = {.name = "n"};
    bool differs = true;
    bool done = true;

    reader->variables = &number;
    for (uint32_t copy = 1; done && copy <= MAX(count, 1); copy++, out += schema->size) {
        Entry *entry = (Entry *)out;

        variable_set(&number, copy, count);
        if (differs) {
            done = schema_read(reader, node, schema, memset(out, 0, schema->size));
            differs = number.was_used;
        } else {
            memcpy(out, out - schema->size, schema->size);
        }
        *entry = (Entry){.copy = copy, .count = count, .source = node};
        if (done)
            name_copy(reader, entry, node);
    }
    reader->variables = NULL;
    return done;
}

static bool check_names(Reader *reader, const Schema *schema, const char *items, uint32_t count)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    for (uint32_t i = 0; i < count; i++) {
        const Entry *entry = (const Entry *)(items + i * schema->size);

        if (!g_hash_table_add(names, (char *)entry->name))
            return reader_fail(reader, yaml_place(entry->source, "name"), "there already is %s named '%s'; rename one",
                               schema->noun, entry->name);
    }
    return true;
}

bool entries_read(Reader *reader, const Yaml *node, const Schema *schema, EntryPreparer prepare, uint32_t limit,
                  void *out)
{
    uint32_t total = 0;
    uint32_t count;

    if (!reader_expect_list(reader, node))
        return false;
    YAML_EACH (entry, node) {
        if (!read_count(reader, entry, &count))
            return false;
        if ((total += count) > limit)
            return reader_fail(reader, yaml_place(entry, "count"), "this is past the limit of %u %s; use fewer", limit,
                               node->key);
    }

    char *items = arena_alloc(reader->pool->arena, (total + 1) * schema->size);
    char *next = items;
    YAML_EACH (entry, node) {
        const Yaml *prepared = prepare ? prepare(reader, entry) : entry;

        if (!prepared || !read_count(reader, entry, &count) || !read_copies(reader, prepared, schema, count, next))
            return false;
        next += count * schema->size;
    }
    list_store(out, items, total);
    return check_names(reader, schema, items, total);
}
