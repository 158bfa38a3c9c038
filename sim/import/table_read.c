#include "import/table_read.h"

#include "base/input.h"
#include "base/words.h"
#include "import/columns.h"
#include "import/header.h"
#include "import/layouts.h"

static bool is_header_again(const Table *table, const Cell *cells, uint32_t count)
{
    for (uint32_t i = 0; i < MIN(count, table->width); i++)
        if (strcmp(cells[i].text, table->cells.at[i].text) != 0)
            return false;
    return count > 1 && table->has_header;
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
                              "this row has more cells than the header's %u; put quotes round text that holds '%c'%s",
                              table->width, table->separator,
                              table->separator == '|' ? ", or leave that field out of sacct's --format" : "");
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

static bool make_up_header(Table *table, const TableForm *form, const CellRows *rows, uint32_t row)
{
    const Layout *layout = layout_of_rows(form->layouts, rows, row);
    g_auto(GStrv) names = g_strsplit(layout ? layout->header : "", " ", -1);
    const Cell *first = cell_rows_get(rows, row);
    uint32_t named = g_strv_length(names);

    for (uint32_t i = 0; i < table->width; i++)
        *vec_add(table->cells) =
            (Cell){g_string_chunk_insert(table->texts, i < named ? names[i] : number_fixed(i + 1, 0).text),
                   first[i].line, first[i].column};
    return layout || form->mappings ||
           table_fail(table, *first,
                      "this table has no header; add one, or pick each column by its number, as in %s %s=2",
                      form->option, form->wanted->key);
}

static bool add_rows(Table *table, const CellRows *rows, Header header, const TableForm *form, Workload *workload)
{
    const Cell *cells = cell_rows_get(rows, header.row);

    table->width = cell_rows_width(rows, header.row);
    for (uint32_t i = 0; header.is_there && i < table->width; i++)
        *vec_add(table->cells) = cells[i];
    if (!header.is_there && !make_up_header(table, form, rows, header.row))
        return false;
    for (uint32_t row = 0; row < header.row; row++)
        workload_tally(workload, "Skipped # row(s) above the header", cell_rows_get(rows, row)->line);
    for (uint32_t row = header.row + header.is_there; row < rows->ends.count; row++)
        if (row + 1 == rows->ends.count && is_total(table, cell_rows_get(rows, row)))
            workload_tally(workload, "Skipped # row(s) of totals", cell_rows_get(rows, row)->line);
        else if (!add_row(table, cell_rows_get(rows, row), cell_rows_width(rows, row), !*cells[table->width - 1].text,
                          workload))
            return false;
    return true;
}

static bool fill(Table *table, const char *text, const TableForm *form, Workload *workload)
{
    Header header = header_find(text, form);
    g_auto(CellRows) rows = {.texts = table->texts};

    table->separator = header.separator;
    table->has_header = header.is_there;
    cell_rows_split(&rows, text, table->separator, UINT32_MAX);
    if (rows.unclosed.line)
        return table_fail(table, rows.unclosed, "this quote is never closed; close it, or remove it");
    if (rows.ends.count > header.row + header.is_there && !add_rows(table, &rows, header, form, workload))
        return false;
    return table->cells.count > table->width ||
           table_fail(table, ((Cell){"", 1, 1}), "there are no rows; a table is a header and rows below it");
}

Table *table_read(const char *path, const TableForm *form, Workload *workload, GError **error)
{
    g_autoptr(GString) text = input_read_text(path, error);
    g_autoptr(Table) table = g_new0(Table, 1);

    *table = (Table){.name = input_name(path), .texts = g_string_chunk_new(1 << 16), .error = error};
    return text && fill(table, text->str, form, workload) && table_find_columns(table, form, workload)
               ? g_steal_pointer(&table)
               : NULL;
}
