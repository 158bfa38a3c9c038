/* The one writer of JSON. It appends text as it goes, and builds no tree.
 *
 *     JsonWriter line = json_start_object(out, JSON_TIGHT);
 *     JsonWriter roles = json_begin_array(&line, "roles");
 *
 *     json_put_text(&roles, NULL, "a");
 *     json_end(&roles);
 *     json_put_fixed(&line, "time", now, 9);
 *     json_end_line(&line);
 *
 * A @key is given within an object, and is NULL within an array. One that is a literal must need no escapes. */
#pragma once

#include "base/number.h"
#include "base/quote.h"
#include "base/vec.h"

#include <jansson.h>
#include <string.h>

typedef enum {
    JSON_TIGHT,    /* one line, with no spaces */
    JSON_SPACED,   /* one line, with a space after each comma and colon */
    JSON_INDENTED, /* a line for each value */
} JsonLayout;

/* An open object or array. It is ended once, and nothing is put into it while one within it is open.
 * @out may be flushed and truncated between any two calls. */
typedef struct {
    GString *out;
    uint16_t depth;
    uint8_t layout;
    bool is_array, has_values;
} JsonWriter;

/* The outermost object. */
JsonWriter json_start_object(GString *out, JsonLayout layout);

JsonWriter json_begin_object(JsonWriter *parent, const char *key);
JsonWriter json_begin_array(JsonWriter *parent, const char *key);
void json_end(JsonWriter *writer);

/* json_end(), and a newline. */
void json_end_line(JsonWriter *writer);

/* Writes what comes before a value, and returns where that goes. */
GString *json_lead(JsonWriter *writer, const char *key);

/* The same, with a few stores where it can: listings and the schedulers' protocol write millions of lines. */
static ALWAYS_INLINE GString *json_lead_inline(JsonWriter *writer, const char *key)
{
    if (!key || !__builtin_constant_p(strlen(key)) || writer->layout != JSON_TIGHT)
        return json_lead(writer, key);

    char *next = string_reserve(writer->out, strlen(key) + strlen(",\"\":"));
    *next = ',';
    next += writer->has_values;
    writer->has_values = true;
    string_extend(writer->out, stpcpy(stpcpy(stpcpy(next, "\""), key), "\":"));
    return writer->out;
}

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
static ALWAYS_INLINE void json_put_text(JsonWriter *writer, const char *key, const char *text)
{
    if (text)
        append_quoted(json_lead_inline(writer, key), text);
    else
        g_string_append(json_lead(writer, key), "null");
}

/* Exactly @value / 10^@decimals. */
static ALWAYS_INLINE void json_put_fixed(JsonWriter *writer, const char *key, int64_t value, unsigned decimals)
{
    GString *out = json_lead_inline(writer, key);

    string_extend(out, number_write_fixed(string_reserve(out, sizeof(ShortText)), value, decimals));
}

static ALWAYS_INLINE void json_put_integer(JsonWriter *writer, const char *key, int64_t value)
{
    json_put_fixed(writer, key, value, 0);
}

/* To 15 digits, and always with a point or an exponent. What is not finite is null. */
void json_put_real(JsonWriter *writer, const char *key, double value);

void json_put_flag(JsonWriter *writer, const char *key, bool value);

/* @json is a whole value that a writer made earlier, or a number in JSON's syntax. */
void json_put_written(JsonWriter *writer, const char *key, const char *json);

/* For data that is kept as a tree because it is also read. */
void json_put_tree(JsonWriter *writer, const char *key, const json_t *tree);

/* Appends @object as the outermost, with no newline. */
void json_append_tree(GString *out, const json_t *object, JsonLayout layout);
