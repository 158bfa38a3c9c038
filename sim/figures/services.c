/* Each service's healthy tasks against its target, with its deployments and the rolling drains, from health.csv. */
#include "figures/run_source.h"

#include "figures/scene.h"

#include <math.h>

enum { MOST_READ = 48, MOST_SHOWN = 6 };
enum { TIME, FRAMEWORK, SERVICE, TARGET, HEALTHY };

typedef struct {
    const json_t *account; /* in the summary */
    Steps target, healthy;
} Service;

typedef struct {
    const RunSource *run;
    Service services[MOST_READ];
    unsigned count;
    GHashTable *by_name;
    GString *name;
} Services;

static void add_row(CsvRow *row, void *object)
{
    Services *all = object;
    double time = csv_row_number(row, TIME);
    bool is_sum = !*csv_row_text(row, SERVICE);
    Topic *topic = is_sum ? explorer_find(all->run->explorer, OF_FRAMEWORK, csv_row_text(row, FRAMEWORK)) : NULL;

    g_string_printf(all->name, "%s/%s", csv_row_text(row, FRAMEWORK), csv_row_text(row, SERVICE));

    Service *service = g_hash_table_lookup(all->by_name, all->name->str);
    if (!topic && !service)
        return;
    steps_set(topic ? &topic->tracks[TRACK_TARGET] : &service->target, time, csv_row_number(row, TARGET));
    steps_set(topic ? &topic->tracks[TRACK_HEALTHY] : &service->healthy, time, csv_row_number(row, HEALTHY));
}

/* Where there are too many to draw, the least of several, so that no dip is lost. */
static void draw_steps(Figure *figure, Panel *panel, Pen pen, const Steps *exact, Window window)
{
    uint32_t room = figure_panel_width(figure) / 2;
    Steps least = exact->list.count > room ? steps_coarsened(exact, room, window.from, window.until, true) : (Steps){0};
    const Steps *steps = exact->list.count > room ? &least : exact;
    Layer *layer = panel_add_layer(panel, pen);

    for (uint32_t i = 0; i < steps->list.count; i++) {
        double from = fmax(steps->list.at[i].time, window.from);
        double until = i + 1 < steps->list.count ? fmin(steps->list.at[i + 1].time, window.until) : window.until;

        if (from < until) {
            layer_add(layer, from, steps->list.at[i].value);
            layer_add(layer, until, steps->list.at[i].value);
        }
    }
    figure_explain(figure, pen);
    vec_free(least.list);
}

/* A strip above the curves for each of @spans that is of @service, or of none. */
static void draw_spans(Figure *figure, Panel *panel, Pen pen, const json_t *spans, const char *service, double bottom,
                       double top)
{
    Layer *layer = panel_add_layer(panel, pen);
    double least_width = (panel->x.high - panel->x.low) * 3 / figure_panel_width(figure);
    const json_t *span;
    size_t i;

    json_array_foreach (spans, i, span) {
        double from = fmax(json_number_at(span, "started"), panel->x.low);
        double until = fmin(json_number_or(span, "ended", INFINITY), panel->x.high);

        if (from <= until && (!service || g_str_equal(deployment_service_name(figure->arena, span), service)))
            layer_add(layer, from, fmax(until, from + least_width), bottom, top);
    }
    if (layer->numbers->len > 0)
        figure_explain(figure, pen);
}

static void add_panel(const RunSource *run, Figure *figure, const Service *service)
{
    const char *name = json_text_at(service->account, "name");
    Panel *panel = figure_add_panel(figure, name);

    panel->key = name;
    panel->x = window_axis(run->window);
    draw_steps(figure, panel, (Pen){MARK_AREA, "shortfall", "below target"}, &service->target, run->window);
    draw_steps(figure, panel, (Pen){MARK_AREA, "sky", "healthy tasks"}, &service->healthy, run->window);
    draw_steps(figure, panel, (Pen){MARK_THIN_LINE, "ink", "target"}, &service->target, run->window);
    panel_fit_y(panel);
    panel->y.is_whole = true;

    double top = panel->y.high;
    panel->y.high *= 1.2;
    draw_spans(figure, panel, (Pen){MARK_BAR, "purple", "a deployment"}, json_object_get(run->summary, "deployments"),
               name, top, top * 1.08);
    draw_spans(figure, panel, (Pen){MARK_BAR, "blue", "a rolling drain"}, json_object_get(run->summary, "drains"), NULL,
               top * 1.1, top * 1.18);
}

static void describe(Figure *figure, const json_t *worst)
{
    double below = json_number_at(worst, "below_target_seconds");

    if (!json_is_number(json_object_get(worst, "first_whole")))
        figure_caption(figure, "%s never had all its tasks healthy.", json_text_at(worst, "name"));
    else if (below > 0)
        figure_caption(figure,
                       "Over the whole run, %s fared worst: it fell to %s healthy, and was below its target for %s.",
                       json_text_at(worst, "name"), amount_text(json_number_at(worst, "fewest_healthy")).text,
                       seconds_rounded(below).text);
    else
        figure_caption(figure, "Once they were whole, none of these services fell below its target.");
}

static void draw(const RunSource *run, const Services *all)
{
    const Service *shown[MOST_SHOWN];
    unsigned count = 0;

    for (unsigned i = 0; i < all->count && count < MOST_SHOWN; i++)
        if (all->services[i].target.list.count > 0)
            shown[count++] = &all->services[i];
    if (count == 0)
        return;

    Figure *figure = album_add_figure(run->album, "services", "healthy tasks of each service", count);
    for (unsigned i = 0; i < count; i++)
        add_panel(run, figure, shown[i]);
    figure_note(figure, "Up to %d services of more than one task, the worst off first.", MOST_SHOWN);
    describe(figure, shown[0]->account);
}

bool run_add_services(RunSource *run, GError **error)
{
    const json_t *accounts = json_object_get(run->summary, "services");
    Services all = {run, .by_name = arena_index(run->album->arena), .name = arena_string(run->album->arena)};

    for (size_t i = 0; i < json_array_size(accounts) && all.count < MOST_READ; i++) {
        const json_t *account = json_array_get(accounts, i);

        if (run->album->choice->frameworks &&
            palette_rank(run->frameworks, json_text_at(account, "framework")) == PALETTE_COLOURS)
            continue;
        all.services[all.count].account = account;
        g_hash_table_insert(all.by_name, (char *)json_text_at(account, "name"), &all.services[all.count++]);
    }

    bool done = all.count == 0 || result_file_read_csv(run->folder, "health.csv",
                                                       "time,framework,service,target,healthy", add_row, &all, error);
    if (done)
        draw(run, &all);
    for (unsigned i = 0; i < all.count; i++) {
        vec_free(all.services[i].target.list);
        vec_free(all.services[i].healthy.list);
    }
    return done;
}
