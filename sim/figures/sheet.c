#include "figures/sheet.h"

#include "base/error.h"
#include "base/number.h"
#include "base/vec.h"

#include <csv.h>
#include <errno.h>
#include <math.h>

struct Sheet {
    FILE *file;
    char *line;
    size_t capacity;
    uint64_t line_number;
    VEC(const char *) cells;
    VEC(uint32_t) places;  /* of the caller's columns among the cells */
    GStringChunk *strings; /* the cells of a row with quotes */
    bool is_damaged;
};

bool sheet_fail(const char *folder, const char *name, const char *what, GError **error)
{
    return fail_input(error, "%s/%s: %s. To make the folder afresh, repeat its run or comparison with --force.", folder,
                      name, what);
}

static void take_cell(void *bytes, size_t length, void *object)
{
    Sheet *sheet = object;
    const char *text = g_string_chunk_insert_len(sheet->strings, length ? bytes : "", (gssize)length);

    *vec_add(sheet->cells) = text + (text[0] == '\'' && text[1] && strchr("=+-@", text[1]));
}

static void split_quoted(Sheet *sheet, size_t length)
{
    struct csv_parser parser;

    g_string_chunk_clear(sheet->strings);
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    sheet->is_damaged |= csv_parse(&parser, sheet->line, length, take_cell, NULL, sheet) != length ||
                         csv_fini(&parser, take_cell, NULL, sheet) != 0;
    csv_free(&parser);
}

/* Nearly all rows have quotes round their last cell at most, and are split in place. No name holds a line break. */
static bool read_row(Sheet *sheet)
{
    ssize_t length = getline(&sheet->line, &sheet->capacity, sheet->file);

    if (length <= 0)
        return false;
    sheet->line_number++;
    sheet->cells.count = 0;
    sheet->is_damaged |= sheet->line[length - 1] != '\n';
    length -= 1 + (length > 1 && sheet->line[length - 2] == '\r');
    sheet->line[length] = '\0';

    char *end = sheet->line + length;
    char *quote = memchr(sheet->line, '"', (size_t)length);
    if (quote && (quote == sheet->line || quote[-1] != ',' || quote[1] == '\'' || strchr(quote + 1, '"') != end - 1)) {
        split_quoted(sheet, (size_t)length);
        return true;
    }
    if (quote)
        *quote = end[-1] = '\0';
    *vec_add(sheet->cells) = sheet->line;
    for (char *c = sheet->line; (c = strchr(c, ','));) {
        *c++ = '\0';
        *vec_add(sheet->cells) = c;
    }
    if (quote)
        vec_last(sheet->cells) = quote + 1;
    return true;
}

static void find_columns(Sheet *sheet, const char *columns)
{
    g_auto(GStrv) names = g_strsplit(columns, ",", -1);

    for (char **name = names; *name; name++) {
        bool is_optional = g_str_has_suffix(*name, "?");
        uint32_t place = 0;

        g_strdelimit(*name, "?", '\0');
        while (place < sheet->cells.count && !g_str_equal(sheet->cells.at[place], *name))
            place++;
        *vec_add(sheet->places) = place;
        sheet->is_damaged |= place == sheet->cells.count && !is_optional;
    }
}

bool sheet_read(const char *folder, const char *name, const char *columns, void (*visit)(Sheet *row, void *context),
                void *context, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    Sheet sheet = {.file = fopen(path, "re")};

    if (!sheet.file)
        return sheet_fail(folder, name, g_strerror(errno), error);
    sheet.strings = g_string_chunk_new(256);
    read_row(&sheet);
    find_columns(&sheet, columns);
    for (uint32_t width = sheet.cells.count; !sheet.is_damaged && read_row(&sheet);) {
        sheet.is_damaged |= sheet.cells.count != width;
        if (!sheet.is_damaged)
            visit(&sheet, context);
    }
    fclose(sheet.file);
    free(sheet.line);
    vec_free(sheet.cells);
    vec_free(sheet.places);
    g_string_chunk_free(sheet.strings);

    g_autofree char *what = g_strdup_printf("line %s is damaged", number_grouped(MAX(sheet.line_number, 1)).text);
    return !sheet.is_damaged || sheet_fail(folder, name, what, error);
}

const char *sheet_text(const Sheet *row, unsigned column)
{
    return row->places.at[column] < row->cells.count ? row->cells.at[row->places.at[column]] : "";
}

double sheet_number(Sheet *row, unsigned column)
{
    const char *text = sheet_text(row, column);
    double value = 0;

    /* Most cells of a large run are 0. */
    if ((text[0] == '0' && !text[1]) || (number_parse(text, &value) && fabs(value) < 1e20))
        return value;
    sheet_reject(row);
    return 0;
}

void sheet_reject(Sheet *row)
{
    row->is_damaged = true;
}

json_t *sheet_read_json(Arena *arena, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    json_t *json = g_file_get_contents(path, &text, NULL, NULL) ? json_loads(text, 0, NULL) : NULL;

    if (json)
        arena_adopt(arena, json, (GDestroyNotify)json_delete);
    if (json_number_at(json, "format") == 1 || json_number_at(json, "format") == 2)
        return json;
    sheet_fail(folder, name, "it is damaged, or is not from this version of offersim", error);
    return NULL;
}
