#include "compare/requirement.h"

#include "base/error.h"

#include <math.h>

static bool read_amount(Requirement *requirement, const char *text, GError **error)
{
    const char *rest = text;
    SimTime time;

    if (requirement->metric->is_time) {
        if (!time_parse(text, &time, error))
            return false;
        requirement->bound = time_seconds(time);
        return true;
    }
    if (!number_scan(&rest, &requirement->bound) || (*rest && !g_str_equal(rest, "%")))
        return fail_input(error, "'%s' is not a number; write one like 0.9 or 90%%", text);
    requirement->bound /= *rest ? 100 : 1;
    return true;
}

/* @text begins with its sign. */
static bool read_change(Requirement *requirement, const char *text, GError **error)
{
    int sign = *text == '-' ? -1 : 1;
    const char *rest = text + 1;
    double percent;

    requirement->is_relative = true;
    requirement->factor = 1;
    if (!g_ascii_isdigit(*rest) && *rest != '.')
        return fail_input(error, "'%s' is not a change; write one like +10%% or +5s", text);
    if (number_scan(&rest, &percent) && g_str_equal(rest, "%")) {
        requirement->factor += sign * percent / 100;
        return true;
    }
    if (!read_amount(requirement, text + 1, error))
        return false;
    requirement->bound *= sign;
    return true;
}

static bool parse(Requirement *requirement, const Catalog *catalog, const char *text, GError **error)
{
    const char *sign = strpbrk(text, "<>");

    *requirement = (Requirement){.text = text};
    if (!sign)
        return fail_input(error, "write a measure, one of < <= > >=, and a value, all in quotes: 'wait.p95<30s'");
    requirement->is_upper = *sign == '<';
    requirement->allows_equal = sign[1] == '=';

    g_autofree char *path = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    g_autofree char *bound = g_strstrip(g_strdup(sign + 1 + requirement->allows_equal));
    requirement->metric = metric_new(catalog, path, error);
    return requirement->metric &&
           (*bound == '+' || *bound == '-' ? read_change : read_amount)(requirement, bound, error);
}

bool requirements_parse(Requirements *requirements, const Catalog *catalog, const char *const *texts, GError **error)
{
    for (; texts && *texts; texts++)
        if (!parse(vec_add(*requirements), catalog, *texts, error)) {
            g_prefix_error(error, "--require %s: ", *texts);
            return false;
        }
    return true;
}

void requirements_clear(Requirements *requirements)
{
    VEC_EACH (requirement, *requirements)
        g_clear_pointer(&requirement->metric, metric_free);
    vec_free(*requirements);
}

const Requirement *requirements_find_relative(const Requirements *requirements)
{
    VEC_EACH (requirement, *requirements)
        if (requirement->is_relative)
            return requirement;
    return NULL;
}

double requirement_read(const Requirement *requirement, const json_t *summary)
{
    return summary_is_stuck(summary) ? INFINITY : metric_read(requirement->metric, summary, requirement->is_upper);
}

static bool is_within(const Requirement *requirement, double value, double limit)
{
    return value == limit ? requirement->allows_equal : (value < limit) == requirement->is_upper;
}

bool requirement_allows_no_change(const Requirement *requirement)
{
    return requirement->is_relative && is_within(requirement, 1, requirement_limit(requirement, 1));
}

bool requirement_allows(const Requirement *requirement, double value, double reference)
{
    /* 10% more than 0 is 0, and yet to stay at 0 is within it. */
    return (value == reference && requirement_allows_no_change(requirement)) ||
           is_within(requirement, value, requirement_limit(requirement, reference));
}

bool requirement_is_met(const Requirement *requirement, const json_t *summary, double reference)
{
    double value = requirement_read(requirement, summary);
    double before = requirement->is_relative ? reference : 0;

    /* Where nothing had to wait, nothing waited too long. No other lack of a value meets a bound. */
    if (!isfinite(value))
        return isnan(value) && requirement->is_upper && requirement->metric->is_of_tasks &&
               metric_read_work(requirement->metric, summary).accounts > 0;
    return isfinite(before) ? requirement_allows(requirement, value, before) : isinf(before);
}
