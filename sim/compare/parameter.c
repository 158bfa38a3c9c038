#include "compare/parameter.h"

#include "base/error.h"
#include "base/time.h"
#include "base/vec.h"
#include "base/words.h"
#include "resources/text.h"

#include <string.h>

/* As in YAML, a quote counts only at the start of a value. */
static const char *find_top_comma(const char *text)
{
    int depth = 0;
    char quote = 0;
    char last = ',';

    for (; *text && (*text != ',' || quote || depth > 0); text++) {
        if (quote == '"' && *text == '\\' && text[1])
            text++;
        else if (quote && *text == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *text) && strchr(",:[{'", last))
            quote = *text;
        else if (!quote)
            depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        if (*text != ' ')
            last = *text;
    }
    return text;
}

GStrv split_at_top_commas(const char *text)
{
    GPtrArray *parts = g_ptr_array_new();

    for (const char *end = NULL; !end || *end; text = end + 1) {
        end = find_top_comma(text);
        g_ptr_array_add(parts, g_strstrip(g_strndup(text, (size_t)(end - text))));
    }
    g_ptr_array_add(parts, NULL);
    return (GStrv)g_ptr_array_free(parts, FALSE);
}

static bool read_duration(const char *text, double *number)
{
    SimTime time = 0;
    bool is_read = time_parse(text, &time, NULL);

    *number = (double)time;
    return is_read;
}

static bool read_size(const char *text, double *number)
{
    Amount amount = 0;
    bool is_read = amount_parse("mem", text, &amount, NULL);

    *number = (double)amount;
    return is_read;
}

static int compare_numbers(const void *a, const void *b, void *object)
{
    const double *numbers = object;

    return COMPARE(numbers[*(const uint32_t *)a], numbers[*(const uint32_t *)b]);
}

static void find_order(Parameter *parameter)
{
    static bool (*const readers[])(const char *text, double *number) = {number_parse, read_duration, read_size};
    g_autofree double *numbers = g_new0(double, parameter->count);

    parameter->order = g_new(uint32_t, parameter->count);
    for (uint32_t i = 0; i < parameter->count; i++)
        parameter->order[i] = i;
    for (size_t kind = 0; kind < G_N_ELEMENTS(readers) && !parameter->is_numeric; kind++) {
        parameter->is_numeric = true;
        for (uint32_t i = 0; i < parameter->count && parameter->is_numeric; i++)
            parameter->is_numeric = readers[kind](parameter->values[i], &numbers[i]);
    }
    if (parameter->is_numeric)
        g_qsort_with_data(parameter->order, (int)parameter->count, sizeof *parameter->order, compare_numbers, numbers);
}

bool parameter_parse(Parameter *parameter, const char *text, GError **error)
{
    const char *equals = text + strcspn(text, "=");

    *parameter = (Parameter){0};
    parameter->path = g_strstrip(g_strndup(text, (size_t)(equals - text)));
    parameter->values = split_at_top_commas(*equals ? equals + 1 : "");
    parameter->count = g_strv_length(parameter->values);
    if (!*parameter->path || g_strv_contains((const char *const *)parameter->values, ""))
        return fail_input(error, "--vary %s: write PATH=V1,V2,..., such as frameworks.idle.count=2,5,10", text);
    if (words_equal(parameter->path, "seed"))
        return fail_input(error, "--vary %s: every variant runs on the same seeds; use --seed and --seeds", text);
    for (uint32_t i = 0; i < parameter->count; i++)
        if (g_strv_contains((const char *const *)parameter->values + i + 1, parameter->values[i]))
            return fail_input(error, "--vary %s: '%s' is there twice; give each value once", text,
                              parameter->values[i]);
    find_order(parameter);
    return true;
}

void parameter_clear(Parameter *parameter)
{
    g_free(parameter->path);
    g_free(parameter->order);
    g_strfreev(parameter->values);
}
