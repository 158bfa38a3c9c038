#include "advise/change.h"

const SimTime round_durations[] = {
    TIME_HOUR,
    30 * TIME_MINUTE,
    10 * TIME_MINUTE,
    5 * TIME_MINUTE,
    2 * TIME_MINUTE,
    TIME_MINUTE,
    30 * TIME_SECOND,
    10 * TIME_SECOND,
    5 * TIME_SECOND,
    2 * TIME_SECOND,
    TIME_SECOND,
    500 * TIME_MILLISECOND,
    200 * TIME_MILLISECOND,
    100 * TIME_MILLISECOND,
    10 * TIME_MILLISECOND,
    TIME_MILLISECOND,
    0,
};

static void change_free(Change *change)
{
    g_string_free(change->what, TRUE);
    g_ptr_array_unref(change->sets);
    g_ptr_array_unref(change->how);
    g_ptr_array_unref(change->who);
    g_free(change);
}

void proposal_free(Proposal *proposal)
{
    VEC_EACH (step, proposal->steps)
        change_free(*step);
    vec_free(proposal->steps);
    g_free(proposal);
}

Change *proposal_add_step(Proposal *proposal, const char *what, ...)
{
    Change *change = g_new(Change, 1);
    va_list arguments;

    *change = (Change){g_string_new(NULL),
                       g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func(g_free),
                       EFFORT_OPERATOR,
                       0};
    va_start(arguments, what);
    g_string_vprintf(change->what, what, arguments);
    va_end(arguments);
    proposal->first = proposal->steps.count;
    return *vec_add(proposal->steps) = change;
}

bool proposal_finish(Proposal *proposal)
{
    for (uint32_t i = proposal->steps.count; i-- > 0;)
        if (proposal->steps.at[i]->sets->len == 0) {
            change_free(proposal->steps.at[i]);
            vec_remove(proposal->steps, i);
            proposal->first -= proposal->first >= i && proposal->first > 0;
        }
    return proposal->steps.count > 0;
}

static void add_once(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, g_strdup(text));
}

void change_set(Change *change, const char *value, const char *path, ...)
{
    g_autoptr(GString) set = g_string_new(NULL);
    va_list arguments;

    va_start(arguments, path);
    g_string_vprintf(set, path, arguments);
    va_end(arguments);
    g_string_append_printf(set, "=%s", value);
    add_once(change->sets, set->str);
}

void change_needs(Change *change, Effort effort, const char *who, const char *how, ...)
{
    va_list arguments;

    va_start(arguments, how);
    g_autofree char *text = g_strdup_vprintf(how, arguments);
    va_end(arguments);
    add_once(change->how, text);
    add_once(change->who, who);
    change->effort = MAX(change->effort, effort);
}

char *dup_quoted_value(const char *text)
{
    GString *quoted = g_string_new(NULL);
    YamlWriter value = yaml_start_value(quoted);

    yaml_put_quoted(&value, NULL, text);
    return g_string_free(quoted, FALSE);
}

static ShortText duration_in(SimTime time, const char *const *units)
{
    static const SimTime sizes[] = {TIME_HOUR, TIME_MINUTE, TIME_SECOND, TIME_MILLISECOND, 1};
    size_t unit = time == 0 ? 2 : 0;
    ShortText text;

    while (time % sizes[unit] != 0)
        unit++;
    g_snprintf(text.text, sizeof text.text, "%" G_GINT64_FORMAT "%s", time / sizes[unit], units[unit]);
    return text;
}

ShortText duration_for_trace(SimTime time)
{
    return duration_in(time, (const char *const[]){"h", "m", "s", "ms", "ns"});
}

ShortText duration_for_flag(SimTime time)
{
    return duration_in(time, (const char *const[]){"hrs", "mins", "secs", "ms", "ns"});
}
