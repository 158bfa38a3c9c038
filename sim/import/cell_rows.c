#include "import/cell_rows.h"

#include <csv.h>

typedef struct {
    const char *text;
    size_t length; /* without its end */
    uint32_t number;
} Line;

/* Bytes of a line, from @start up to @end. */
typedef struct {
    size_t start, end;
} CellSpan;

typedef VEC(CellSpan) Spans;

typedef struct {
    CellRows *rows;
    char separator;
    uint32_t widest;

    struct csv_parser parser;
    bool is_in_row;    /* libcsv has had a part of one */
    Cell cell, beyond; /* where the cell that libcsv is reading began, and the first byte that it has not had */

    Spans columns, words; /* for the separator ' ' */
    size_t model_length;  /* of the line that @columns come from */
} Splitter;

void cell_rows_clear(CellRows *rows)
{
    vec_free(rows->cells);
    vec_free(rows->ends);
}

static Line line_at(const char *text, uint32_t number)
{
    return (Line){text, strcspn(text, "\r\n"), number};
}

static Line line_after(Line line)
{
    const char *end = line.text + line.length;

    return line_at(end + (*end == '\r' && end[1] == '\n') + (*end != '\0'), line.number + 1);
}

static uint32_t count_of(Line line, char wanted)
{
    uint32_t count = 0;

    for (size_t i = 0; i < line.length; i++)
        count += line.text[i] == wanted;
    return count;
}

static void add_cell(CellRows *rows, Line line, CellSpan span)
{
    uint32_t column = (uint32_t)span.start + 1;

    while (span.start < span.end && g_ascii_isspace(line.text[span.start]))
        span.start++;
    while (span.start < span.end && g_ascii_isspace(line.text[span.end - 1]))
        span.end--;
    *vec_add(rows->cells) =
        (Cell){g_string_chunk_insert_len(rows->texts, line.text + span.start, (gssize)(span.end - span.start)),
               line.number, column};
}

static void end_row(int ending G_GNUC_UNUSED, void *data)
{
    Splitter *splitter = data;
    CellRows *rows = splitter->rows;
    uint32_t start = rows->ends.count ? vec_last(rows->ends) : 0;
    bool is_empty = true;

    for (uint32_t i = start; i < rows->cells.count; i++)
        is_empty &= !*rows->cells.at[i].text;
    if (is_empty)
        rows->cells.count = start;
    else
        *vec_add(rows->ends) = rows->cells.count;
    splitter->widest = MAX(splitter->widest, rows->cells.count - start);
    splitter->is_in_row = false;
}

static void end_cell(void *text, size_t length G_GNUC_UNUSED, void *data)
{
    Splitter *splitter = data;

    splitter->cell.text = g_strstrip(g_string_chunk_insert(splitter->rows->texts, text));
    *vec_add(splitter->rows->cells) = splitter->cell;
    splitter->cell = splitter->beyond;
}

/* libcsv gets one cell at a time, since it does not say where it is. */
static void split_quoted(Splitter *splitter, Line line)
{
    if (!splitter->is_in_row)
        splitter->cell = (Cell){NULL, line.number, 1};
    splitter->is_in_row = true;
    for (size_t start = 0, length; start <= line.length; start += length) {
        const char *separator = memchr(line.text + start, splitter->separator, line.length - start);

        length = separator ? (size_t)(separator - line.text) + 1 - start : line.length + 1 - start;
        splitter->beyond = (Cell){NULL, line.number, (uint32_t)(start + length) + 1};

        size_t given = length - !line.text[start + length - 1];
        if (csv_parse(&splitter->parser, line.text + start, given, end_cell, end_row, splitter) != given)
            g_error("%s", csv_strerror(csv_error(&splitter->parser)));
    }
}

static void split_plain(Splitter *splitter, Line line)
{
    for (size_t start = 0, end = 0; start <= line.length; start = ++end) {
        while (end < line.length && line.text[end] != splitter->separator)
            end++;
        add_cell(splitter->rows, line, (CellSpan){start, end});
    }
    end_row(0, splitter);
}

/* Whether a quote on @line opens a cell and does not close it before the next separator. */
static bool has_open_quote(Line line, char separator)
{
    for (size_t start = 0, end = 0; start < line.length; start = ++end) {
        while (end < line.length && line.text[end] != separator)
            end++;
        while (start < end && line.text[start] == ' ')
            start++;
        if (line.text[start] == '"' && (end - start < 2 || line.text[end - 1] != '"'))
            return true;
    }
    return false;
}

