#include "resources/text.h"

#include "base/number.h"

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void append_sorted(GString *out, GPtrArray *texts, char separator)
{
    g_ptr_array_sort(texts, compare_texts);
    for (guint i = 0; i < texts->len; i++) {
        if (i > 0)
            g_string_append_c(out, separator);
        g_string_append(out, texts->pdata[i]);
    }
}

static void append_set(GString *out, const ResourcePool *pool, const Item *item)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();

    for (uint32_t i = 0; i < item->range_count; i++)
        for (uint32_t member = item->ranges[i].first; member <= item->ranges[i].last; member++)
            g_ptr_array_add(members, (char *)pool->vocabulary.members.at[member]);
    append_sorted(g_string_append_c(out, '{'), members, ',');
    g_string_append_c(out, '}');
}

static void append_ranges(GString *out, const Item *item)
{
    for (uint32_t i = 0; i < item->range_count; i++) {
        g_string_append(g_string_append_c(out, i ? ',' : '['), number_fixed(item->ranges[i].first, 0).text);
        g_string_append(g_string_append_c(out, '-'), number_fixed(item->ranges[i].last, 0).text);
    }
    g_string_append_c(out, ']');
}

static char *item_dup_text(const ResourcePool *pool, const Item *item)
{
    GString *text = g_string_append_c(g_string_new(item->kind->text), ':');

    if (item->kind->type == VALUE_SET)
        append_set(text, pool, item);
    else if (item->kind->type == VALUE_RANGES)
        append_ranges(text, item);
    else
        g_string_append(text, number_fixed(item->amount, 3).text);
    return g_string_free(text, FALSE);
}

const char *resources_get_text(ResourcePool *pool, const Resources *set)
{
    const char *known = g_hash_table_lookup(pool->texts, set);

    if (known)
        return known;

    g_autoptr(GPtrArray) items = g_ptr_array_new_full(set->count, g_free);
    GString *text = g_string_new(NULL);
    ITEMS_EACH (item, set)
        g_ptr_array_add(items, item_dup_text(pool, item));
    append_sorted(text, items, ';');
    g_hash_table_insert(pool->texts, (Resources *)set, text->str);
    return g_string_free(text, FALSE);
}

void bounds_append(GString *out, const ResourcePool *pool, const Bounds *bounds)
{
    NAMES_EACH (name, bounds->names)
        g_string_append_printf(out, "%s%s:%s", bounds->names & (NAME_BIT(name) - 1) ? ";" : "",
                               pool->vocabulary.names[name], number_fixed(bounds->amounts.of[name], 3).text);
}

void minimum_append(GString *out, const ResourcePool *pool, const Minimum *minimum)
{
    for (uint32_t i = 0; i < minimum->count; i++) {
        if (minimum->alternatives[i].names == 0) /* it accepts anything */
            return;
    }
    for (uint32_t i = 0; i < minimum->count; i++)
        bounds_append(i ? g_string_append_c(out, '|') : out, pool, &minimum->alternatives[i]);
}
