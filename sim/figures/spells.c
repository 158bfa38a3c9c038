#include "figures/spells.h"

#include <math.h>

enum { MOST_WATCHED_AGENTS = 200 };

/* One kind of spell of one framework on one agent. It lasts while the count is above 0. */
typedef struct {
    gint64 key; /* first, for g_int64_hash() */
    Spell spell;
    int64_t count;
} Track;

typedef struct {
    Spells *spells;
    Arena *arena;
    const Recording *recording;
    Window window;
    uint32_t stride;
    GHashTable *actors_by_name, *tracks_by_key;
    VEC(uint32_t) actors;               /* by framework */
    Track *unsettled;                   /* of an offer that the last event may have changed */
    VEC(uint32_t) open_gaps[GAP_KINDS]; /* by agent + 1: the place in the list of gaps + 1, or 0 */
    double now;
} Watch;

static void declare(Watch *watch, const char *name)
{
    GPtrArray *names = watch->spells->names;

    if (!g_hash_table_contains(watch->actors_by_name, name)) {
        char *copy = arena_strdup(watch->arena, name);

        g_hash_table_insert(watch->actors_by_name, copy, GUINT_TO_POINTER(names->len));
        g_ptr_array_add(names, copy);
    }
    *vec_add(watch->actors) = GPOINTER_TO_UINT(g_hash_table_lookup(watch->actors_by_name, name));
}

static Track *track_of(Watch *watch, SpellKind kind, AgentId agent, FrameworkId framework)
{
    uint32_t actor = watch->actors.at[framework];
    gint64 key = ((gint64)(agent + 1) * (MAX_FRAMEWORKS + 1) + actor) * SPELL_KINDS + kind;
    Track *track = g_hash_table_lookup(watch->tracks_by_key, &key);

    if (!track) {
        track = arena_array(watch->arena, Track, 1);
        *track = (Track){key, {kind, agent, actor, 0, 0}, 0};
        g_hash_table_add(watch->tracks_by_key, track);
    }
    return track;
}

static void set_count(Watch *watch, Track *track, int64_t count)
{
    if (track->count <= 0 && count > 0)
        track->spell.from = fmax(watch->now, watch->window.from);
    if (track->count > 0 && count <= 0 && watch->now >= watch->window.from) {
        track->spell.until = watch->now;
        *vec_add(watch->spells->list) = track->spell;
    }
    track->count = MAX(count, 0);
}

static void count(Watch *watch, SpellKind kind, const Event *event, int64_t change)
{
    Track *track = track_of(watch, kind, kind == SPELL_WAITING ? NO_ID : event->agent, event->framework);

    set_count(watch, track, track->count + change);
}

/* A listener sees an event before it is applied, so what it did to an offer is known only at the next. */
static void settle(Watch *watch)
{
    Track *track = g_steal_pointer(&watch->unsettled);

    if (!track)
        return;

    const ClusterState *state = &watch->recording->state;
    int64_t offers = 0;
    for (uint32_t i = 0; i < state_offer_count(state, track->spell.agent); i++)
        offers += watch->actors.at[state_offer(state, track->spell.agent, i)->framework] == track->spell.actor;
    set_count(watch, track, offers);
}

static void end_all(Watch *watch, bool only_filters)
{
    GHashTableIter iterator;
    void *track;

    for (g_hash_table_iter_init(&iterator, watch->tracks_by_key); g_hash_table_iter_next(&iterator, &track, NULL);)
        if (!only_filters || ((Track *)track)->spell.kind == SPELL_FILTER)
            set_count(watch, track, 0);
}

static void see_on_agent(Watch *watch, const Event *event)
{
    if (event_in(event, CLASS_FILTER))
        count(watch, SPELL_FILTER, event, event->type == EVENT_FILTER_SET ? 1 : -1);
    else if (event_in(event, CLASS_OFFER) || event->type == EVENT_LAUNCH)
        watch->unsettled = track_of(watch, SPELL_OFFER, event->agent, event->framework);
    if (event->type == EVENT_LAUNCH && event->reason != REASON_PLACED) {
        count(watch, SPELL_LAUNCH, event, 1);
        count(watch, SPELL_LAUNCH, event, -1);
    }
}

