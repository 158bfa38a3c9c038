#include "import/columns.h"

#include "base/error.h"
#include "base/words.h"
#include "import/layouts.h"

/* A unit that ends the name of a mapped column, as in "held_for_ms". */
static double factor_of_ending(const char *header, Content content)
{
    g_auto(GStrv) words = g_strsplit_set(header, " _-()[]/", -1);
    const char *last = "";

    for (char **word = words + (*header != 0); *word; word++)
        last = **word ? *word : last;
    return unit_factor(content, last);
}

/* A name comes before a number, should a column be called 3. */
static bool map_column(Table *table, Column *column, const char *option, const char *mapping)
{
    const char *name = strchr(mapping, '=') + 1;
    g_autofree const char **headers = g_new0(const char *, table->width + 1);
    const char *unit = NULL;

    *column = (Column){.index = -1, .content = column->content, .is_mapped = true};
    if (!*name)
        return true;
    for (uint32_t i = 0; !unit && i < table->width; i++) {
        unit = unit_of_mapping(name, headers[i] = table->cells.at[i].text);
        column->index = (int)i;
    }
    if (!unit && column_number(name) >= 1 && column_number(name) <= table->width) {
        unit = strchr(name, ':') ? strchr(name, ':') + 1 : "";
        column->index = (int)column_number(name) - 1;
    }
    if (!unit) {
        g_autofree char *advice = column_number(name) || !table->has_header
                                      ? g_strdup_printf("use a number from 1 to %u", table->width)
                                      : words_advise(headers, name);

        return table_fail(table, table->cells.at[0], "%s %s: there is no such column; %s", option, mapping, advice);
    }
    /* Only here is percent a unit: a column called CPU % holds how busy a job was. */
    if (column->content == HOLDS_CORES && (words_equal(unit, "percent") || words_equal(unit, "%")))
        column->factor = 0.01;
    else
        column->factor = unit_factor(column->content, unit);
    return !*unit || column->factor > 0 ||
           fail_input(table->error,
                      "%s %s: '%s' is not a unit for this column; times take s, ms, min or h, sizes B, KB, MB or "
                      "GB, and cpus and gpus milli, percent or cores",
                      option, mapping, unit);
}

static bool apply_mapping(Table *table, const TableForm *form, const char *mapping)
{
    const char *keys[MOST_WANTED + 1] = {0};
    g_autofree char *key = g_strndup(mapping, strcspn(mapping, "="));

    for (size_t i = 0; form->wanted[i].key; i++)
        keys[i] = form->wanted[i].key;

    int which = words_find(keys, key);
    if (which < 0 || !strchr(mapping, '=')) {
        g_autofree char *advice = words_advise(keys, which < 0 ? key : "");

        return fail_input(table->error, "%s %s: write KEY=NAME or KEY=NAME:UNIT; for KEY, %s", form->option, mapping,
                          advice);
    }
    return map_column(table, &table->columns[which], form->option, mapping);
}

/* Returns whether @layout settles the column of @key. One that the user has mapped may still need its unit. */
static bool apply_layout(Table *table, Column *column, const char *key, const Layout *layout)
{
    for (const LayoutColumn *known = layout->columns; known->key; known++) {
        int index = g_str_equal(known->key, key) ? table_find(table, known->name) : -1;

        if (g_str_equal(known->key, key) && !*known->name)
            return true;
        if (index >= 0 && !column->is_mapped && !table_is_mapped(table, index))
            column->index = index;
        if (index >= 0 && column->index == index) {
            column->factor = column->factor > 0 ? column->factor : known->factor;
            return true;
        }
    }
    return false;
}

static bool is_blank(const Table *table, uint32_t index)
{
    for (size_t i = table->width + index; i < table->cells.count; i += table->width)
        if (*table->cells.at[i].text)
            return false;
    return true;
}

static bool find_by_name(Table *table, Column *column, const Wanted *wanted, const char *option)
{
    const Cell *rival = NULL;
    int best = G_MAXINT;

    for (uint32_t i = 0; i < table->width; i++) {
        const Cell *header = &table->cells.at[i];
        double factor = 0;
        int rank = table_is_mapped(table, (int)i) ? -1 : column_rank(header->text, wanted, &factor);

        /* A column with nothing in it gives way to any other. */
        if (rank >= 0 && is_blank(table, i))
            rank += G_MAXINT / 2;
        if (rank == best)
            rival = header;
        if (rank >= 0 && rank < best) {
            *column = (Column){(int)i, factor, wanted->content, false};
            best = rank;
            rival = NULL;
        }
    }
    return !rival ||
           table_fail(table, *rival, "both '%s' and '%s' could hold %s; rename one, or choose with %s %s=NAME",
                      table->cells.at[column->index].text, rival->text, wanted->key, option, wanted->key);
}

static void note_columns(const Table *table, const Wanted *wanted, Workload *workload)
{
    static const char *const assumed_units[HOLDS_SPAN + 1] = {
        [HOLDS_SIZE] = " (bare numbers are MB)",
        [HOLDS_INSTANT] = " (bare numbers are seconds)",
        [HOLDS_SPAN] = " (bare numbers are seconds)",
    };
    g_autoptr(GString) used = g_string_new(NULL);
    g_autoptr(GString) unused = g_string_new(NULL);

    for (uint32_t i = 0; i < table->width; i++) {
        size_t before = used->len;

        for (size_t w = 0; wanted[w].key; w++) {
            const char *unit = table->columns[w].factor > 0 ? NULL : assumed_units[wanted[w].content];

            if (table->columns[w].index == (int)i)
                g_string_append_printf(used, ", %s=%s%s", wanted[w].key, table->cells.at[i].text, unit ? unit : "");
        }
        if (used->len == before && *table->cells.at[i].text)
            g_string_append_printf(unused, ", %s", table->cells.at[i].text);
    }
    if (used->len > 0)
        workload_note(workload, "Read the columns %s.", used->str + 2);
    if (unused->len > 0)
        workload_note(workload, "Skipped the columns %s.", unused->str + 2);
}

bool table_find_columns(Table *table, const TableForm *form, Workload *workload)
{
    const Wanted *wanted = form->wanted;
    const Layout *layout = layout_of_header(form->layouts, table);

    for (size_t i = 0; i < MOST_WANTED; i++)
        table->columns[i].index = -1;
    for (size_t i = 0; wanted[i].key; i++)
        table->columns[i].content = wanted[i].content;
    for (char **mapping = form->mappings; mapping && *mapping; mapping++)
        if (!apply_mapping(table, form, *mapping))
            return false;
    for (size_t i = 0; wanted[i].key; i++) {
        Column *column = &table->columns[i];

        if (!(layout && apply_layout(table, column, wanted[i].key, layout)) && !column->is_mapped &&
            !find_by_name(table, column, &wanted[i], form->option))
            return false;
        if (column->is_mapped && column->index >= 0 && column->factor == 0)
            column->factor = factor_of_ending(table->cells.at[column->index].text, column->content);
    }
    if (layout)
        workload_note(workload, "%s", layout->note);
    note_columns(table, wanted, workload);
    return true;
}
