#include "import/table.h"

#include "base/error.h"
#include "base/input.h"
#include "base/words.h"

#include <csv.h>

enum { MOST_TITLE_ROWS = 100 };

typedef struct {
    GStringChunk *texts;
    Cell next;             /* where the cell being read began */
    uint32_t line, column; /* of the first byte that libcsv has not had */
    VEC(Cell) cells;
    VEC(uint32_t) ends; /* of the rows that are not empty, in @cells */
    bool is_unclosed;
} Grid;

static void grid_clear(Grid *grid)
{
    vec_free(grid->cells);
    vec_free(grid->ends);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)

static uint32_t row_start(const Grid *grid, uint32_t row)
{
    return row ? grid->ends.at[row - 1] : 0;
}

static void end_cell(void *text, size_t length G_GNUC_UNUSED, void *data)
{
    Grid *grid = data;

    grid->next.text = g_strstrip(g_string_chunk_insert(grid->texts, text));
    *vec_add(grid->cells) = grid->next;
    grid->next = (Cell){NULL, grid->line, grid->column};
}

static void end_row(int ending G_GNUC_UNUSED, void *data)
{
    Grid *grid = data;
    uint32_t start = row_start(grid, grid->ends.count);
    bool is_empty = true;

    for (uint32_t i = start; i < grid->cells.count; i++)
        is_empty &= !*grid->cells.at[i].text;
    if (is_empty)
        grid->cells.count = start;
    else
        *vec_add(grid->ends) = grid->cells.count;
    grid->next = (Cell){NULL, grid->line, grid->column};
}

/* libcsv gets one cell at a time, since it does not say where it is. */
static void split(Grid *grid, const char *text, char separator, uint32_t most_rows)
{
    struct csv_parser parser;
    const char stops[] = {separator, '\r', '\n', '\0'};

    grid->next.line = grid->next.column = grid->line = grid->column = 1;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    for (size_t length; *text && grid->ends.count < most_rows; text += length) {
        length = strcspn(text, stops);
        bool ends_line = text[length] == '\n' || (text[length] == '\r' && text[length + 1] != '\n');

        length += text[length] != '\0';
        grid->line += ends_line;
        grid->column = ends_line ? 1 : grid->column + (uint32_t)length;
        if (csv_parse(&parser, text, length, end_cell, end_row, grid) != length)
            g_error("%s", csv_strerror(csv_error(&parser)));
    }
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    grid->is_unclosed = csv_fini(&parser, end_cell, end_row, grid) != 0;
    csv_free(&parser);
}

static unsigned count_known(const Grid *grid, uint32_t row, const Wanted *wanted, char **mappings)
{
    unsigned known = 0;
    double factor;

    for (uint32_t i = row_start(grid, row); i < grid->ends.at[row]; i++)
        known += column_is_mapped(grid->cells.at[i].text, mappings);
    for (; wanted->key; wanted++)
        for (uint32_t i = row_start(grid, row); i < grid->ends.at[row]; i++)
            if (column_rank(grid->cells.at[i].text, wanted, &factor) >= 0) {
                known++;
                break;
            }
    return known;
}

/* The header is the row, and the separator the one, that give the most known names; or else the most cells. */
static uint32_t find_header(Table *table, const char *text, const Wanted *wanted, char **mappings)
{
    uint64_t best = 0;
    uint32_t header = 0;

    table->separator = ',';
    for (const char *separator = ",;\t|"; *separator; separator++) {
        g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
        g_auto(Grid) grid = {.texts = texts};

        split(&grid, text, *separator, MOST_TITLE_ROWS);
        for (uint32_t row = 0; row < grid.ends.count; row++) {
            uint64_t known = count_known(&grid, row, wanted, mappings);
            uint64_t score = known ? known << 32 : grid.ends.at[row] - row_start(&grid, row);

            if (score > best) {
                best = score;
                header = row;
                table->separator = *separator;
            }
        }
    }
    return header;
}

static bool is_header_again(const Table *table, const Cell *cells, uint32_t count)
{
    for (uint32_t i = 0; i < MIN(count, table->width); i++)
        if (strcmp(cells[i].text, table->cells.at[i].text) != 0)
            return false;
    return count > 1;
}

static bool add_row(Table *table, const Cell *cells, uint32_t count, bool ends_with_separator, Workload *workload)
{
    if (is_header_again(table, cells, count) || (*cells->text == '#' && count < table->width)) {
        workload_tally(workload, "Skipped # comment(s) or repeated header(s)", cells->line);
        return true;
    }
    for (uint32_t i = table->width; i < count; i++)
        if (*cells[i].text)
            return table_fail(table, cells[i],
                              "this row has more cells than the header's %u; put quotes round text that holds '%c'",
                              table->width, table->separator);
    if (count + ends_with_separator < table->width)
        return table_fail(table, cells[count - 1],
                          "this row has %u cell%s and the header %u; complete the row, or remove it", count,
                          count == 1 ? "" : "s", table->width);
    for (uint32_t i = 0; i < table->width; i++)
        *vec_add(table->cells) = i < count ? cells[i] : (Cell){"", cells->line, 1};
    return true;
}

/* The last row of a spreadsheet, unless the rows above use its first cell as a name. */
static bool is_total(const Table *table, const Cell *first)
{
    static const char *const labels[] = {"total", "totals", "total:", "grand total", "sum", NULL};

    for (size_t i = table->width; i < table->cells.count; i += table->width)
        if (words_equal(table->cells.at[i].text, first->text))
            return false;
    return table->cells.count > table->width && words_find(labels, first->text) >= 0;
}

static bool add_rows(Table *table, const Grid *grid, uint32_t header, Workload *workload)
{
    const Cell *cells = grid->cells.at + row_start(grid, header);

    table->width = grid->ends.at[header] - row_start(grid, header);
    for (uint32_t i = 0; i < table->width; i++)
        *vec_add(table->cells) = cells[i];
    for (uint32_t row = 0; row < grid->ends.count; row++) {
        const Cell *first = grid->cells.at + row_start(grid, row);

        if (row < header)
            workload_tally(workload, "Skipped # row(s) above the header", first->line);
        else if (row > header && row + 1 == grid->ends.count && is_total(table, first))
            workload_tally(workload, "Skipped # row(s) of totals", first->line);
        else if (row > header && !add_row(table, first, grid->ends.at[row] - row_start(grid, row),
                                          !*cells[table->width - 1].text, workload))
            return false;
    }
    return true;
}

static bool fill(Table *table, const char *text, const Wanted *wanted, char **mappings, Workload *workload)
{
    uint32_t header = find_header(table, text, wanted, mappings);
    g_auto(Grid) grid = {.texts = table->texts};

    split(&grid, text, table->separator, UINT32_MAX);
    if (grid.is_unclosed)
        return table_fail(table, grid.next, "this quote is never closed; close it, or remove it");
    if (grid.ends.count > header + 1 && !add_rows(table, &grid, header, workload))
        return false;
    return table->cells.count > table->width ||
           table_fail(table, ((Cell){"", 1, 1}), "there are no rows; a table is a header and rows below it");
}

Table *table_read(const char *path, const Wanted *wanted, const char *option, char **mappings, Workload *workload,
                  GError **error)
{
    g_autoptr(GString) text = input_read_text(path, error);
    g_autoptr(Table) table = g_new0(Table, 1);

    *table = (Table){.name = input_name(path), .texts = g_string_chunk_new(1 << 16), .error = error};
    return text && fill(table, text->str, wanted, mappings, workload) &&
                   table_find_columns(table, wanted, option, mappings, workload)
               ? g_steal_pointer(&table)
               : NULL;
}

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