/* sacct never quotes, so a job named "big would swallow the rows below it. Such a quote is taken as text if its line
 * and the next are whole rows as they stand. */
static bool has_stray_quote(const Splitter *splitter, Line line)
{
    char separator = splitter->separator;
    uint32_t width = count_of(line, separator) + 1;
    Line next = line_after(line);

    if (width < 2 || (splitter->widest && width != splitter->widest) || !has_open_quote(line, separator))
        return false;
    while (*next.text && next.length == 0)
        next = line_after(next);
    if (!*next.text)
        return separator == '|';
    return count_of(next, separator) + 1 == width && (separator == '|' || count_of(line, '"') % 2 == 1);
}

static void find_words(Line line, Spans *words)
{
    words->count = 0;
    for (size_t start = strspn(line.text, " \t"); start < line.length; start += strspn(line.text + start, " \t")) {
        size_t end = start + strcspn(line.text + start, " \t\r\n");

        *vec_add(*words) = (CellSpan){start, end};
        start = end;
    }
}

static bool is_rule(Line line)
{
    return strspn(line.text, "- ") == line.length && g_strstr_len(line.text, (gssize)line.length, "-- --");
}

/* A value that is too wide for its column, such as 10-00:00:00, pushes the rest of its line to the right. */
static void split_ruled(Splitter *splitter, Line line)
{
    size_t start = 0;
    size_t shift = 0;

    VEC_EACH (column, splitter->columns) {
        size_t end = column + 1 == column_end ? line.length : MIN(column->end + shift, line.length);

        for (; end < line.length && line.text[end] != ' '; end++)
            shift++;
        add_cell(splitter->rows, line, (CellSpan){start, end});
        start = end;
    }
}

static size_t distance(CellSpan a, CellSpan b)
{
    return MIN(MAX(a.start, b.start) - MIN(a.start, b.start), MAX(a.end, b.end) - MIN(a.end, b.end));
}

/* Each word goes to the column whose left or right edge is nearest to its own. */
static void split_aligned(Splitter *splitter, Line line)
{
    const CellSpan *word = splitter->words.at;
    const CellSpan *last = word + splitter->words.count;

    VEC_EACH (column, splitter->columns) {
        CellSpan cell = word < last ? (CellSpan){word->start, word->start} : (CellSpan){0, 0};

        for (; word < last && (column + 1 == column_end || distance(*word, *column) <= distance(*word, column[1]));
             word++)
            cell.end = word->end;
        add_cell(splitter->rows, line, cell);
    }
}

static void split_spaced(Splitter *splitter, Line line)
{
    enum { MOST_SHIFT = 3 };
    Line next = line_after(line);

    if (is_rule(line))
        return;
    if (is_rule(next) && strcspn(line.text, ",;|\r\n") == line.length) {
        find_words(next, &splitter->columns);
        splitter->rows->is_ruled = true;
    }
    find_words(line, &splitter->words);
    if (splitter->rows->is_ruled) {
        split_ruled(splitter, line);
    } else if (splitter->words.count != splitter->columns.count && line.length >= splitter->model_length &&
               line.length <= splitter->model_length + MOST_SHIFT &&
               g_strstr_len(line.text, (gssize)line.length, "   ")) {
        split_aligned(splitter, line);
    } else if (splitter->words.count > 0) {
        if (splitter->words.count != splitter->columns.count || line.length < splitter->model_length) {
            find_words(line, &splitter->columns);
            splitter->model_length = line.length;
        }
        VEC_EACH (word, splitter->words)
            add_cell(splitter->rows, line, *word);
    }
    end_row(0, splitter);
}

void cell_rows_split(CellRows *rows, const char *text, char separator, uint32_t most_rows)
{
    Splitter splitter = {.rows = rows, .separator = separator};

    csv_init(&splitter.parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&splitter.parser, (unsigned char)separator);
    for (Line line = line_at(text, 1); *line.text && rows->ends.count < most_rows; line = line_after(line))
        if (separator == ' ')
            split_spaced(&splitter, line);
        else if (splitter.is_in_row || (memchr(line.text, '"', line.length) && !has_stray_quote(&splitter, line)))
            split_quoted(&splitter, line);
        else
            split_plain(&splitter, line);
    csv_set_opts(&splitter.parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&splitter.parser, end_cell, end_row, &splitter) != 0)
        rows->unclosed = splitter.cell;
    csv_free(&splitter.parser);
    vec_free(splitter.columns);
    vec_free(splitter.words);
}
