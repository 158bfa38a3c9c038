/* A user's table: its separator, its header, and the columns that hold what an importer wants. */
#pragma once

#include "import/workload.h"

typedef enum { HOLDS_TEXT, HOLDS_COUNT, HOLDS_CORES, HOLDS_SIZE, HOLDS_INSTANT, HOLDS_SPAN } Content;

/* Something that an importer looks for. A list of them ends with a zeroed one. */
typedef struct {
    const char *key; /* for options and notes */
    Content content;
    const char *names; /* its usual names, best first, in lower case with no punctuation, between spaces */
} Wanted;

typedef struct {
    const char *text; /* trimmed */
    uint32_t line, column;
} Cell;

typedef struct {
    int index;     /* among the cells of a row; -1 if the table has no such column */
    double factor; /* of its unit, in seconds, MB or whole cores; 0 if it names none */
    Content content;
} Column;

enum { MOST_WANTED = 20 };

typedef struct {
    const char *name;
    char separator;
    Column columns[MOST_WANTED];
    uint32_t width;
    VEC(Cell) cells; /* the header and then the rows, each @width long */
    GStringChunk *texts;
    char decimal_mark, date_order; /* '.' or ','; 'd' or 'm' for what comes first; 0 if nothing tells */
    GError **error;
} Table;

/* @mappings are "KEY=NAME[:UNIT]", from the option @option; NULL-terminated, or NULL. It tallies the rows that it
 * leaves out, and notes the columns that it uses. NULL on failure. @error serves for later failures too. */
Table *table_read(const char *path, const Wanted *wanted, const char *option, char **mappings, Workload *workload,
                  GError **error);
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

/* columns.c */

/* How well @header names @wanted: 0 is best, and -1 is not at all. Sets @factor to that of a unit after the name. */
int column_rank(const char *header, const Wanted *wanted, double *factor);

/* Whether one of @mappings names the column @header. */
bool column_is_mapped(const char *header, char **mappings);

bool table_find_columns(Table *table, const Wanted *wanted, const char *option, char **mappings, Workload *workload);

/* What one @unit comes to, or 0 if it is not a unit of @content. */
double unit_factor(Content content, const char *unit);
