/* The distribution of each framework's waits, from tasks.csv. */
#include "figures/run_source.h"

#include <math.h>

#define SHORTEST 1e-3

enum { FRAMEWORK, SUBMITTED, STARTED, ENDED, STATE, PLACED };
enum { BINS_PER_DECADE = 50, BINS = 13 * BINS_PER_DECADE };

typedef struct {
    uint64_t counts[BINS], total;
    double longest[BINS];
} Spread;

typedef struct {
    const RunSource *run;
    double warmup, end;
    Spread spreads[PALETTE_COLOURS + 1];
} WaitsFigure;

static void add_row(CsvRow *row, void *object)
{
    WaitsFigure *waits = object;
    double submitted = csv_row_number(row, SUBMITTED);
    unsigned column = *csv_row_text(row, STARTED) ? STARTED : ENDED;
    bool lasts = !*csv_row_text(row, column) || g_str_equal(csv_row_text(row, STATE), "abandoned");
    double until = lasts ? waits->end : csv_row_number(row, column);

    if (submitted > waits->run->window.until || until < fmax(waits->run->window.from, waits->warmup) ||
        *csv_row_text(row, PLACED) == '1')
        return;

    double wait = fmax(until - submitted, SHORTEST);
    unsigned bin = (unsigned)fmin(log10(wait / SHORTEST) * BINS_PER_DECADE, BINS - 1);
    Spread *spread = &waits->spreads[palette_rank(waits->run->frameworks, csv_row_text(row, FRAMEWORK))];
    spread->total++;
    spread->counts[bin]++;
    spread->longest[bin] = fmax(spread->longest[bin], wait);
}

static void draw_spread(Layer *layer, const Spread *spread)
{
    uint64_t seen = 0;

    for (unsigned bin = 0; bin < BINS; bin++)
        if (spread->counts[bin]) {
            layer_add(layer, spread->longest[bin], 100 * (double)seen / (double)spread->total);
            seen += spread->counts[bin];
            layer_add(layer, spread->longest[bin], 100 * (double)seen / (double)spread->total);
        }
}

static void set_axes(Panel *panel)
{
    static const double ticks[] = {1e-3, 0.01, 0.1, 1, 10, 100, 600, 7200, 43200, 259200, 2592000, 31536000};
    double least;
    double most;

    panel_measure(panel, false, &least, &most);
    if (least > most) {
        panel->remark = "no task waited";
        least = most = 1;
    }
    panel->x = (Axis){"wait (logarithmic)", least / 4, most * 4, .is_log = true, .has_grid = true};
    panel->y = (Axis){.high = 103, .is_percent = true, .has_grid = true};
    for (size_t i = 0; i < G_N_ELEMENTS(ticks); i++)
        panel_add_tick(panel, &panel->x, ticks[i], arena_strdup(panel->arena, seconds_text(ticks[i]).text));
}

bool run_add_waits(RunSource *run, GError **error)
{
    g_autofree WaitsFigure *waits = g_new0(WaitsFigure, 1);
    const Palette *palette = run->frameworks;

    waits->run = run;
    waits->warmup = json_number_at(run->summary, "warmup");
    waits->end = json_number_at(run->summary, "duration");
    if (!result_file_read_csv(run->folder, "tasks.csv", "framework,submitted,started,ended,state,placed?", add_row,
                              waits, error))
        return false;

    Figure *figure = album_add_figure(run->album, "waits", "how long tasks waited", 1);
    Panel *panel = figure_add_panel(figure, "tasks that waited no longer than this");
    figure->panel_height = 380;
    for (unsigned i = 0; i < palette->count; i++) {
        uint64_t total = waits->spreads[i].total;
        Pen pen = {MARK_LINE, palette->items[i].colour,
                   arena_printf(figure->arena, "%s (%s)", palette->items[i].name, number_grouped(total).text)};

        draw_spread(panel_add_layer(panel, pen), &waits->spreads[i]);
        if (total)
            figure_explain(figure, pen);
    }
    set_axes(panel);
    figure_note(figure, "From submission to launch, or to the end of the run if it never started. In brackets, the "
                        "attempts. Waits under 1 ms are drawn at 1 ms.");
    palette_note(palette, figure);
    return true;
}
