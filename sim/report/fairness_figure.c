#include "report/fairness_figure.h"

#include "base/embedded.h"
#include "base/words.h"
#include "report/folder.h"
#include "report/gnuplot.h"
#include "report/overview.h"

#include <math.h>

enum { MOST_PANELS = 12, MOST_TITLE_CHARACTERS = 30, PIXELS_PER_POINT = 4, WIDTH = 1100 };

typedef struct {
    const FrameworkAccount *framework; /* NULL for the sum of those that have no panel */
    double *share, *fair;              /* by point */
} Panel;

typedef struct {
    const Measures *measures;
    Arena *arena;
    Panel panels[MOST_PANELS];
    unsigned panel_count, columns;
    unsigned pooled, idle;      /* frameworks in the last panel, and in none */
    uint32_t points, per_point; /* each point is the mean of so many samples */
} Layout;

static int compare_sizes(const void *a, const void *b)
{
    const Account *left = &(*(const FrameworkAccount *const *)a)->account;
    const Account *right = &(*(const FrameworkAccount *const *)b)->account;

    return left->fair_seconds != right->fair_seconds ? COMPARE(right->fair_seconds, left->fair_seconds)
                                                     : COMPARE(left->index, right->index);
}

/* The most starved have up to a third of the panels, and the largest the rest. Returns each framework's panel. */
static uint8_t *choose_panels(Layout *layout)
{
    g_autoptr(GPtrArray) frameworks = frameworks_dup_by_need(layout->measures);
    uint8_t *panel_of = arena_array(layout->arena, uint8_t, frameworks->len);
    const FrameworkAccount **order = (const FrameworkAccount **)frameworks->pdata;
    unsigned starved = 0;

    while (starved < MIN(MOST_PANELS / 3, frameworks->len) && order[starved]->account.starved > 0)
        starved++;
    if (starved < frameworks->len)
        qsort(order + starved, frameworks->len - starved, sizeof *order, compare_sizes);
    for (guint i = 0; i < frameworks->len; i++)
        layout->idle +=
            order[i]->account.fair_seconds == 0 && order[i]->account.tally.counts[TALLY_TASKS_SUBMITTED] == 0;

    bool shows_all = frameworks->len - layout->idle <= MOST_PANELS;
    for (guint i = 0; i < frameworks->len; i++) {
        const Account *account = &order[i]->account;

        panel_of[account->index] = MOST_PANELS;
        if (account->fair_seconds == 0 && account->tally.counts[TALLY_TASKS_SUBMITTED] == 0)
            continue;
        if (shows_all || layout->panel_count < MOST_PANELS - 1) {
            panel_of[account->index] = (uint8_t)layout->panel_count;
            layout->panels[layout->panel_count++].framework = order[i];
        } else {
            panel_of[account->index] = MOST_PANELS - 1;
            layout->pooled++;
        }
    }
    layout->panel_count = layout->pooled ? MOST_PANELS : MAX(layout->panel_count, 1);
    layout->columns = layout->panel_count > 8 ? 3 : layout->panel_count > 3 ? 2 : 1;
    return panel_of;
}

static void fill_panels(Layout *layout, const uint8_t *panel_of)
{
    const Measures *measures = layout->measures;
    uint32_t spans = MAX(measures->samples.count - 1, 1);
    uint32_t room = WIDTH / layout->columns / (layout->columns > 1 ? PIXELS_PER_POINT : 1);

    layout->per_point = layout->columns == 1 && spans <= 1250 ? 1 : (spans + room - 1) / room;
    layout->points = (spans + layout->per_point - 1) / layout->per_point;
    for (unsigned i = 0; i < layout->panel_count; i++) {
        layout->panels[i].share = arena_array(layout->arena, double, layout->points);
        layout->panels[i].fair = arena_array(layout->arena, double, layout->points);
    }
    /* A sample stands for the time before it, so the one at 0 stands for none. */
    for (uint32_t i = 1; i < measures->samples.count; i++) {
        uint32_t point = (i - 1) / layout->per_point;
        double weight = 1.0 / MIN(layout->per_point, spans - point * layout->per_point);

        VEC_EACH (row, measures->samples.at[i].frameworks)
            if (panel_of[row->index] < MOST_PANELS) {
                layout->panels[panel_of[row->index]].share[point] += weight * row->share;
                layout->panels[panel_of[row->index]].fair[point] += weight * row->fair_share;
            }
    }
}

