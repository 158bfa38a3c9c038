#include "compare/parameter.h"

#include "base/error.h"
#include "base/time.h"
#include "base/words.h"
#include "resources/text.h"

#include <math.h>

/* A longer value would make labels that nobody can read. */
enum { LONGEST_PRESENT_VALUE = 60 };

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

bool value_read(const char *text, ValueKind kind, double *number)
{
    SimTime time = 0;
    Amount amount = 0;

    if (kind == VALUE_NUMBER)
        return number_parse(text, number);
    if (kind == VALUE_DURATION ? !time_parse(text, &time, NULL) : !amount_parse("mem", text, &amount, NULL))
        return false;
    *number = kind == VALUE_SIZE ? (double)amount / AMOUNT_UNIT : time == TIME_FOREVER ? INFINITY : time_seconds(time);
    return true;
}

static int compare_numbers(const void *a, const void *b, void *object)
{
    const double *numbers = object;

    return COMPARE(numbers[*(const uint32_t *)a], numbers[*(const uint32_t *)b]);
}

static void find_order(Parameter *parameter, uint32_t unranked)
{
    g_autofree double *numbers = g_new0(double, parameter->count);

    parameter->order = g_renew(uint32_t, parameter->order, parameter->count);
    parameter->is_numeric = false;
    parameter->unranked = unranked;
    for (uint32_t i = 0; i < parameter->count; i++)
        parameter->order[i] = i;
    for (ValueKind kind = 0; kind < VALUE_KINDS && !parameter->is_numeric; kind++) {
        parameter->is_numeric = true;
        for (uint32_t i = unranked; i < parameter->count && parameter->is_numeric; i++)
            parameter->is_numeric = value_read(parameter->values[i], kind, &numbers[i]);
    }
    if (parameter->is_numeric)
        g_qsort_with_data(parameter->order + unranked, (int)(parameter->count - unranked), sizeof *parameter->order,
                          compare_numbers, numbers);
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
    find_order(parameter, 0);
    return true;
}

void parameter_clear(Parameter *parameter)
{
    g_free(parameter->path);
    g_free(parameter->order);
    g_strfreev(parameter->values);
}

bool parameters_parse(Parameters *parameters, const char *const *texts, GError **error)
{
    for (; texts && *texts; texts++) {
        Parameter *parameter = vec_add(*parameters);

        if (!parameter_parse(parameter, *texts, error))
            return false;
        for (const Parameter *earlier = parameters->at; earlier < parameter; earlier++)
            if (words_equal(earlier->path, parameter->path))
                return fail_input(error, "--vary %s: that path is varied twice; list its values in one --vary", *texts);
    }
    return true;
}

void parameters_clear(Parameters *parameters)
{
    VEC_EACH (parameter, *parameters)
        parameter_clear(parameter);
    vec_free(*parameters);
}

static bool mean_the_same(const char *a, const char *b)
{
    double numbers[2];

    for (ValueKind kind = 0; kind < VALUE_KINDS; kind++)
        if (value_read(a, kind, &numbers[0]) && value_read(b, kind, &numbers[1]))
            return numbers[0] == numbers[1];
    /* But for spaces and quotes. */
    for (;; a++, b++) {
        a += strspn(a, " '\"");
        b += strspn(b, " '\"");
        if (!*a || *a != *b)
            return *a == *b;
    }
}

void parameter_include_present(Parameter *parameter, const char *present)
{
    for (char **value = parameter->values; *value; value++)
        if (g_str_equal(*value, VALUE_UNCHANGED) || (present && mean_the_same(*value, present)))
            return;
    parameter->values = g_renew(char *, parameter->values, ++parameter->count + 1);
    memmove(parameter->values + 1, parameter->values, parameter->count * sizeof *parameter->values);
    parameter->values[0] = g_strdup(present && strlen(present) <= LONGEST_PRESENT_VALUE ? present : VALUE_UNCHANGED);
    find_order(parameter, 0);
    if (!parameter->is_numeric)
        find_order(parameter, 1);
}

/* A varied value is applied as a --set, but a message about it must name the option that the user typed. */
static void blame_vary(GError *problem, const char *set)
{
    g_autoptr(GString) message = g_string_new(problem->message);
    g_autofree char *applied = g_strconcat("--set ", set, ":", NULL);
    g_autofree char *typed = g_strconcat("--vary ", set, ":", NULL);

    g_string_replace(message, applied, typed, 1);
    g_free(problem->message);
    problem->message = g_strdup(message->str);
}

Variant *parameters_new_variant(const Parameters *parameters, const char *const *values, const Document *source,
                                const Overrides *overrides, Trace **checked, GError **error)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);

    for (const char *const *set = overrides->sets; set && *set; set++)
        g_ptr_array_add(sets, g_strdup(*set));

    guint first_varied = sets->len;
    for (uint32_t i = 0; i < parameters->count; i++)
        if (!g_str_equal(values[i], VALUE_UNCHANGED))
            g_ptr_array_add(sets, g_strconcat(parameters->at[i].path, "=", values[i], NULL));
    g_ptr_array_add(sets, NULL);

    Variant *variant = variant_new(
        source, &(Overrides){overrides->policy, (const char *const *)sets->pdata, overrides->seed}, checked, error);
    for (guint i = first_varied; !variant && error && *error && sets->pdata[i]; i++)
        blame_vary(*error, sets->pdata[i]);
    return variant;
}
