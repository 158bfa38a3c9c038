/* Reads back the files of a result folder. A CSV file is read row by row, since it may have millions. */
#pragma once

#include "base/arena.h"
#include "base/json_reader.h"

typedef struct CsvRow CsvRow;

/* Calls @visit for each row of @folder/@name. The other functions number the columns as in @columns, which are names
 * from the header with commas between. One that ends in '?' may be missing, and then reads as empty. */
bool result_file_read_csv(const char *folder, const char *name, const char *columns,
                          void (*visit)(CsvRow *row, void *context), void *context, GError **error);

/* Without the apostrophe that guards it in a spreadsheet. */
const char *csv_row_text(const CsvRow *row, unsigned column);

/* Anything but a number gives 0, and fails the reading. */
double csv_row_number(CsvRow *row, unsigned column);

/* Fails the reading. */
void csv_row_reject(CsvRow *row);

/* A JSON file of a released format, which lasts as long as @arena. NULL on failure. */
json_t *result_file_read_json(Arena *arena, const char *folder, const char *name, GError **error);

/* The same, with the long @lists left empty. */
json_t *result_file_read_json_without(Arena *arena, const char *folder, const char *name, LongLists lists,
                                      GError **error);

bool result_file_exists(const char *folder, const char *name);

/* Says that the file is damaged, and how to mend it. */
bool result_file_fail(const char *folder, const char *name, const char *what, GError **error);

/* What is not there reads as 0 or "". */
static inline double json_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline double json_number_or(const json_t *object, const char *key, double otherwise)
{
    return json_is_number(json_object_get(object, key)) ? json_number_at(object, key) : otherwise;
}

static inline const char *json_text(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static inline const char *json_text_at(const json_t *object, const char *key)
{
    return json_text(json_object_get(object, key));
}

/* The texts of @list, with @between them. */
const char *json_join(Arena *arena, const json_t *list, const char *between);