static void append_data(GString *data, const Layout *layout)
{
    const Measures *measures = layout->measures;

    g_string_append(data, "# seconds, then for each panel its share and its fair share, in percent\n");
    for (uint32_t edge = 0; edge < 2 * layout->points; edge++) {
        uint32_t point = edge / 2;
        uint32_t sample = MIN((point + edge % 2) * layout->per_point, measures->samples.count - 1);

        g_string_append(data, time_exact(measures->samples.at[sample].time).text);
        for (unsigned i = 0; i < layout->panel_count; i++)
            g_string_append_printf(data, " %.6g %.6g", 100 * layout->panels[i].share[point],
                                   100 * layout->panels[i].fair[point]);
        g_string_append_c(data, '\n');
    }
}

static void append_setting(GString *script, const char *variable, const char *text)
{
    g_string_append_printf(script, "%s = ", variable);
    gnuplot_append_text(script, text);
    g_string_append_c(script, '\n');
}

static char *dup_shortened(const char *name, long most)
{
    g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), most - 1));

    return g_utf8_strlen(name, -1) <= most ? g_strdup(name) : g_strconcat(start, "\u2026", NULL);
}

static void append_panel(GString *script, const Layout *layout, unsigned index)
{
    const Panel *panel = &layout->panels[index];
    const Account *account = panel->framework ? &panel->framework->account : NULL;
    g_autofree char *variable = g_strdup_printf("name[%u]", index + 1);
    g_autofree char *name = account          ? dup_shortened(account->name, MOST_TITLE_CHARACTERS * 3 / layout->columns)
                            : layout->pooled ? g_strdup_printf("the other %u, summed", layout->pooled)
                                             : g_strdup("no framework had any work");
    g_autofree char *title = account && account->starved
                                 ? g_strdup_printf("%s: starved %s", name, time_rounded(account->starved).text)
                                 : g_strdup(name);
    double top = 0;

    for (uint32_t i = 0; i < layout->points; i++)
        top = fmax(top, fmax(panel->share[i], panel->fair[i]));
    append_setting(script, variable, title);
    g_string_append_printf(script, "top[%u] = %.6f\n", index + 1, top > 0 ? 100 * top : 100);
}

static void append_captions(GString *script, const Layout *layout, const RunLabel *label)
{
    const Measures *measures = layout->measures;
    g_autofree char *name = dup_shortened(label->name, 60);
    g_autofree char *title =
        g_strdup_printf("%s: share against fair share (fairness %.3f)", name, measures_fairness(measures));
    g_autoptr(GString) note = g_string_new("Dominant share of the cluster, in percent; each panel has its own scale.");

    if (layout->per_point > 1)
        g_string_append_printf(note, " Means over %s.",
                               time_rounded(layout->per_point * measures->sample_interval).text);
    if (layout->pooled)
        g_string_append(note, " The most starved frameworks, then the largest.");
    if (layout->idle)
        g_string_append_printf(note, " Not shown: %u framework%s with no work.", layout->idle,
                               words_plural(layout->idle));
    append_setting(script, "heading", title);
    append_setting(script, "note", note->str);
}

static void append_script(GString *script, const Layout *layout, const RunLabel *label)
{
    SimTime end = MAX(layout->measures->now, 1);
    SimTime unit = end >= 3 * TIME_DAY      ? TIME_DAY
                   : end > 2 * TIME_HOUR    ? TIME_HOUR
                   : end > 20 * TIME_MINUTE ? TIME_MINUTE
                                            : TIME_SECOND;

    g_string_append_printf(
        script, "set encoding utf8\nwidth = %d\npanels = %u\ncolumns = %u\nend_seconds = %.9f\nunit_seconds = %.1f\n",
        WIDTH, layout->panel_count, layout->columns, time_seconds(end), time_seconds(unit));
    append_setting(script, "time_label",
                   unit == TIME_DAY      ? "time (days)"
                   : unit == TIME_HOUR   ? "time (hours)"
                   : unit == TIME_MINUTE ? "time (minutes)"
                                         : "time (seconds)");
    append_captions(script, layout, label);
    g_string_append(script, "array name[panels]\narray top[panels]\n");
    for (unsigned i = 0; i < layout->panel_count; i++)
        append_panel(script, layout, i);
    g_string_append_printf(script, "\n%s", embedded_find(embedded_plots, "fairness")->text);
}

bool fairness_figure_write(const char *folder, const RunLabel *label, const Measures *measures, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) data = g_string_new(NULL);
    g_autoptr(GString) script = g_string_new(NULL);
    Layout layout = {.measures = measures, .arena = arena};

    fill_panels(&layout, choose_panels(&layout));
    append_data(data, &layout);
    append_script(script, &layout, label);
    return folder_write(folder, "fairness.dat", data->str, error) &&
           folder_write(folder, "fairness.gp", script->str, error);
}
