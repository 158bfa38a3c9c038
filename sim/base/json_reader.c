#include "base/json_reader.h"

#include <glib.h>
#include <stdlib.h>

enum { TOP_INDENT = 2 };

/* Gathers the items of the lists that are left out, one at a time. */
typedef struct {
    LongLists wanted;
    GString *text;
    uint32_t lists, items; /* that have begun; that have ended in the last list */
    size_t indent;         /* of the item's first line */
    bool is_damaged;
} ItemReader;

static void add_item_line(ItemReader *reader, const char *line, size_t indent)
{
    reader->indent = reader->text->len ? reader->indent : indent;
    g_string_append(reader->text, line);
    if (indent > reader->indent || g_str_has_suffix(line, "{\n"))
        return;

    json_t *item = json_loads(reader->text->str, JSON_DISABLE_EOF_CHECK, NULL);
    if (item)
        reader->wanted.visit(reader->wanted.context, reader->lists - 1, reader->items++, item);
    reader->is_damaged |= !item;
    json_decref(item);
    g_string_truncate(reader->text, 0);
}

/* A list ends at the first line that is indented as its key is. */
json_t *json_read_without(FILE *file, LongLists lists)
{
    g_autofree char *opening = g_strdup_printf("\"%s\": [\n", lists.key ? lists.key : "");
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) item = g_string_new(NULL);
    ItemReader reader = {.wanted = lists, .text = item};
    char *line = NULL;
    size_t capacity = 0;

    for (size_t skipping = 0; getline(&line, &capacity, file) > 0;) {
        size_t indent = strspn(line, " ");

        skipping = indent > skipping ? skipping : 0;
        if (skipping == 0)
            g_string_append(text, line);
        else if (lists.visit)
            add_item_line(&reader, line, indent);
        if (skipping > 0 || !lists.key || (lists.is_top && indent != TOP_INDENT) ||
            !g_str_equal(line + indent, opening))
            continue;
        skipping = indent;
        reader.lists++;
        reader.items = 0;
    }
    free(line);
    return reader.is_damaged ? NULL : json_loads(text->str, 0, NULL);
}
