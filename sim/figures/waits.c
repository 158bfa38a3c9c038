/* The distribution of each framework's waits, from tasks.csv. */
#include "figures/run_source.h"

#include "figures/ticks.h"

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
    bool is_exact;
    Spread spreads[PALETTE_COLOURS + 1];
} WaitsFigure;

static void add_to_timeline(const WaitsFigure *waits, CsvRow *row, double submitted)
{
    Explorer *explorer = waits->run->explorer;
    Topic *topics[] = {explorer_find(explorer, OF_CLUSTER, ""),
                       explorer_find(explorer, OF_FRAMEWORK, csv_row_text(row, FRAMEWORK))};
    double ended = *csv_row_text(row, ENDED) ? csv_row_number(row, ENDED) : waits->end;
    double started = *csv_row_text(row, STARTED) ? csv_row_number(row, STARTED) : ended;

    for (size_t i = 0; i < G_N_ELEMENTS(topics) && topics[i]; i++) {
        steps_add(&topics[i]->tracks[TRACK_WAITING], submitted, started, 1);
        steps_add(&topics[i]->tracks[TRACK_RUNNING], started, ended, 1);
    }
}

static void add_row(CsvRow *row, void *object)
{
    WaitsFigure *waits = object;
    double submitted = csv_row_number(row, SUBMITTED);
    unsigned column = *csv_row_text(row, STARTED) ? STARTED : ENDED;
    bool lasts = !*csv_row_text(row, column) || g_str_equal(csv_row_text(row, STATE), "abandoned");
    double until = lasts ? waits->end : csv_row_number(row, column);

    if (waits->is_exact)
        add_to_timeline(waits, row, submitted);
    troubles_see_wait(waits->run->troubles, csv_row_text(row, FRAMEWORK), submitted,
                      *csv_row_text(row, column) ? csv_row_number(row, column) : waits->end);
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

static double percentile_of(const Spread *spread, double percent)
{
    uint64_t seen = 0;

    for (unsigned bin = 0; bin < BINS; bin++)
        if (spread->counts[bin] && (double)(seen += spread->counts[bin]) >= (double)spread->total * percent / 100)
            return spread->longest[bin];
    return 0;
}

static void describe(Figure *figure, const Palette *palette, const Spread *spreads)
{
    unsigned worst = 0;

    for (unsigned i = 1; i < palette->count; i++)
        worst = percentile_of(&spreads[i], 95) > percentile_of(&spreads[worst], 95) ? i : worst;
    if (spreads[worst].total == 0)
        figure_caption(figure, "No task waited.");
    else
        figure_caption(figure,
                       "The farther right a line lies, the longer the waits. The longest are those of %s: half of them "
                       "last up to %s, and the worst %s.",
                       palette->items[worst].name, seconds_rounded(percentile_of(&spreads[worst], 50)).text,
                       seconds_rounded(percentile_of(&spreads[worst], 100)).text);
}

bool run_add_waits(RunSource *run, GError **error)
{
    g_autofree WaitsFigure *waits = g_new0(WaitsFigure, 1);
    const Palette *palette = run->frameworks;

    waits->run = run;
    waits->is_exact = explorer_is_exact(run->explorer);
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
    panel_fit_distributions(panel, "wait (logarithmic)", true);
    describe(figure, palette, waits->spreads);
    figure_note(figure, "From submission to launch, or to the end of the run if it never started. In brackets, the "
                        "attempts. Waits under 1 ms are drawn at 1 ms.");
    palette_note(palette, figure);
    return true;
}
