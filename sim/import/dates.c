/* Dates in a table's cells. */
#include "import/cells.h"

#include "base/words.h"

#include <math.h>

enum { FIRST = 1, MARK, SECOND, THIRD, HOUR, MINUTE, SECONDS, HALF, ZONE, PART_COUNT };

/* The parts, each "" if it is absent; or NULL. */
static GStrv dup_parts(const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    static GRegex *pattern;

    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new("^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
                                                "(\\d{1,4}|[a-z]{3,9})([-/. ]) *(\\d{1,2}|[a-z]{3,9})[-/., ]+(\\d{1,4})"
                                                "(?:(?:T|,? +)(\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:[.,]\\d+)?))? *([ap]m)?"
                                                " *(?:Z|UTC|GMT)?([-+]\\d\\d(?::?\\d\\d)?)?(?: UTC)?)?()$",
                                                G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    return g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

/* A number, or the number of a month from its English name; -1 if it is neither. */
static int value_of(const char *part)
{
    static const char *const months[] = {"january", "february", "march",     "april",   "may",      "june",
                                         "july",    "august",   "september", "october", "november", "december"};

    if (!g_ascii_isalpha(*part))
        return (int)g_ascii_strtoll(part, NULL, 10);
    for (int i = 0; i < (int)G_N_ELEMENTS(months); i++)
        if (g_ascii_strncasecmp(part, months[i], strlen(part)) == 0)
            return i + 1;
    return -1;
}

/* 'y', 'm' or 'd' for what comes first, or 0 if @parts do not show it. */
static char order_of(char **parts)
{
    if (g_ascii_isalpha(*parts[FIRST]))
        return 'm';
    if (strlen(parts[FIRST]) == 4)
        return 'y';
    /* 24-03-01 is written both ways round. */
    if (*parts[MARK] == '-' && strlen(parts[FIRST]) == 2 && strlen(parts[THIRD]) == 2 &&
        g_ascii_isdigit(*parts[SECOND]) && value_of(parts[SECOND]) <= 12)
        return 0;
    if (g_ascii_isalpha(*parts[SECOND]) || *parts[MARK] == '.' || value_of(parts[FIRST]) > 12)
        return 'd';
    return value_of(parts[SECOND]) > 12 ? 'm' : 0;
}

char date_order_shown(const char *text)
{
    g_auto(GStrv) parts = strspn(text, "0123456789") > 2 ? NULL : dup_parts(text);

    if (!parts || g_ascii_isalpha(*parts[FIRST]) || g_ascii_isalpha(*parts[SECOND]))
        return 0;
    return order_of(parts);
}

static GDateTime *date_new(char **parts, char order)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(*parts[ZONE] ? parts[ZONE] : "Z");
    const char *year = parts[order == 'y' ? FIRST : THIRD];
    const char *day = parts[order == 'y' ? THIRD : order == 'd' ? FIRST : SECOND];
    int century = strlen(year) != 2 ? 0 : value_of(year) < 70 ? 2000 : 1900;
    int hour = value_of(parts[HOUR]);

    if (*parts[HALF])
        hour = hour % 12 + (words_equal(parts[HALF], "pm") ? 12 : 0);
    if (!zone || g_ascii_isalpha(*day))
        return NULL;
    return g_date_time_new(zone, century + value_of(year), value_of(parts[order == 'm' ? FIRST : SECOND]),
                           value_of(day), hour, value_of(parts[MINUTE]), value_of(parts[SECONDS]));
}

bool cell_read_date(const Table *table, Cell cell, SimTime *time)
{
    g_auto(GStrv) parts = dup_parts(cell.text);
    char order = 0;

    if (parts) {
        bool is_all_digits = g_ascii_isdigit(*parts[FIRST]) && g_ascii_isdigit(*parts[SECOND]);

        order = order_of(parts);
        if (is_all_digits && order != 'y' && table->date_order)
            order = table->date_order;
        if (!order)
            return table_fail(table, cell, "'%s' may have the day or the month first; add --dates dmy or --dates mdy%s",
                              cell.text, strlen(parts[THIRD]) == 2 ? ", or --dates ymd if it is the year" : "");
    }

    g_autoptr(GDateTime) date = parts ? date_new(parts, order) : NULL;
    if (!date || g_date_time_to_unix(date) < 0 || g_date_time_get_year(date) > 2200)
        return table_fail(table, cell, "'%s' is not a time; write seconds, or a date like 2024-03-01 14:30:00",
                          cell.text);

    double seconds = g_ascii_strtod(g_strdelimit(parts[SECONDS], ",", '.'), NULL);
    *time = g_date_time_to_unix(date) * TIME_SECOND + llround((seconds - floor(seconds)) * 1e6) * 1000;
    return true;
}
