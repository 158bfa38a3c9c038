#include "figures/result_file.h"

#include "base/error.h"
#include "base/number.h"
#include "base/vec.h"

#include <csv.h>
#include <errno.h>
#include <math.h>

/* @cells point into @line or @strings, and so last until the next row. @is_damaged is never cleared. */
struct CsvRow {
    FILE *file;
    char *line;
    size_t capacity;
    uint64_t line_number;
    VEC(const char *) cells;
    VEC(uint32_t) places;  /* of the caller's columns among the cells */
    GStringChunk *strings; /* the cells of a row with quotes */
    bool is_damaged;
};

bool result_file_fail(const char *folder, const char *name, const char *what, GError **error)
{
    return fail_input(error, "%s/%s: %s. To make the folder afresh, repeat its run or comparison with --force.", folder,
                      name, what);
}

static void take_cell(void *bytes, size_t length, void *object)
{
    CsvRow *row = object;
    const char *text = g_string_chunk_insert_len(row->strings, length ? bytes : "", (gssize)length);

    *vec_add(row->cells) = text + (text[0] == '\'' && text[1] && strchr("=+-@", text[1]));
}

static void split_quoted(CsvRow *row, size_t length)
{
    struct csv_parser parser;

    g_string_chunk_clear(row->strings);
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    row->is_damaged |= csv_parse(&parser, row->line, length, take_cell, NULL, row) != length ||
                       csv_fini(&parser, take_cell, NULL, row) != 0;
    csv_free(&parser);
}

/* Nearly all rows have quotes round their last cell at most, and are split in place. No name holds a line break. */
static bool read_row(CsvRow *row)
{
    ssize_t length = getline(&row->line, &row->capacity, row->file);

    if (length <= 0)
        return false;
    row->line_number++;
    row->cells.count = 0;
    row->is_damaged |= row->line[length - 1] != '\n';
    length -= 1 + (length > 1 && row->line[length - 2] == '\r');
    row->line[length] = '\0';

    char *end = row->line + length;
    char *quote = memchr(row->line, '"', (size_t)length);
    if (quote && (quote == row->line || quote[-1] != ',' || quote[1] == '\'' || strchr(quote + 1, '"') != end - 1)) {
        split_quoted(row, (size_t)length);
        return true;
    }
    if (quote)
        *quote = end[-1] = '\0';
    *vec_add(row->cells) = row->line;
    for (char *c = row->line; (c = strchr(c, ','));) {
        *c++ = '\0';
        *vec_add(row->cells) = c;
    }
    if (quote)
        vec_last(row->cells) = quote + 1;
    return true;
}

static void find_columns(CsvRow *row, const char *columns)
{
    g_auto(GStrv) names = g_strsplit(columns, ",", -1);

    for (char **name = names; *name; name++) {
        bool is_optional = g_str_has_suffix(*name, "?");
        uint32_t place = 0;

        g_strdelimit(*name, "?", '\0');
        while (place < row->cells.count && !g_str_equal(row->cells.at[place], *name))
            place++;
        *vec_add(row->places) = place;
        row->is_damaged |= place == row->cells.count && !is_optional;
    }
}

bool result_file_read_csv(const char *folder, const char *name, const char *columns,
                          void (*visit)(CsvRow *row, void *context), void *context, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    CsvRow row = {.file = fopen(path, "re")};

    if (!row.file)
        return result_file_fail(folder, name, g_strerror(errno), error);
    row.strings = g_string_chunk_new(256);
    read_row(&row);
    find_columns(&row, columns);
    for (uint32_t width = row.cells.count; !row.is_damaged && read_row(&row);) {
        row.is_damaged |= row.cells.count != width;
        if (!row.is_damaged)
            visit(&row, context);
    }
    fclose(row.file);
    free(row.line);
    vec_free(row.cells);
    vec_free(row.places);
    g_string_chunk_free(row.strings);

    g_autofree char *what = g_strdup_printf("line %s is damaged", number_grouped(MAX(row.line_number, 1)).text);
    return !row.is_damaged || result_file_fail(folder, name, what, error);
}

const char *csv_row_text(const CsvRow *row, unsigned column)
{
    return row->places.at[column] < row->cells.count ? row->cells.at[row->places.at[column]] : "";
}

double csv_row_number(CsvRow *row, unsigned column)
{
    const char *text = csv_row_text(row, column);
    double value = 0;

    /* Most cells of a large run are 0. */
    if ((text[0] == '0' && !text[1]) || (number_parse(text, &value) && fabs(value) < 1e20))
        return value;
    csv_row_reject(row);
    return 0;
}

void csv_row_reject(CsvRow *row)
{
    row->is_damaged = true;
}

json_t *result_file_read_json(Arena *arena, const char *folder, const char *name, GError **error)
{
    return result_file_read_json_without(arena, folder, name, (LongLists){0}, error);
}

json_t *result_file_read_json_without(Arena *arena, const char *folder, const char *name, LongLists lists,
                                      GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "re");
    json_t *json = file ? json_read_without(file, lists) : NULL;

    if (file)
        fclose(file);
    if (json)
        arena_adopt(arena, json, (GDestroyNotify)json_delete);
    if (json_number_at(json, "format") == 1 || json_number_at(json, "format") == 2)
        return json;
    result_file_fail(folder, name, "it is damaged, or is not from this version of offersim", error);
    return NULL;
}

bool result_file_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

const char *json_join(Arena *arena, const json_t *list, const char *between)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(list); i++)
        g_string_append_printf(text, "%s%s", i ? between : "", json_text(json_array_get(list, i)));
    return arena_strdup(arena, text->str);
}
