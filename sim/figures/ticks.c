#include "figures/ticks.h"

#include "report/terminal.h"

#include <math.h>

static double place_on(const Axis *axis, double x)
{
    return axis->is_log ? log(x / axis->low) / log(axis->high / axis->low) : (x - axis->low) / (axis->high - axis->low);
}

GArray *figure_thin_ticks(const Figure *figure, const Axis *axis)
{
    GArray *ticks = arena_items(figure->arena, sizeof(Text));
    double free_from = -INFINITY;

    for (guint i = 0; i < axis->ticks->len; i++) {
        Text tick = g_array_index(axis->ticks, Text, i);
        double place = place_on(axis, tick.x);
        double half = (CHARACTER_WIDTH * text_width(tick.text) + 4.0) / 2 / figure_panel_width(figure);

        if (place < 0 || place > 1 || place - half < free_from)
            continue;
        g_array_append_val(ticks, tick);
        free_from = place + half;
    }
    return ticks->len ? ticks : axis->ticks;
}

void figure_explain_events(Figure *figure)
{
    const GArray *happenings = figure->album->happenings;

    for (guint i = 0; i < happenings->len; i++) {
        const Happening *happening = &g_array_index(happenings, Happening, i);

        if (axis_marks(&((const Panel *)figure->panels->pdata[0])->x, happening))
            figure_explain(figure, (Pen){MARK_EVENT, "ink",
                                         arena_printf(figure->arena, "%u: %s", happening->number,
                                                      text_shortened(figure->arena, happening->label, 36))});
    }
}

void panel_fit_distributions(Panel *panel, const char *label, bool of_times)
{
    static const double times[] = {1e-3, 0.01, 0.1, 1, 10, 100, 600, 7200, 43200, 259200, 2592000, 31536000, 0};
    static const double ratios[] = {1, 1.1, 1.2, 1.5, 2, 3, 5, 10, 20, 50, 100, 1e3, 1e4, 1e5, 1e6, 0};
    double least;
    double most;

    panel_measure(panel, false, &least, &most);
    if (least > most) {
        panel->remark = of_times ? "no task waited" : "no job finished";
        least = most = 1;
    }

    double margin = of_times ? 4 : fmax(pow(most / least, 0.05), 1.06);
    panel->x = (Axis){label, least / margin, most * margin, .is_log = true, .has_grid = true};
    panel->y = (Axis){.high = 103, .is_percent = true, .has_grid = true};
    for (const double *tick = of_times ? times : ratios; *tick > 0; tick++)
        panel_add_tick(panel, &panel->x, *tick,
                       arena_strdup(panel->arena, (of_times ? seconds_rounded : amount_text)(*tick).text));
}
