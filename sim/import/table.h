/* A user's table: its separator, its header, and the columns that hold what an importer wants. */
#pragma once

#include "import/grid.h"
#include "import/workload.h"

typedef enum { HOLDS_TEXT, HOLDS_COUNT, HOLDS_CORES, HOLDS_SIZE, HOLDS_INSTANT, HOLDS_SPAN } Content;

/* Something that an importer looks for. A list of them ends with a zeroed one. */
typedef struct {
    const char *key; /* for options and notes */
    Content content;
    const char *names; /* its usual names, best first, in lower case with no punctuation, between spaces */
} Wanted;

typedef struct {
    const char *key;  /* of a Wanted */
    const char *name; /* "" leaves the key out */
    double factor;    /* as in Column */
} LayoutColumn;

/* A well-known table, whose units or meanings its columns' names do not tell. A list of them ends with a zeroed one. */
typedef struct {
    const char *note;
    const char *marks;   /* names, between spaces, that its header has all of */
    const char *pattern; /* if it comes with no header: what a row matches, with its cells joined by commas */
    const char *header;  /* and the names of its columns then, between spaces */
    LayoutColumn columns[8];
} Layout;

typedef struct {
    const Wanted *wanted;
    const Layout *layouts;
    const char *option; /* that @mappings come from */
    char **mappings;    /* "KEY=NAME[:UNIT]"; NULL-terminated, or NULL */
} TableForm;

typedef struct {
    int index;     /* among the cells of a row; -1 if the table has no such column */
    double factor; /* of its unit, in seconds, MB or whole cores; 0 if it names none */
    Content content;
    bool is_mapped; /* by the user, perhaps to nothing */
} Column;

enum { MOST_WANTED = 20 };

typedef struct {
    const char *name;
    char separator;  /* ' ' if blanks set the columns apart */
    bool has_header; /* if not, the columns have their layout's names, or their numbers */
    Column columns[MOST_WANTED];
    uint32_t width;
    VEC(Cell) cells; /* the header and then the rows, each @width long */
    GStringChunk *texts;
    char decimal_mark, date_order; /* '.' or ','; 'd' or 'm' for what comes first; 0 if nothing tells */
    GError **error;
} Table;

/* It tallies the rows that it leaves out, and notes the columns that it uses. NULL on failure. @error serves for later
 * failures too. */
Table *table_read(const char *path, const TableForm *form, Workload *workload, GError **error);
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

/* header.c */

typedef struct {
    char separator;
    uint32_t row;  /* the first that belongs to the table */
    bool is_there; /* whether that row names the columns */
} Header;

Header header_find(const char *text, const TableForm *form);

/* layouts.c */

extern const Layout job_layouts[], node_layouts[];

/* The one of @layouts that has no header and rows like those from @first, or the one that has @table's header; or NULL.
 */
const Layout *layout_of_rows(const Layout *layouts, const Grid *grid, uint32_t first);
const Layout *layout_of_header(const Layout *layouts, const Table *table);

/* columns.c */

/* The index of the first column called @name, but for letter case and punctuation; or -1. */
int table_find(const Table *table, const char *name);

/* Whether the user has mapped the column @index to some key. */
bool table_is_mapped(const Table *table, int index);

/* The number, from 1, in "3" or "3:UNIT"; 0 if @mapping is not one. */
uint32_t column_number(const char *mapping);

/* How well @header names @wanted: 0 is best, and -1 is not at all. Sets @factor to that of a unit after the name. */
int column_rank(const char *header, const Wanted *wanted, double *factor);

/* Whether one of @mappings names the column @header. */
bool column_is_mapped(const char *header, char **mappings);

bool table_find_columns(Table *table, const TableForm *form, Workload *workload);

/* What one @unit comes to, or 0 if it is not a unit of @content. */
double unit_factor(Content content, const char *unit);
