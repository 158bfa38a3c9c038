#include "import/header.h"

#include "base/number.h"
#include "import/cell_rows.h"

enum { MOST_TITLE_ROWS = 100 };

typedef struct {
    const char *text;
    const TableForm *form;
    bool is_by_number; /* some column is picked by its number */
    bool names_zero;   /* or by the name 0, which is no column's number */
    GStringChunk *texts;
} HeaderSearch;

static CellRows sample(const HeaderSearch *search, char separator)
{
    CellRows rows = {.texts = search->texts};

    cell_rows_split(&rows, search->text, separator, MOST_TITLE_ROWS);
    return rows;
}

/* pandas names the columns of a table with no header 0, 1, 2... */
static bool counts_from_zero(const HeaderSearch *search, const CellRows *rows, uint32_t row)
{
    for (uint32_t i = 0; i < cell_rows_width(rows, row); i++)
        if (strcmp(cell_rows_get(rows, row)[i].text, number_fixed(i, 0).text) != 0)
            return false;
    return row == 0 && (search->names_zero || cell_rows_width(rows, row) > 3);
}

static bool has_values(const HeaderSearch *search, const CellRows *rows, uint32_t row)
{
    for (uint32_t i = 0; i < cell_rows_width(rows, row); i++)
        if (g_ascii_isdigit(*cell_rows_get(rows, row)[i].text))
            return cell_rows_width(rows, row) > 1 && !counts_from_zero(search, rows, row);
    return false;
}

static unsigned count_known(const HeaderSearch *search, const CellRows *rows, uint32_t row)
{
    const Cell *cells = cell_rows_get(rows, row);
    unsigned known = 0;
    double factor;

    for (uint32_t i = 0; i < cell_rows_width(rows, row); i++)
        known += !column_number(cells[i].text) && column_is_mapped(cells[i].text, search->form->mappings);
    for (const Wanted *wanted = search->form->wanted; wanted->key; wanted++)
        for (uint32_t i = 0; i < cell_rows_width(rows, row); i++)
            if (column_rank(cells[i].text, wanted, &factor) >= 0) {
                known++;
                break;
            }
    /* A job's partition may well be called gpu. */
    return has_values(search, rows, row) && (known == 1 || search->is_by_number) ? 0 : known;
}

/* The header is the row, and the separator the one, that give the most known names. */
static bool find_by_names(const HeaderSearch *search, const char *separators, Header *header)
{
    unsigned best = 0;

    for (; *separators; separators++) {
        g_auto(CellRows) rows = sample(search, *separators);

        for (uint32_t row = 0; row < rows.ends.count; row++) {
            unsigned known = count_known(search, &rows, row);

            if (known > best) {
                best = known;
                *header = (Header){*separators, row, true};
            }
        }
    }
    return best > 0;
}

/* The first of @separators that gives rows of equal width. Words above the first values, as many, are the header. */
static bool find_by_shape(const HeaderSearch *search, const char *separators, Header *header)
{
    for (; *separators; separators++) {
        g_auto(CellRows) rows = sample(search, *separators);
        uint32_t row = 0;

        while (row < rows.ends.count && !has_values(search, &rows, row))
            row++;
        if (row == rows.ends.count ||
            cell_rows_width(&rows, row) != cell_rows_width(&rows, MIN(row + 1, rows.ends.count - 1)))
            continue;

        bool is_named = row > 0 && cell_rows_width(&rows, row - 1) == cell_rows_width(&rows, row) &&
                        *cell_rows_get(&rows, row - 1)[1].text;
        *header = (Header){*separators, row - is_named, is_named};
        return true;
    }
    return false;
}

Header header_find(const char *text, const TableForm *form)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    HeaderSearch search = {.text = text, .form = form, .texts = texts};
    g_auto(CellRows) spaced = sample(&search, ' ');
    bool is_padded = g_strstr_len(text, (gssize)strcspn(text, "\r\n"), "  ");
    Header header = {',', 0, true};

    for (char **mapping = form->mappings; mapping && *mapping; mapping++) {
        search.is_by_number |= strchr(*mapping, '=') && column_number(strchr(*mapping, '=') + 1);
        search.names_zero |= g_str_has_suffix(*mapping, "=0") || strstr(*mapping, "=0:");
    }
    if (find_by_names(&search, ",;\t|", &header))
        return header;

    /* Blanks come last, as they also part the words of a title. */
    Header shape = header;
    bool has_shape = find_by_shape(&search, spaced.is_ruled ? " " : is_padded ? "|\t; ," : "|\t;, ", &shape);
    return (!has_shape || shape.separator == ' ') && find_by_names(&search, " ", &header) ? header : shape;
}
