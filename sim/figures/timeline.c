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

    *timeline = (Timeline){.arena = figure->arena,
                           .times = at,
                           .count = times->len,
                           .window = window,
                           .first = first,
                           .end = end,
                           .sample = first};
    timeline_coarsen(timeline, MIN(room[figure->columns], figure_panel_width(figure)), 0);
    return timeline;
}

double timeline_edge(const Timeline *timeline, uint32_t point)
{
    return timeline->times[MIN(timeline->first + point * timeline->per_point, timeline->end) - 1];
}

void timeline_note(const Timeline *timeline, Figure *figure, const char *what)
{
    if (timeline->per_point > 1)
        figure_note(figure, "%s over %s.", what,
                    seconds_rounded(timeline_edge(timeline, 1) - timeline_edge(timeline, 0)).text);
}

double *timeline_new_series(const Timeline *timeline)
{
    return arena_array(timeline->arena, double, timeline->points + 1);
}

double timeline_mean(const Timeline *timeline, const double *series)
{
    double sum = 0;

    for (uint32_t point = 0; point < timeline->points; point++)
        sum += series[point] * (timeline_edge(timeline, point + 1) - timeline_edge(timeline, point));
    return sum > 0 ? sum / (timeline_edge(timeline, timeline->points) - timeline_edge(timeline, 0)) : 0;
}

double timeline_sample_length(const Timeline *timeline)
{
    return timeline->times[timeline->sample] - timeline->times[timeline->sample - 1];
}

bool timeline_seek_samples(Timeline *timeline, uint32_t first, uint32_t end)
{
    if (MAX(first, timeline->first) >= MIN(end, timeline->end))
        return false;
    timeline->sample = MAX(first, timeline->first);
    timeline->sample_end = MIN(end, timeline->end);
    return true;
}

bool timeline_seek(Timeline *timeline, double time)
{
    const double *times = timeline->times;

    if (!timeline->points || time <= times[timeline->first - 1] || time > times[timeline->end - 1])
        return false;

    uint32_t sample = time <= times[timeline->sample - 1] ? timeline->first : timeline->sample;
    while (times[sample] < time)
        sample++;
    return timeline_seek_samples(timeline, sample, sample + 1);
}

void timeline_add(const Timeline *timeline, double *series, double value)
{
    double from = timeline->times[timeline->sample - 1];
    double until = timeline->times[timeline->sample_end - 1];

    for (uint32_t point = timeline_point(timeline); point < timeline->points && timeline_edge(timeline, point) < until;
         point++) {
        double start = timeline_edge(timeline, point);
        double end = timeline_edge(timeline, point + 1);

        if (end > start)
            series[point] += value * (MIN(until, end) - MAX(from, start)) / (end - start);
    }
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
    return (Axis){.label = scales[i].label,
                  .low = window.from,
                  .high = window.until,
                  .unit = time_seconds(scales[i].unit),
                  .is_time = true};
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
        layer_add(layer, fmax(timeline_edge(timeline, start), timeline->window.from), value);
        layer_add(layer, fmin(timeline_edge(timeline, end), timeline->window.until), value);
    }
}
