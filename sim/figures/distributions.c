#include "figures/distributions.h"

#include "compare/distributions.h"
#include "figures/ticks.h"

#include <math.h>

#define FILE_NAME "distributions.csv"

enum { VARIANT, MEASURE, PERCENTILE, VALUE };
enum { WAIT, SLOWDOWN, PANELS };

typedef struct {
    const GArray *chosen;
    Layer *lines[PANELS][PALETTE_COLOURS];
    double p95[PALETTE_COLOURS]; /* of the wait */
} Lines;

static void add_row(CsvRow *row, void *object)
{
    Lines *lines = object;
    unsigned panel = g_str_equal(csv_row_text(row, MEASURE), distribution_names[WAIT]) ? WAIT : SLOWDOWN;
    double percent = csv_row_number(row, PERCENTILE);
    double value = fmax(csv_row_number(row, VALUE), 1e-3);

    for (guint i = 0; i < lines->chosen->len; i++) {
        Layer *line = lines->lines[panel][i];

        if (g_array_index(lines->chosen, unsigned, i) != csv_row_number(row, VARIANT))
            continue;
        /* A run of equal values is one stroke, so that its dashes show. */
        if (line->numbers->len > 0 && g_array_index(line->numbers, double, line->numbers->len - 2) == value)
            g_array_set_size(line->numbers, line->numbers->len - 2);
        else if (line->numbers->len == 0 || value > 1.2 * g_array_index(line->numbers, double, line->numbers->len - 2))
            layer_add(line, value, percent - 1);
        else
            layer_add(line, value, percent - 0.5);
        layer_add(line, value, percent);
        if (panel == WAIT && percent == 95)
            lines->p95[i] = value;
    }
}

static void describe(Figure *figure, const Lines *lines)
{
    guint best = 0;
    guint worst = 0;

    for (guint i = 1; i < lines->chosen->len; i++) {
        best = lines->p95[i] < lines->p95[best] ? i : best;
        worst = lines->p95[i] > lines->p95[worst] ? i : worst;
    }
    figure_caption(figure, "The farther left a line lies, the better. With %s, 95%% of tasks wait up to %s%s.",
                   lines->lines[WAIT][best]->pen.name, seconds_rounded(lines->p95[best]).text,
                   worst == best
                       ? ""
                       : arena_printf(figure->arena, "; with %s, up to %s", lines->lines[WAIT][worst]->pen.name,
                                      seconds_rounded(lines->p95[worst]).text));
}

bool comparison_add_distributions(const ComparisonSource *source, GError **error)
{
    static const char *const titles[PANELS] = {"tasks that waited no longer than this",
                                               "jobs slowed by no more than this"};
    Lines lines = {.chosen = comparison_choose_variants(source, PALETTE_COLOURS)};

    /* Earlier comparisons have none. */
    if (!result_file_exists(source->folder, FILE_NAME))
        return true;

    Figure *figure = album_add_figure(source->album, "distributions", "wait and slowdown, by variant", PANELS);
    figure_set_columns(figure, PANELS);
    figure->panel_height = 340;
    for (unsigned i = 0; i < PANELS; i++) {
        Panel *panel = figure_add_panel(figure, titles[i]);

        panel->key = distribution_names[i];
        for (guint k = 0; k < lines.chosen->len; k++) {
            Pen pen = {
                MARK_LINE, rank_colour(k),
                variant_label(source, json_array_get(source->variants, g_array_index(lines.chosen, unsigned, k)))};

            lines.lines[i][k] = panel_add_layer(panel, pen);
            figure_explain(figure, pen);
        }
    }
    if (!result_file_read_csv(source->folder, FILE_NAME, "variant,measure,percentile,value", add_row, &lines, error))
        return false;
    panel_fit_distributions(figure->panels->pdata[WAIT], "wait (logarithmic)", true);
    panel_fit_distributions(figure->panels->pdata[SLOWDOWN], "slowdown (logarithmic)", false);
    figure_note(figure, "All seeds together. A job's slowdown is its time over that of its longest task. Waits under 1 "
                        "ms are drawn at 1 ms.");
    comparison_note_variants(source, figure, lines.chosen->len);
    describe(figure, &lines);
    return true;
}
