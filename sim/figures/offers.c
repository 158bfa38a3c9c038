/* The offer cycle: a panel for each of a few agents, with a lane for each framework. */
#include "figures/run_source.h"

#include "base/words.h"
#include "figures/spells.h"

#include <math.h>

enum { MOST_AGENTS = 3, MOST_LANES = 14, NO_LANE = MOST_LANES, LANE_HEIGHT = 24 };
enum { USUAL_PASSES = 30, MOST_PASSES = 120 }; /* in the window */

typedef struct {
    const Palette *palette;
    Spells spells;
    Window window;
    AgentId agents[MOST_AGENTS];
    unsigned agent_count;
    PaletteItem lanes[MOST_LANES];
    unsigned lane_count;
    uint8_t *lane_of; /* by actor */
} Cycle;

/* The user's window if single offers can be told apart in it, and otherwise a part of it around the lively time. */
static Window choose_window(const RunSource *run, const Recording *recording)
{
    double pass = time_seconds(MAX(recording->facts.allocator.interval, TIME_MILLISECOND));
    Window whole = run->window;

    if (whole.until - whole.from <= MOST_PASSES * pass)
        return whole;

    double from = floor(run->lively_time / pass - USUAL_PASSES / 6.0) * pass;
    from = fmax(fmin(from, whole.until - USUAL_PASSES * pass), whole.from);
    return (Window){from, from + USUAL_PASSES * pass};
}

/* Those with the most offers; failing that, with the most filters. */
static void choose_agents(Cycle *cycle, const Recording *recording)
{
    uint32_t count = recording->state.agents.count;
    g_autofree double *scores = g_new0(double, count + 1);

    VEC_EACH (spell, cycle->spells.list) {
        if (spell->agent < count)
            scores[spell->agent] += spell->kind == SPELL_OFFER ? 1 : 1e-6;
    }
    while (cycle->agent_count < MOST_AGENTS) {
        AgentId best = 0;

        for (AgentId agent = 0; agent < count; agent++)
            best = scores[agent] > scores[best] ? agent : best;
        if (scores[best] == 0)
            break;
        scores[best] = 0;
        cycle->agents[cycle->agent_count++] = best;
    }
}

static bool is_on_shown_agent(const Cycle *cycle, const Spell *spell)
{
    for (unsigned i = 0; i < cycle->agent_count; i++)
        if (cycle->agents[i] == spell->agent)
            return true;
    return false;
}

/* The named frameworks, then others as they first get an offer, and then as they have a filter. */
static void choose_lanes(Cycle *cycle, Arena *arena)
{
    const GPtrArray *names = cycle->spells.names;
    unsigned pooled = 0;

    for (; cycle->lane_count < cycle->palette->count && cycle->palette->items[cycle->lane_count].account;
         cycle->lane_count++)
        cycle->lanes[cycle->lane_count] = cycle->palette->items[cycle->lane_count];
    cycle->lane_of = arena_array(arena, uint8_t, names->len + 1);
    for (guint i = 0; i < names->len; i++) {
        unsigned rank = palette_rank(cycle->palette, names->pdata[i]);

        cycle->lane_of[i] = (uint8_t)(rank < cycle->lane_count ? rank : NO_LANE);
    }
    for (SpellKind kind = SPELL_OFFER; kind >= SPELL_FILTER; kind--)
        VEC_EACH (spell, cycle->spells.list) {
            if (spell->kind != kind || cycle->lane_of[spell->actor] != NO_LANE || !is_on_shown_agent(cycle, spell))
                continue;
            if (cycle->lane_count < MOST_LANES)
                cycle->lanes[cycle->lane_count++] =
                    (PaletteItem){.name = names->pdata[spell->actor], .colour = rank_colour(PALETTE_COLOURS)};
            cycle->lane_of[spell->actor] = (uint8_t)(cycle->lane_count - 1);
            pooled += cycle->lane_count == MOST_LANES;
        }
    if (pooled > 1)
        cycle->lanes[MOST_LANES - 1].name = arena_printf(arena, "%u others", pooled);
}