static void set_gap(Watch *watch, GapKind kind, AgentId agent, bool is_open)
{
    vec_cover(watch->open_gaps[kind], agent + 1);

    uint32_t *place = &watch->open_gaps[kind].at[agent + 1];
    if (is_open && !*place) {
        *vec_add(watch->spells->gaps) = (Gap){kind, agent, fmax(watch->now, watch->window.from), watch->window.until};
        *place = watch->spells->gaps.count;
    } else if (!is_open && *place) {
        watch->spells->gaps.at[*place - 1].until = watch->now;
        *place = 0;
    }
}

static void see_gaps(Watch *watch, const Event *event)
{
    EventType type = event->type;

    if (type == EVENT_AGENT_SILENT || type == EVENT_AGENT_HEARD || type == EVENT_AGENT_REMOVED)
        set_gap(watch, GAP_SILENT, event->agent, type == EVENT_AGENT_SILENT);
    if (type == EVENT_AGENT_UNREGISTERED || type == EVENT_AGENT_REREGISTERED || type == EVENT_AGENT_REMOVED)
        set_gap(watch, GAP_UNREGISTERED, event->agent, type == EVENT_AGENT_UNREGISTERED);
    if (type == EVENT_ALLOCATION_PAUSED || type == EVENT_ALLOCATION_RESUMED || type == EVENT_MASTER_FAILED)
        set_gap(watch, GAP_PAUSED, NO_ID, type == EVENT_ALLOCATION_PAUSED);
}

static void see(void *object, const Event *event)
{
    Watch *watch = object;

    settle(watch);
    watch->now = fmax(watch->now, time_seconds(event->time));
    see_gaps(watch, event);
    if (event->type == EVENT_FRAMEWORK_DECLARED)
        declare(watch, event->framework_info->report_name);
    else if (event->type == EVENT_MASTER_FAILED)
        end_all(watch, true);
    else if (event->type == EVENT_JOB)
        count(watch, SPELL_WAITING, event, (int64_t)event->count);
    else if (event->type == EVENT_LOST || event->type == EVENT_LAUNCH || event->type == EVENT_ABANDON)
        count(watch, SPELL_WAITING, event, event->type == EVENT_LOST ? 1 : -1);
    if (event->agent != NO_ID && event->framework != NO_ID && event->agent % watch->stride == 0)
        see_on_agent(watch, event);
}

static int compare_spells(const void *a, const void *b)
{
    const Spell *left = a;
    const Spell *right = b;

    if (left->from != right->from)
        return COMPARE(left->from, right->from);
    if (left->agent != right->agent)
        return COMPARE(left->agent, right->agent);
    return left->actor != right->actor ? COMPARE(left->actor, right->actor) : COMPARE(left->kind, right->kind);
}

bool spells_read(Spells *spells, Arena *arena, Recording *recording, Window window, GError **error)
{
    g_autoptr(GHashTable) actors = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) tracks = g_hash_table_new(g_int64_hash, g_int64_equal);
    Watch watch = {spells, arena,  recording, window, recording->facts.agent_count / (MOST_WATCHED_AGENTS + 1) + 1,
                   actors, tracks, .now = 0};

    *spells = (Spells){.names = arena_list(arena)};

    bool done = recording_play(recording, time_round(window.from * 1e9), time_round(window.until * 1e9),
                               &(Listener){.see = see, .listener = &watch}, error);
    settle(&watch);
    watch.now = window.until;
    end_all(&watch, false);
    vec_sort(spells->list, compare_spells);
    arena_adopt(arena, spells->list.at, g_free);
    arena_adopt(arena, spells->gaps.at, g_free);
    for (GapKind kind = 0; kind < GAP_KINDS; kind++)
        vec_free(watch.open_gaps[kind]);
    vec_free(watch.actors);
    return done;
}
