/* The figures of activity.csv: the offer cycle's counts, and how busy the allocator is. */
#include "figures/run_source.h"

#include "report/overview.h"

#include <math.h>

#define COLUMNS                                                                                                        \
    "time,offers,declines,rescinds,filters_set,filters_expired,live_filters,passes,longest_pass,longest_call_wait,"    \
    "longest_mailbox"

typedef struct {
    const char *key, *panel; /* the panel that it begins, and its title; NULL to join the last */
    enum { RATE, LEVEL, LONGEST_TIME, LARGEST_COUNT } kind;
    Pen pen;
} ActivityCurve;

/* One for each column after the time. The last four are the allocator's. */
static const ActivityCurve curves[] = {
    {"offers", "offers (a second)", RATE, {MARK_AREA, "sky", "offers made, or filters set"}},
    {NULL, NULL, RATE, {MARK_LINE, "blue", "offers declined, or filters expired"}},
    {NULL, NULL, RATE, {MARK_THIN_LINE, "ink", "offers rescinded"}},
    {"filters", "filters (a second)", RATE, {MARK_AREA, "sky", "offers made, or filters set"}},
    {NULL, NULL, RATE, {MARK_LINE, "blue", "offers declined, or filters expired"}},
    {"live_filters", "live filters (count)", LEVEL, {MARK_AREA, "purple", "live filters"}},
    {"passes", "passes (a second)", RATE, {MARK_AREA, "sky", "passes"}},
    {"pass_length", "longest pass", LONGEST_TIME, {MARK_AREA, "sky", "pass"}},
    {"call_wait", "longest wait of a call", LONGEST_TIME, {MARK_AREA, "sky", "wait of a call"}},
    {"backlog", "longest backlog (calls and expiries in the mailbox)", LARGEST_COUNT, {MARK_AREA, "sky", "backlog"}},
};
enum { CURVES = G_N_ELEMENTS(curves), CYCLE_CURVES = CURVES - 4, OFFERS = 1, DECLINES };

typedef struct {
    Timeline *timeline;
    Topic *cluster;
    double *series[CURVES];
    double most_offers, busiest_time;
} Activities;

static void add_row(CsvRow *row, void *object)
{
    Activities *activities = object;
    Timeline *timeline = activities->timeline;

    if (!timeline_seek(timeline, csv_row_number(row, 0)))
        return;
    for (unsigned i = 0; i < CURVES; i++) {
        double value = csv_row_number(row, i + 1);
        double *series = activities->series[i];

        if (curves[i].kind >= LONGEST_TIME)
            series[timeline_point(timeline)] = fmax(series[timeline_point(timeline)], value);
        else
            timeline_add(timeline, series, curves[i].kind == RATE ? value / timeline_sample_length(timeline) : value);
    }
    topic_add_sample(activities->cluster, TRACK_OFFERS, timeline,
                     csv_row_number(row, OFFERS) / timeline_sample_length(timeline));
    topic_add_sample(activities->cluster, TRACK_DECLINES, timeline,
                     csv_row_number(row, DECLINES) / timeline_sample_length(timeline));
    if (csv_row_number(row, OFFERS) > activities->most_offers) {
        activities->most_offers = csv_row_number(row, OFFERS);
        activities->busiest_time = timeline->times[timeline->sample - 1];
    }
}

static void finish_panel(Panel *panel, const ActivityCurve *curve)
{
    panel->key = curve->key;
    panel_fit_y(panel);
    panel->y.is_whole = curve->kind == LARGEST_COUNT;
    if (curve->kind == LONGEST_TIME) {
        panel->y.unit = panel->y.high < 1 ? 1e-3 : 1;
        panel->title = arena_printf(panel->arena, "%s (%s)", panel->title, panel->y.high < 1 ? "ms" : "seconds");
    }
}

static void draw(Figure *figure, const Activities *activities, unsigned first, unsigned end)
{
    while (first < end) {
        const ActivityCurve *leader = &curves[first];
        Panel *panel = figure_add_panel(figure, leader->panel);

        do {
            timeline_draw(activities->timeline, panel, curves[first].pen, activities->series[first]);
            if (first < CYCLE_CURVES)
                figure_explain(figure, curves[first].pen);
        } while (++first < end && !curves[first].panel);
        finish_panel(panel, leader);
        if (panel->remark && leader > &curves[CYCLE_CURVES]) {
            figure_note(figure, "The longest %s is 0 throughout.", leader->pen.name);
            g_ptr_array_remove(figure->panels, panel);
        }
    }
}

static void describe(Figure *cycle, Figure *allocator, const json_t *cluster, const Activities *activities)
{
    double offers = json_number_at(cluster, "offers");
    double pass = json_number_at(json_object_get(cluster, "pass_length"), "max");

    if (activities->most_offers > 0)
        figure_caption(cycle, "Of the run's %s offers, %s were declined. They come thickest at %s.",
                       amount_text(offers).text, percent_text(json_number_at(cluster, "declines") / offers).text,
                       clock_text(activities->busiest_time).text);
    else
        figure_caption(cycle, "No offer was made in this time.");
    if (pass > 0)
        figure_caption(allocator, "The run's longest pass took %s, and no call waited more than %s for the allocator.",
                       seconds_rounded(pass).text,
                       seconds_rounded(json_number_at(json_object_get(cluster, "call_wait"), "max")).text);
    else
        figure_caption(allocator, "The allocator's passes take no time in this run, so nobody waits for them to end.");
}

bool run_add_activity(RunSource *run, GError **error)
{
    Figure *cycle = album_add_figure(run->album, "activity", "offers, declines and filters", 3);
    Figure *allocator = album_add_figure(run->album, "allocator", "the allocator's passes and backlog", 3);
    Activities activities = {.timeline = timeline_new(cycle, run->times, run->window),
                             .cluster = explorer_find(run->explorer, OF_CLUSTER, "")};
    double paused = json_number_at(json_object_get(run->summary, "cluster"), "paused_seconds");

    /* Counts that come once a pass are a comb unless a point spans whole passes, which are usually a second apart. */
    timeline_coarsen(activities.timeline, 125, run->window.until - run->window.from >= 20 ? 1 : 0);
    for (unsigned i = 0; i < CURVES; i++)
        activities.series[i] = timeline_new_series(activities.timeline);
    if (!result_file_read_csv(run->folder, "activity.csv", COLUMNS, add_row, &activities, error))
        return false;
    draw(cycle, &activities, 0, CYCLE_CURVES);
    figure_note(cycle, "Over the whole cluster. A filter is set by a decline, or for what a launch leaves over.");
    timeline_note(activities.timeline, cycle, "Means");
    figure_note(allocator, "In simulated time, by the trace's cost model; with 'cost: none' nothing takes any.");
    timeline_note(activities.timeline, allocator, "Rates and maxima");
    draw(allocator, &activities, CYCLE_CURVES, CURVES);
    if (paused > 0)
        figure_note(allocator, "There were no passes for %s of the run, while a new master waited for its agents.",
                    seconds_rounded(paused).text);
    describe(cycle, allocator, json_object_get(run->summary, "cluster"), &activities);
    if (run->lively_time < 0)
        run->lively_time = activities.busiest_time;
    return true;
}
