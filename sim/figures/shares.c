/* Share against fair share, by framework and by role. */
#include "figures/run_source.h"

#include "figures/series_file.h"
#include "report/overview.h"

enum { SHARE, FAIR_SHARE, WAITING, RUNNING, VALUES };

typedef struct {
    const Palette *palette;
    Explorer *explorer;
    TopicKind kind;
    bool is_exact; /* as explorer_is_exact() */
    Timeline *timeline;
    double *share[PALETTE_COLOURS + 1], *fair[PALETTE_COLOURS + 1];

    /* Spells in which the first of the palette waits below its fair share */
    uint32_t spell_start, spell_end, longest_start, longest_length;
} SharesFigure;

static void extend_spell(SharesFigure *shares, uint32_t first, uint32_t end)
{
    if (first > shares->spell_end || first < shares->spell_start)
        shares->spell_start = first;
    shares->spell_end = end;
    if (shares->spell_end - shares->spell_start > shares->longest_length) {
        shares->longest_start = shares->spell_start;
        shares->longest_length = shares->spell_end - shares->spell_start;
    }
}

static void add_to_timeline(const SharesFigure *shares, const char *name, const double *values)
{
    Topic *topic = explorer_find(shares->explorer, shares->kind, name);
    Topic *cluster = shares->kind == OF_FRAMEWORK ? explorer_find(shares->explorer, OF_CLUSTER, "") : NULL;

    topic_add_sample(topic, TRACK_SHARE, shares->timeline, 100 * values[SHARE]);
    topic_add_sample(topic, TRACK_FAIR_SHARE, shares->timeline, 100 * values[FAIR_SHARE]);
    for (unsigned i = 0; i < 2 && !(cluster && shares->is_exact); i++) {
        topic_add_sample(topic, TRACK_WAITING + i, shares->timeline, values[WAITING + i]);
        topic_add_sample(cluster, TRACK_WAITING + i, shares->timeline, values[WAITING + i]);
    }
}

static void add_stretch(const char *const *keys, const double *values, void *object)
{
    SharesFigure *shares = object;
    unsigned rank = palette_rank(shares->palette, keys[0]);

    add_to_timeline(shares, keys[0], values);
    timeline_add(shares->timeline, shares->share[rank], 100 * values[SHARE]);
    timeline_add(shares->timeline, shares->fair[rank], 100 * values[FAIR_SHARE]);
    if (rank == 0 && values[SHARE] < values[FAIR_SHARE] && values[WAITING] > 0)
        extend_spell(shares, shares->timeline->sample, shares->timeline->sample_end);
}

static void add_panel(Figure *figure, const SharesFigure *shares, unsigned rank, const char *title, const char *colour)
{
    Panel *panel = figure_add_panel(figure, title);
    /* Fair share is filled first, so it shows wherever the share falls short of it. */
    const Pen shortfall = {MARK_AREA, "shortfall", "shortfall"};
    const Pen share = {MARK_AREA, colour, "share, in each one's colour"};
    const Pen fair = {MARK_THIN_LINE, "ink", "fair share"};

    timeline_draw(shares->timeline, panel, shortfall, shares->fair[rank]);
    timeline_draw(shares->timeline, panel, share, shares->share[rank]);
    timeline_draw(shares->timeline, panel, fair, shares->fair[rank]);
    figure_explain(figure, share);
    figure_explain(figure, fair);
    figure_explain(figure, shortfall);
    panel->y.is_percent = true;
    panel_fit_y(panel);
}

static const char *title_of(const Figure *figure, const PaletteItem *item)
{
    const char *name = text_shortened(figure->arena, item->name, MAX(figure_panel_width(figure) / 9, 30) - 12);

    if (!item->account)
        return arena_printf(figure->arena, "%s, summed", name);
    return item->starved > 0 ? arena_printf(figure->arena, "%s: starved %s", name, seconds_rounded(item->starved).text)
                             : name;
}

/* Names the widest gap of the one that falls short most. */
static void describe(Figure *figure, const SharesFigure *shares, unsigned panels)
{
    const Timeline *timeline = shares->timeline;
    double *gaps = timeline_new_series(timeline);
    double most = 0;
    unsigned worst = 0;
    uint32_t widest = 0;

    for (unsigned rank = 0; rank < panels && shares->palette->items[rank].account; rank++) {
        uint32_t own_widest = 0;

        for (uint32_t point = 0; point < timeline->points; point++) {
            gaps[point] = MAX(shares->fair[rank][point] - shares->share[rank][point], 0);
            own_widest = gaps[point] > gaps[own_widest] + 1e-6 ? point : own_widest;
        }

        double part = timeline_mean(timeline, gaps) / MAX(timeline_mean(timeline, shares->fair[rank]), 1e-9);
        if (part > most) {
            most = part;
            worst = rank;
            widest = own_widest;
        }
    }
    if (most < 0.01)
        figure_caption(figure, "Each of these gets at least 99%% of its fair share.");
    else
        figure_caption(figure,
                       "%s falls short most: it misses %s of its fair share. The gap is widest at %s, when it has %s "
                       "of the cluster and is due %s.",
                       shares->palette->items[worst].name, percent_text(most).text,
                       clock_text(timeline_edge(timeline, widest)).text,
                       percent_text(shares->share[worst][widest] / 100).text,
                       percent_text(shares->fair[worst][widest] / 100).text);
}

static bool add_figure(RunSource *run, const Palette *palette, GError **error)
{
    bool of_roles = palette != run->frameworks;
    unsigned panels = 0;

    while (panels < palette->count && palette->items[panels].has_work)
        panels++;

    Figure *figure =
        album_add_figure(run->album, of_roles ? "role-fairness" : "fairness",
                         of_roles ? "share against fair share, by role" : "share against fair share", panels);
    SharesFigure shares = {.palette = palette,
                           .explorer = run->explorer,
                           .kind = of_roles ? OF_ROLE : OF_FRAMEWORK,
                           .is_exact = explorer_is_exact(run->explorer),
                           .timeline = timeline_new(figure, run->times, run->window)};
    for (unsigned i = 0; i <= PALETTE_COLOURS; i++) {
        shares.share[i] = timeline_new_series(shares.timeline);
        shares.fair[i] = timeline_new_series(shares.timeline);
    }

    SeriesFile file = {of_roles ? "role_shares.csv" : "shares.csv",
                       of_roles ? "time,role,share,fair_share,waiting,running"
                                : "time,framework,role,share,fair_share,waiting,running",
                       of_roles ? 1 : 2,
                       VALUES,
                       add_stretch,
                       &shares};
    if (!series_file_read(run->folder, run->summary, &file, shares.timeline, error))
        return false;
    /* The items' colours mean frameworks. */
    for (unsigned i = 0; i < panels; i++)
        add_panel(figure, &shares, i, title_of(figure, &palette->items[i]),
                  of_roles ? "sky" : palette->items[i].colour);
    if (panels == 0)
        add_panel(figure, &shares, PALETTE_COLOURS, "none had any work", "sky");
    if (of_roles)
        g_array_index(figure->legend, Pen, 0).name = "share";
    else if (palette->items[0].starved > 0 && shares.longest_length)
        run->lively_time = shares.timeline->times[shares.longest_start];
    describe(figure, &shares, panels);
    figure_note(figure, "Dominant share of the cluster, in percent; each panel has its own scale.");
    timeline_note(shares.timeline, figure, "Means");
    palette_note(palette, figure);
    return true;
}

bool run_add_shares(RunSource *run, GError **error)
{
    return add_figure(run, run->frameworks, error) && add_figure(run, run->roles, error);
}
