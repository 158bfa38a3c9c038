#include "base/time.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

static const struct {
    SimTime length;
    const char *spellings[6]; /* each but the first may take a plural s */
} units[] = {
    {TIME_SECOND, {"s", "sec", "second"}},
    {TIME_MINUTE, {"m", "min", "minute"}},
    {TIME_HOUR, {"h", "hr", "hour"}},
    {TIME_DAY, {"d", "day"}},
    {7 * TIME_DAY, {"w", "wk", "week"}},
    {TIME_MILLISECOND, {"ms", "msec", "milli", "millisecond"}},
    {1000, {"us", "\u00b5s", "\u03bcs", "usec", "microsecond"}},
    {1, {"ns", "nsec", "nanosecond"}},
};

static SimTime unit_length(const char *word, size_t length)
{
    for (size_t u = 0; u < G_N_ELEMENTS(units); u++)
        for (size_t s = 0; units[u].spellings[s]; s++) {
            size_t stem = strlen(units[u].spellings[s]);
            bool plural = s > 0 && length == stem + 1 && g_ascii_tolower(word[stem]) == 's';

            if ((length == stem || plural) && g_ascii_strncasecmp(word, units[u].spellings[s], stem) == 0)
                return units[u].length;
        }
    return 0;
}

/* Reads one number and its unit, which only a lone number may leave out. */
static bool scan_term(const char **text, bool is_first, double *count, SimTime *unit)
{
    if (**text == '-' || **text == '+' || !number_scan(text, count))
        return false;
    *text += strspn(*text, " \t");
    size_t length = strcspn(*text, " \t0123456789");
    *unit = is_first && **text == '\0' ? TIME_SECOND : unit_length(*text, length);
    *text += length;
    *text += strspn(*text, " \t");
    return *unit != 0;
}

bool time_parse(const char *text, SimTime *time, GError **error)
{
    const char *rest = text + strspn(text, " \t");
    bool negative = *rest == '-';
    SimTime sum = 0;
    SimTime previous_unit = TIME_FOREVER;

    if (g_ascii_strcasecmp(rest, "forever") == 0 || g_ascii_strcasecmp(rest, "never") == 0) {
        *time = TIME_FOREVER;
        return true;
    }
    rest += negative || *rest == '+';
    do {
        double count;
        SimTime unit;

        if (!scan_term(&rest, previous_unit == TIME_FOREVER, &count, &unit) || unit >= previous_unit)
            return fail_input(error, "'%s' is not a duration; write it like 500ms, 1.5s, 2m, 1h30m or 7d", text);
        if ((double)sum + count * (double)unit > (double)TIME_LIMIT)
            return fail_input(error, "'%s' is past the limit of %d years; write a shorter time", text, MAX_YEARS);
        /* Whole units apart from the fraction, since a double holds nanoseconds exactly only up to 104 days. */
        sum += (SimTime)count * unit + time_round((count - floor(count)) * (double)unit);
        previous_unit = unit;
    } while (*rest);
    *time = negative ? -sum : sum;
    return true;
}

static ShortText nanoseconds_rounded(double time)
{
    static const struct {
        SimTime from, length;
        const char *name;
    } scales[] = {
        {3 * TIME_DAY, TIME_DAY, "d"},
        {2 * TIME_HOUR, TIME_HOUR, "h"},
        {10 * TIME_MINUTE, TIME_MINUTE, "min"},
        {TIME_SECOND, TIME_SECOND, "s"},
        {TIME_MILLISECOND, TIME_MILLISECOND, "ms"},
        {1, 1000, "us"},
        {INT64_MIN, TIME_SECOND, "s"},
    };
    ShortText result;
    size_t s = 0;

    while (time < (double)scales[s].from)
        s++;
    double count = time / (double)scales[s].length;
    int64_t step = count >= 100 ? 100 : count >= 10 ? 10 : 1;
    g_snprintf(result.text, sizeof result.text, "%s %s",
               number_fixed(llround(count * 100 / (double)step) * step, 2).text, scales[s].name);
    return result;
}

ShortText time_rounded(SimTime time)
{
    return time == TIME_FOREVER ? (ShortText){"forever"} : nanoseconds_rounded((double)time);
}

ShortText seconds_rounded(double seconds)
{
    ShortText text;

    /* No run has more task time than this, and its hundredths of days still fit in 64 bits. */
    if (seconds >= 0 && seconds < 1e20)
        return nanoseconds_rounded(round(seconds * 1e9));
    g_snprintf(text.text, sizeof text.text, "%.3g s", seconds);
    return text;
}
