#include "import/table.h"

#include "base/error.h"

void table_free(Table *table)
{
    vec_free(table->cells);
    g_string_chunk_free(table->texts);
    g_free(table);
}

Cell table_cell(const Table *table, uint32_t row, int wanted)
{
    const Cell *cells = table->cells.at + (size_t)row * table->width;

    return table_has(table, wanted) ? cells[table->columns[wanted].index] : (Cell){"", cells->line, 1};
}

void table_report(const Table *table, Cell cell, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *valid = g_utf8_make_valid(message, -1);
    (void)fail_input(table->error, "%s:%u:%u: %s", table->name, cell.line, cell.column, valid);
}

int table_find(const Table *table, const char *name)
{
    for (uint32_t i = 0; i < table->width; i++)
        if (column_is_named(table->cells.at[i].text, name))
            return (int)i;
    return -1;
}

bool table_is_mapped(const Table *table, int index)
{
    for (size_t i = 0; i < MOST_WANTED; i++)
        if (table->columns[i].is_mapped && table->columns[i].index == index)
            return true;
    return false;
}
