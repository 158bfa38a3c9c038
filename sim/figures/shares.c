/* Share against fair share, by framework and by role. */
#include "figures/run_source.h"

enum { TIME, NAME, SHARE, FAIR_SHARE, WAITING };

typedef struct {
    const Palette *palette;
    Timeline *timeline;
    double *share[PALETTE_COLOURS + 1], *fair[PALETTE_COLOURS + 1];

    /* Spells in which the first of the palette waits below its fair share */
    uint32_t spell_start, spell_end, longest_start, longest_length;
} SharesFigure;

static void extend_spell(SharesFigure *shares, uint32_t sample)
{
    if (sample > shares->spell_end)
        shares->spell_start = sample;
    shares->spell_end = sample + 1;
    if (shares->spell_end - shares->spell_start > shares->longest_length) {
        shares->longest_start = shares->spell_start;
        shares->longest_length = shares->spell_end - shares->spell_start;
    }
}

static void add_row(CsvRow *row, void *object)
{
    SharesFigure *shares = object;

    if (!timeline_seek_row(shares->timeline, row))
        return;

    double share = csv_row_number(row, SHARE);
    double fair = csv_row_number(row, FAIR_SHARE);
    if (share == 0 && fair == 0)
        return;

    unsigned rank = palette_rank(shares->palette, csv_row_text(row, NAME));
    timeline_add(shares->timeline, shares->share[rank], 100 * share);
    timeline_add(shares->timeline, shares->fair[rank], 100 * fair);
    if (rank == 0 && share < fair && csv_row_number(row, WAITING) > 0)
        extend_spell(shares, shares->timeline->sample);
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
    const char *name = text_shortened(figure->arena, item->name, 114 / figure->columns - 18);

    if (!item->account)
        return arena_printf(figure->arena, "%s, summed", name);
    return item->starved > 0 ? arena_printf(figure->arena, "%s: starved %s", name, seconds_text(item->starved).text)
                             : name;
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
    SharesFigure shares = {.palette = palette, .timeline = timeline_new(figure, run->times, run->window)};
    for (unsigned i = 0; i <= PALETTE_COLOURS; i++) {
        shares.share[i] = timeline_new_series(shares.timeline);
        shares.fair[i] = timeline_new_series(shares.timeline);
    }
    if (!result_file_read_csv(run->folder, of_roles ? "role_shares.csv" : "shares.csv",
                              of_roles ? "time,role,share,fair_share,waiting"
                                       : "time,framework,share,fair_share,waiting",
                              add_row, &shares, error))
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
    figure_note(figure, "Dominant share of the cluster, in percent; each panel has its own scale.");
    timeline_note(shares.timeline, figure, "Means");
    palette_note(palette, figure);
    return true;
}

bool run_add_shares(RunSource *run, GError **error)
{
    return add_figure(run, run->frameworks, error) &&
           add_figure(run, palette_new(run->album->arena, json_object_get(run->summary, "roles")), error);
}
