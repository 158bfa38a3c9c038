#include "trace/scalars.h"

#include "base/words.h"

#include <math.h>

bool field_text(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    return (*(const char **)out = reader_text(reader, node)) != NULL;
}

static bool read_remark(Reader *reader, const Yaml *node, const Field *field, void *out)
{
    return node->type == NODE_NULL || field_text(reader, node, field, out);
}

static bool read_name(Reader *reader, const Yaml *node, const Field *field, void *out)
{
    if (!field_text(reader, node, field, out))
        return false;

    const char *name = *(const char **)out;
    const char *end = name;
    while (!g_ascii_iscntrl(*end))
        end++;
    return (*name && !*end && end - name <= MAX_NAME_BYTES) ||
           reader_fail(reader, node, "a name must have 1 to %d bytes, and no tab, line break or control character",
                       MAX_NAME_BYTES);
}

static const char *const flag_words[] = {"false", "true", "no", "yes", "off", "on", "n", "y", "0", "1", NULL};

bool flag_is_true(const char *text)
{
    return words_find(flag_words, text) % 2 == 1;
}

static bool read_flag(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    const char *text = reader_text(reader, node);

    *(bool *)out = text && flag_is_true(text);
    return text && (*(bool *)out || words_find(flag_words, text) >= 0 ||
                    reader_fail(reader, node, "'%s' is neither true nor false; write one of those", text));
}

static bool read_number(Reader *reader, const Yaml *node, double least, double most, bool whole, const char *advice,
                        double *value)
{
    const char *text = reader_text(reader, node);

    if (!text)
        return false;
    if (!number_parse(text, value) || *value < least || *value > most || (whole && *value != floor(*value)))
        return reader_fail(reader, node, "'%s' is not %s", text, advice);
    return true;
}

static bool read_count(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    double value;

    if (!read_number(reader, node, 0, 1e9, true, "a whole number from 0 to 1000000000; write one with no separators",
                     &value))
        return false;
    *(uint32_t *)out = (uint32_t)value;
    return true;
}

static bool read_seed(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    const char *text = reader_text(reader, node);

    return text && (g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, out, NULL) ||
                    reader_fail(reader, node, "'%s' is not a seed; write a whole number from 0 to 2^63 - 1", text));
}

static bool read_positive(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    return read_number(reader, node, 1e-9, 1e9, false, "a number above 0 (and up to 1e9); write one like 2 or 0.5",
                       out);
}

static bool read_factor(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    return read_number(reader, node, 0, 1e9, false, "a number from 0 to 1e9; write one like 2 or 0.5", out);
}

static bool read_node(Reader *reader G_GNUC_UNUSED, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    *(const Yaml **)out = node;
    return true;
}

static bool read_time(Reader *reader, const Yaml *node, const Field *field, void *out)
{
    const FieldType *type = field->type;
    const char *text = reader_text(reader, node);
    SimTime *time = out;

    if (text && type == &type_timeout && words_equal(text, "none"))
        text = "forever";
    if (!text || !reader_check(reader, node, time_parse(text, time, reader->error)))
        return false;
    if (*time <= 0 && (type == &type_interval || type == &type_timeout))
        return reader_fail(reader, node, "'%s' is too short here; write a duration above 0", text);
    if (*time < 0 && type != &type_any_time)
        return reader_fail(reader, node, "'%s' is negative; write a duration of 0 or more", text);
    if (*time == TIME_FOREVER && (type == &type_time || type == &type_interval))
        return reader_fail(reader, node, "'%s' is not allowed here; write a duration such as 10s", text);
    return true;
}

ShortText time_written(SimTime time)
{
    static const struct {
        SimTime length;
        const char *name;
    } units[] = {{TIME_DAY, "d"},          {TIME_HOUR, "h"}, {TIME_MINUTE, "m"}, {TIME_SECOND, "s"},
                 {TIME_MILLISECOND, "ms"}, {1000, "us"},     {1, "ns"}};
    size_t i = 0;

    if (time == 0 || time == TIME_FOREVER)
        return time == 0 ? (ShortText){"0s"} : (ShortText){"forever"};
    while (time % units[i].length != 0)
        i++;

    ShortText written = number_fixed(time / units[i].length, 0);
    g_strlcat(written.text, units[i].name, sizeof written.text);
    return written;
}

bool field_word(Reader *reader, const Yaml *node, const Field *field, void *out)
{
    const char *text = reader_text(reader, node);
    int index = text ? words_find(field->type->words, text) : -1;

    memcpy(out, &index, sizeof index);
    return text && (index >= 0 || reader_fail_unknown(reader, node, false, field->key, text, field->type->words));
}

Yaml yaml_key(const Yaml *entry)
{
    return (Yaml){.type = NODE_TEXT,
                  .text = entry->key,
                  .line = entry->line - entry->key_lines_above,
                  .column = entry->key_column,
                  .from_option = entry->from_option};
}

const FieldType type_text = {.name = "text", .read = field_text};
const FieldType type_remark = {.name = "text", .read = read_remark};
const FieldType type_name = {.name = "name", .read = read_name};
const FieldType type_flag = {.name = "true or false", .read = read_flag};
const FieldType type_count = {.name = "whole number", .read = read_count};
const FieldType type_seed = {.name = "whole number", .read = read_seed};
const FieldType type_positive = {.name = "number above 0", .read = read_positive};
const FieldType type_factor = {.name = "number", .read = read_factor};
const FieldType type_node = {.name = "list or mapping", .read = read_node};
const FieldType type_time = {.name = "duration", .read = read_time};
const FieldType type_interval = {.name = "duration above 0", .read = read_time};
const FieldType type_span = {.name = "duration or `forever`", .read = read_time};
const FieldType type_timeout = {.name = "duration above 0, or `forever`", .read = read_time};
const FieldType type_any_time = {.name = "duration", .read = read_time};
