#include "compare/requirement.h"

#include "base/error.h"

#include <math.h>

static bool read_bound(Requirement *requirement, const char *text, GError **error)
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

bool requirement_parse(Requirement *requirement, const Plan *plan, const char *text, GError **error)
{
    const char *sign = strpbrk(text, "<>");

    *requirement = (Requirement){.text = text};
    if (!sign)
        return fail_input(error, "write a measure, one of < <= > >=, and a value, all in quotes: 'wait.p95<30s'");
    requirement->is_upper = *sign == '<';
    requirement->allows_equal = sign[1] == '=';

    g_autofree char *path = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    g_autofree char *bound = g_strstrip(g_strdup(sign + 1 + requirement->allows_equal));
    requirement->metric = metric_new(plan, path, error);
    return requirement->metric && read_bound(requirement, bound, error);
}

bool requirement_is_met(const Requirement *requirement, const json_t *summary)
{
    double value = metric_read(requirement->metric, summary, requirement->is_upper);

    /* Where nothing had to wait, nothing waited too long. No other lack of a value meets a bound. */
    if (!isfinite(value))
        return isnan(value) && requirement->is_upper && requirement->metric->is_of_tasks &&
               metric_read_work(requirement->metric, summary).accounts > 0;
    if (value == requirement->bound)
        return requirement->allows_equal;
    return (value < requirement->bound) == requirement->is_upper;
}