static const struct {
    Pen pen;
    double top, bottom; /* from the middle of the lane */
} looks[SPELL_KINDS] = {
    [SPELL_WAITING] = {{MARK_BAR, "warning", "has tasks waiting"}, 0.3, 0.42},
    [SPELL_FILTER] = {{MARK_PALE_BAR, NULL, "filters the agent"}, -0.2, 0.2},
    [SPELL_OFFER] = {{MARK_BAR, NULL, "holds its offer"}, -0.38, 0.38},
    [SPELL_LAUNCH] = {{MARK_TRIANGLE, "ink", "launches on it"}, -0.2, -0.2},
};

/* Pale greys would not show, and the lanes have their names. */
static Pen pen_of(const Figure *figure, SpellKind kind, const char *colour)
{
    Pen pen = looks[kind].pen;

    pen.colour = pen.colour ? pen.colour : figure->album->choice->is_grey ? "blue" : colour;
    return pen;
}

/* A mark that would overlap the last one becomes part of it. */
static void add_mark(Layer *layer, const Spell *spell, unsigned lane, double least_width)
{
    unsigned length = mark_row_length(layer->pen.mark);
    double *last = layer->numbers->len ? &g_array_index(layer->numbers, double, layer->numbers->len - length) : NULL;
    double until = fmax(spell->until, spell->from + least_width);

    if (spell->kind == SPELL_LAUNCH) {
        if (!last || spell->from > last[0] + least_width)
            layer_add(layer, spell->from, lane + looks[spell->kind].top);
    } else if (last && spell->from <= last[1]) {
        last[1] = fmax(last[1], until);
    } else {
        layer_add(layer, spell->from, until, lane + looks[spell->kind].bottom, lane + looks[spell->kind].top);
    }
}

/* Behind all lanes. A pause and the wait for the agent to register mostly overlap, so each has a half. */
static void add_gaps(Figure *figure, Panel *panel, const Spells *spells, AgentId agent)
{
    static const Pen pens[GAP_KINDS] = {
        [GAP_SILENT] = {MARK_PALE_BAR, "orange", "agent is silent"},
        [GAP_UNREGISTERED] = {MARK_PALE_BAR, "sky", "agent has yet to register"},
        [GAP_PAUSED] = {MARK_PALE_BAR, "purple", "allocation is paused"},
    };
    double middle = (panel->y.low + panel->y.high) / 2;

    for (GapKind kind = 0; kind < GAP_KINDS; kind++) {
        Layer *layer = panel_add_layer(panel, pens[kind]);
        double bottom = kind == GAP_PAUSED ? middle : panel->y.low;
        double top = kind == GAP_UNREGISTERED ? middle : panel->y.high;

        VEC_EACH (gap, spells->gaps)
            if (gap->kind == kind && (gap->agent == agent || gap->agent == NO_ID) && gap->until > gap->from)
                layer_add(layer, gap->from, gap->until, bottom, top);
        if (layer->numbers->len > 0)
            figure_explain(figure, pens[kind]);
    }
}

static void add_panel(Figure *figure, const Cycle *cycle, AgentId agent, const char *name)
{
    Panel *panel = figure_add_panel(figure, name);
    double least_width =
        (cycle->window.until - cycle->window.from) * (figure->width < FIGURE_WIDTH / 2 ? 2 : 4) / figure->width;
    Layer *layers[MOST_LANES][SPELL_KINDS];

    panel->key = panel->title;
    panel->x = window_axis(cycle->window);
    panel->x.has_grid = true;
    panel->y = (Axis){.low = cycle->lane_count - 0.4, .high = -0.6};
    add_gaps(figure, panel, &cycle->spells, agent);
    for (unsigned lane = 0; lane < cycle->lane_count; lane++) {
        const char *label = figure_fit_name(figure, cycle->lanes[lane].name);

        panel_add_tick(panel, &panel->y, lane, label);
        for (SpellKind kind = 0; kind < SPELL_KINDS; kind++) {
            layers[lane][kind] = panel_add_layer(panel, pen_of(figure, kind, cycle->lanes[lane].colour));
            layers[lane][kind]->pen.name = arena_printf(figure->arena, "%s %s", label, looks[kind].pen.name);
        }
    }
    VEC_EACH (spell, cycle->spells.list) {
        unsigned lane = cycle->lane_of[spell->actor];

        if (lane != NO_LANE && (spell->agent == agent || spell->agent == NO_ID))
            add_mark(layers[lane][spell->kind], spell, lane, least_width);
    }
}

