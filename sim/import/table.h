/* A user's table: its separator, its header, and the columns that hold what an importer wants. */
#pragma once

#include "import/cell_rows.h"
#include "import/table_form.h"

/* An @index of 0 or more is below the table's width. */
typedef struct {
    int index;     /* among the cells of a row; -1 if the table has no such column */
    double factor; /* of its unit, in seconds, MB or whole cores; 0 if it names none */
    Content content;
    bool is_mapped; /* by the user, perhaps to nothing */
} Column;

enum { MOST_WANTED = 20 };

/* Once read, it has a header and at least one row. @columns go by the indices of its form's Wanted. */
typedef struct {
    const char *name;
    char separator;  /* ' ' if blanks set the columns apart */
    bool has_header; /* if not, the columns have their layout's names, or their numbers */
    Column columns[MOST_WANTED];
    uint32_t width;
    VEC(Cell) cells; /* the header and then the rows, each @width long */
    GStringChunk *texts;
    char decimal_mark, date_order; /* '.' or ','; 'd', 'm' or 'y' for what comes first; 0 if nothing tells */
    GError **error;
} Table;

void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

static inline bool table_has(const Table *table, int wanted)
{
    return table->columns[wanted].index >= 0;
}

static inline uint32_t table_rows(const Table *table)
{
    return table->cells.count / table->width - 1;
}

/* Rows count from 1, and row 0 is the header. If there is no such column: an empty cell at the start of the row. */
Cell table_cell(const Table *table, uint32_t row, int wanted);

void table_report(const Table *table, Cell cell, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define table_fail(table, cell, ...) (table_report(table, cell, __VA_ARGS__), false)

/* The index of the first column called @name, but for letter case and punctuation; or -1. */
int table_find(const Table *table, const char *name);

/* Whether the user has mapped the column @index to some key. */
bool table_is_mapped(const Table *table, int index);
