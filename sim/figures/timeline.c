#include "figures/timeline.h"

#include "base/error.h"

#include <math.h>

void times_add(GArray *times, CsvRow *row, unsigned column)
{
    double time = csv_row_number(row, column);

    if (time < 0 || time > time_seconds(TIME_LIMIT) + 1 ||
        (times->len && time < g_array_index(times, double, times->len - 1)))
        csv_row_reject(row);
    g_array_append_val(times, time);
}

bool window_fit(Window *window, double end, GError **error)
{
    if (window->from >= window->until)
        return fail_input(error, "--until must be later than --from, which is %.10g s", window->from);
    if (end <= 0)
        return fail_excused(error, ERROR_INPUT,
                            "the run ended at 0 s, so there is nothing to draw; give its trace a 'duration'");
    if (window->from >= end)
        return fail_input(error, "--from: there are no samples after %.10g s, when the run ends; give an earlier time",
                          end);
    window->until = fmin(window->until, end);
    /* The data has ten digits. */
    return window->until - window->from > window->until * 1e-8 ||
           fail_input(error, "--from and --until are too close together to draw; give a longer window");
}

void timeline_coarsen(Timeline *timeline, uint32_t most_points, double grain)
{
    uint32_t samples = timeline->end - timeline->first;
    double length = samples ? timeline_sample_length(timeline) : 1;
    uint32_t per_grain = (uint32_t)fmax(fmin(round(grain / length), samples), 1);

    timeline->per_point = per_grain * MAX((samples + most_points * per_grain - 1) / (most_points * per_grain), 1);
    timeline->points = (samples + timeline->per_point - 1) / timeline->per_point;
}

Timeline *timeline_new(const Figure *figure, const GArray *times, Window window)
{
    static const uint32_t room[] = {[1] = 750, [2] = 250, [3] = 125};
    Timeline *timeline = arena_array(figure->arena, Timeline, 1);
    const double *at = (const double *)(void *)times->data;
    uint32_t first = 1;

    while (first < times->len && at[first] <= window.from)
        first++;

    uint32_t end = first;
    while (end < times->len && at[end - 1] < window.until)
        end++;

    *timeline =
        (Timeline){.arena = figure->arena, .times = at, .window = window, .first = first, .end = end, .sample = first};
    timeline_coarsen(timeline, room[figure->columns], 0);
    return timeline;
}

/* When @point begins. */
static double edge(const Timeline *timeline, uint32_t point)
{
    return timeline->times[MIN(timeline->first + point * timeline->per_point, timeline->end) - 1];
}

void timeline_note(const Timeline *timeline, Figure *figure, const char *what)
{
    if (timeline->per_point > 1)
        figure_note(figure, "%s over %s.", what, seconds_text(edge(timeline, 1) - edge(timeline, 0)).text);
}

double *timeline_new_series(const Timeline *timeline)
{
    return arena_array(timeline->arena, double, timeline->points + 1);
}

double timeline_sample_length(const Timeline *timeline)
{
    return timeline->times[timeline->sample] - timeline->times[timeline->sample - 1];
}

bool timeline_seek(Timeline *timeline, double time)
{
    const double *times = timeline->times;

    timeline->weight = 0;
    if (!timeline->points || time <= times[timeline->first - 1] || time > times[timeline->end - 1])
        return false;
    if (time <= times[timeline->sample - 1])
        timeline->sample = timeline->first;
    while (times[timeline->sample] < time)
        timeline->sample++;
    timeline->point = (timeline->sample - timeline->first) / timeline->per_point;
    timeline->weight =
        timeline_sample_length(timeline) / (edge(timeline, timeline->point + 1) - edge(timeline, timeline->point));
    return true;
}

bool timeline_seek_row(Timeline *timeline, CsvRow *row)
{
    const char *text = csv_row_text(row, 0);

    if (*text && strcmp(text, timeline->sought.text) == 0)
        return timeline->weight > 0;
    g_strlcpy(timeline->sought.text, text, sizeof timeline->sought.text);
    return timeline_seek(timeline, csv_row_number(row, 0));
}

Axis window_axis(Window window)
{
    static const struct {
        SimTime above, unit;
        const char *label;
    } scales[] = {
        {3 * TIME_DAY, TIME_DAY, "time (days)"},
        {2 * TIME_HOUR, TIME_HOUR, "time (hours)"},
        {20 * TIME_MINUTE, TIME_MINUTE, "time (minutes)"},
        {INT64_MIN, TIME_SECOND, "time (seconds)"},
    };
    size_t i = 0;

    while (window.until - window.from <= time_seconds(scales[i].above))
        i++;
    return (Axis){
        .label = scales[i].label, .low = window.from, .high = window.until, .unit = time_seconds(scales[i].unit)};
}

/* Six digits are more than can be seen, and hide the noise of sums. */
static double rounded(double value)
{
    double scale = value > 0 ? pow(10, 5 - floor(log10(value))) : 1;

    return round(value * scale) / scale;
}

void timeline_draw(const Timeline *timeline, Panel *panel, Pen pen, const double *series)
{
    Layer *layer = panel_add_layer(panel, pen);

    panel->x = window_axis(timeline->window);
    for (uint32_t start = 0, end = 0; start < timeline->points; start = end) {
        double value = rounded(series[start]);

        while (++end < timeline->points && rounded(series[end]) == value)
            continue;
        layer_add(layer, fmax(edge(timeline, start), timeline->window.from), value);
        layer_add(layer, fmin(edge(timeline, end), timeline->window.until), value);
    }
}