static void describe(Figure *figure, const Cycle *cycle, const char *agent)
{
    unsigned counts[SPELL_KINDS] = {0};
    bool is_first_waiting = false;
    bool is_first_offered = false;

    VEC_EACH (spell, cycle->spells.list) {
        bool is_first = cycle->lane_of[spell->actor] == 0;

        counts[spell->kind] += spell->agent == cycle->agents[0] && spell->from < cycle->window.until;
        is_first_waiting |= is_first && spell->kind == SPELL_WAITING;
        is_first_offered |= is_first && spell->kind == SPELL_OFFER && spell->agent == cycle->agents[0];
    }
    figure_caption(figure, "In the %s from %s, %s was offered %u time%s, and %u task%s launched on it.",
                   seconds_rounded(cycle->window.until - cycle->window.from).text, clock_text(cycle->window.from).text,
                   agent, counts[SPELL_OFFER], words_plural(counts[SPELL_OFFER]), counts[SPELL_LAUNCH],
                   words_plural(counts[SPELL_LAUNCH]));
    if (is_first_waiting && !is_first_offered)
        figure_caption(figure, "%s had tasks waiting, and got none of those offers.", cycle->lanes[0].name);
}

static void draw(const RunSource *run, const Cycle *cycle, const Recording *recording)
{
    Figure *figure = album_add_figure(run->album, "offers", "who held each agent's offer", cycle->agent_count);

    figure->panel_height = 56 + LANE_HEIGHT * MAX(cycle->lane_count, 3);
    for (const SpellKind *kind =
             (const SpellKind[]){SPELL_OFFER, SPELL_FILTER, SPELL_LAUNCH, SPELL_WAITING, SPELL_KINDS};
         *kind < SPELL_KINDS; kind++)
        figure_explain(figure, pen_of(figure, *kind, "others"));
    for (unsigned i = 0; i < cycle->agent_count; i++)
        add_panel(figure, cycle, cycle->agents[i], recording_agent_name(recording, cycle->agents[i]));
    figure_note(figure,
                "From %.10g s to %.10g s; 'offersim plot --from T --until T' shows another time. Short offers "
                "are widened.",
                cycle->window.from, cycle->window.until);
    if (cycle->agent_count < recording->state.known_agents)
        figure_note(figure, "%u of the %s agents, chosen for having many offers.", cycle->agent_count,
                    number_grouped(recording->state.known_agents).text);

    describe(figure, cycle, recording_agent_name(recording, cycle->agents[0]));

    /* It explains the figure of fairness, so it comes next. */
    guint place = 0;
    while (!g_str_equal(((const Figure *)run->album->figures->pdata[place++])->name, "fairness"))
        continue;
    g_ptr_array_insert(run->album->figures, (int)place,
                       g_ptr_array_steal_index(run->album->figures, run->album->figures->len - 1));
}

bool run_add_offers(RunSource *run, Recording *recording)
{
    Cycle cycle = {.palette = run->frameworks, .window = choose_window(run, recording)};

    if (!spells_read(&cycle.spells, run->album->arena, recording, cycle.window, NULL))
        return false;
    choose_agents(&cycle, recording);
    choose_lanes(&cycle, run->album->arena);
    if (cycle.agent_count && cycle.lane_count)
        draw(run, &cycle, recording);
    else
        g_string_append_printf(run->album->omissions,
                               "The figure of who held each agent's offer is left out: the agents looked at had no "
                               "offer or filter from %.10g s to %.10g s.\n",
                               cycle.window.from, cycle.window.until);
    return true;
}
