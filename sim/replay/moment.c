/* The state at one time: the DRF order, who holds what, live filters and waiting tasks. */
#include "replay/replay.h"

#include "events/filter_book.h"
#include "replay/ranking.h"
#include "report/grid.h"
#include "report/overview.h"
#include "resources/text.h"

#include <stdlib.h>

enum { MOST_ROWS = 40 };

typedef struct {
    Recording *recording;
    const Selection *selection;
    SimTime time;
    FilterBook filters;
    GString *out;
    Ranking ranking;
} Moment;

static bool wants_framework(const Moment *moment, FrameworkId framework)
{
    return !moment->selection->framework ||
           framework_answers_to(recording_framework(moment->recording, framework), moment->selection->framework);
}

static bool wants_agent(const Moment *moment, AgentId agent)
{
    return !moment->selection->agent ||
           strcmp(recording_agent_name(moment->recording, agent), moment->selection->agent) == 0;
}

/* Whether to show another row. A selection shows them all. */
static bool has_room(const Moment *moment, uint64_t *rows)
{
    return (*rows)++ < MOST_ROWS || moment->selection->framework || moment->selection->agent;
}

static void append_section(const Moment *moment, const char *title, const Grid *grid, uint64_t rows)
{
    g_string_append_printf(moment->out, "\n%s%s\n", title, rows ? "" : ": none");
    if (rows)
        grid_append(moment->out, grid);
    if (rows > MOST_ROWS && !moment->selection->framework && !moment->selection->agent)
        g_string_append_printf(moment->out, "and %s more; --framework or --agent shows all of one\n",
                               number_grouped(rows - MOST_ROWS).text);
}

static const char *mood_of(const Moment *moment, const SubscriptionRank *standing)
{
    if (!standing->framework->connected)
        return "not connected";
    if (standing->subscription->suppressed)
        return "suppressed";
    return standing->framework->thinks_until > moment->time ? "thinking" : "takes offers";
}

static void append_order(const Moment *moment)
{
    const ClusterState *state = &moment->recording->state;
    g_autoptr(Grid) grid = grid_new((const char *const[]){"framework", "role", "role's weighted share", "held share",
                                                          "used share", "running", "waiting", "state", NULL});
    g_autoptr(GArray) standings = ranking_dup_standings(&moment->ranking);
    const char *caveat = plugins_order_caveat(&moment->recording->facts.allocator);
    g_autofree char *title = caveat ? g_strdup_printf("DRF order (%s)", caveat) : g_strdup("DRF order");
    ShareBase base;
    uint64_t rows = 0;

    share_base_set(&base, &state->total, state->scalar_names);
    for (guint i = 0; i < standings->len; i++) {
        const SubscriptionRank *standing = &g_array_index(standings, SubscriptionRank, i);
        const FrameworkInfo *info = standing->framework->info;

        if ((moment->selection->framework && !framework_answers_to(info, moment->selection->framework)) ||
            !has_room(moment, &rows))
            continue;
        if (standing->is_listed)
            grid_cell(grid, "%u. %s", i + 1, info->name);
        else
            grid_cell(grid, "-  %s", info->name);
        grid_cell(grid, "%s", standing->subscription->role->text);
        grid_cell(grid, "%s", percent_text(standing->role_share).text);
        grid_cell(grid, "%s", percent_text(standing->share).text);
        grid_cell(grid, "%s", percent_text(dominant_share(&standing->subscription->used, &base)).text);
        grid_cell(grid, "%s", number_grouped(standing->subscription->running).text);
        grid_cell(grid, "%s", number_grouped(standing->subscription->waiting).text);
        grid_cell(grid, "%s", mood_of(moment, standing));
    }
    append_section(moment, title, grid, rows);
}

typedef struct {
    AgentId agent;
    FrameworkId framework;
    const RolePath *role;
    bool is_offer;
    const Resources *resources;
} Held;

static int compare_held(const void *a, const void *b)
{
    const Held *left = a;
    const Held *right = b;

    if (left->agent != right->agent)
        return COMPARE(left->agent, right->agent);
    if (left->framework != right->framework)
        return COMPARE(left->framework, right->framework);
    return left->role != right->role ? strcmp(left->role->text, right->role->text)
                                     : COMPARE(left->is_offer, right->is_offer);
}

static void append_holdings(const Moment *moment, const GPtrArray *jobs)
{
    const ClusterState *state = &moment->recording->state;
    g_autoptr(Grid) grid = grid_new_left((const char *const[]){"agent", "framework", "role", "as", "resources", NULL});
    VEC(Held) all = {0};
    uint64_t rows = 0;

    for (AgentId id = 0; id < state->agents.count; id++)
        for (uint32_t i = 0; i < state_offer_count(state, id); i++) {
            const OfferState *offer = state_offer(state, id, i);

            *vec_add(all) = (Held){id, offer->framework, offer->role, true, offer->resources};
        }
    for (guint j = 0; j < jobs->len; j++) {
        const JobState *job = jobs->pdata[j];

        for (uint32_t i = 0; job->tasks && i < job->task_count; i++)
            if (job->tasks[i].is == TASK_IS_RUNNING)
                *vec_add(all) =
                    (Held){job->tasks[i].agent, job->framework, job->tasks[i].role, false, job->tasks[i].resources};
    }
    vec_sort(all, compare_held);
    VEC_EACH (held, all) {
        if (held + 1 < held_end && compare_held(held, held + 1) == 0) {
            held[1].resources = resources_add(state->pool, held->resources, held[1].resources);
        } else if (wants_agent(moment, held->agent) && wants_framework(moment, held->framework) &&
                   has_room(moment, &rows)) {
            grid_cell(grid, "%s", recording_agent_name(moment->recording, held->agent));
            grid_cell(grid, "%s", recording_framework(moment->recording, held->framework)->name);
            grid_cell(grid, "%s", held->role->text);
            grid_cell(grid, "%s", held->is_offer ? "offer" : "tasks");
            grid_cell(grid, "%s", resources_get_text(state->pool, held->resources));
        }
    }
    append_section(moment, "Who holds what", grid, rows);
    vec_free(all);
}

static void append_filters(const Moment *moment)
{
    g_autoptr(Grid) grid =
        grid_new_left((const char *const[]){"agent", "framework", "role", "ends", "resources", NULL});
    bool is_exact = moment->recording->facts.allocator.filter_policy->clock != CLOCK_BETWEEN_PASSES;
    uint64_t rows = 0;

    for (AgentId id = 0; id < moment->filters.agents.count; id++)
        VEC_EACH (filter, moment->filters.agents.at[id]) {
            if (!wants_agent(moment, id) || !wants_framework(moment, filter->framework) || !has_room(moment, &rows))
                continue;
            grid_cell(grid, "%s", recording_agent_name(moment->recording, id));
            grid_cell(grid, "%s", recording_framework(moment->recording, filter->framework)->name);
            grid_cell(grid, "%s", filter->role->text);
            grid_cell(grid, "%s %s s", is_exact && filter->due > moment->time ? "at" : "after",
                      time_exact(filter->due).text);
            grid_cell(grid, "%s", resources_get_text(moment->recording->pool, filter->resources));
        }
    append_section(moment, "Live filters", grid, rows);
}

static void append_waiting(const Moment *moment, const GPtrArray *jobs)
{
    g_autoptr(Grid) grid =
        grid_new_left((const char *const[]){"framework", "job", "tasks", "waiting for", "each asks for", NULL});
    uint64_t rows = 0;

    for (guint i = 0; i < jobs->len; i++) {
        const JobState *job = jobs->pdata[i];

        if (job->waiting == 0 || !wants_framework(moment, job->framework) || !has_room(moment, &rows))
            continue;
        grid_cell(grid, "%s", recording_framework(moment->recording, job->framework)->name);
        grid_cell(grid, "%" G_GINT64_FORMAT, job->number);
        grid_cell(grid, "%s", number_grouped(job->waiting).text);
        grid_cell(grid, "%s", time_rounded(moment->time - job_waiting_since(job)).text);
        grid_cell(grid, "%s", resources_get_text(moment->recording->pool, job->demand));
    }
    append_section(moment, "Waiting tasks", grid, rows);
}

static void append_resources(const Moment *moment)
{
    const ClusterState *state = &moment->recording->state;
    g_autoptr(Grid) grid = grid_new(
        (const char *const[]){"resource", "total", "used", "offered", "reserved idle", "free", "excess", NULL});
    Quantities sums[STATE_COUNT] = {0};

    for (AgentId id = 0; id < state->agents.count; id++) {
        const AgentState *agent = &state->agents.at[id];
        const Resources *offered = state_offered(state, id);
        const Resources *held = resources_add(state->pool, agent->used, offered);
        const Resources *idle = resources_subtract(state->pool, agent->total, held);
        const Resources *free = resources_without(state->pool, idle, TRAIT_RESERVED);
        const Resources *parts[STATE_COUNT] = {agent->total, agent->used,
                                               offered,      resources_subtract(state->pool, idle, free),
                                               free,         resources_subtract(state->pool, held, agent->total)};

        for (size_t i = 0; agent->present && wants_agent(moment, id) && i < STATE_COUNT; i++)
            quantities_count(&sums[i], parts[i], 0, 1);
    }
    NAMES_EACH (name, state->names) {
        grid_cell(grid, "%s", state->pool->vocabulary.names[name]);
        for (size_t i = 0; i < STATE_COUNT; i++)
            grid_cell(grid, "%s", number_fixed(sums[i].of[name], 3).text);
    }
    grid_append(g_string_append_c(moment->out, '\n'), grid);
}

static bool must_start_over(const Moment *moment)
{
    return moment->ranking.saw_snapshot && ranking_needs_history(&moment->ranking);
}

static void see(void *object, const Event *event)
{
    Moment *moment = object;

    filter_book_apply(&moment->filters, event);
    ranking_see(&moment->ranking, event);
    moment->recording->stop |= must_start_over(moment);
}

/* Those that neither the filters nor the ranking need one by one. */
static bool takes_row(void *object G_GNUC_UNUSED, const Event *row)
{
    return event_in(row, CLASS_OFFER);
}

static void append_lost_contact(const Moment *moment)
{
    const ClusterState *state = &moment->recording->state;
    g_autoptr(Grid) grid = grid_new_left((const char *const[]){"agent", "state", NULL});
    uint64_t rows = 0;

    for (AgentId id = 0; id < state->agents.count; id++) {
        const AgentState *agent = &state->agents.at[id];

        if ((agent->silent || agent->unregistered) && wants_agent(moment, id) && has_room(moment, &rows)) {
            grid_cell(grid, "%s", agent->info->name);
            grid_cell(grid, "%s", agent->silent ? "silent" : "yet to register");
        }
    }
    if (rows > 0)
        append_section(moment, "Agents that the master does not hear from", grid, rows);
}

static void mark(void *moment)
{
    filter_book_mark(&((Moment *)moment)->filters);
}

static void moment_clear(Moment *moment)
{
    filter_book_clear(&moment->filters);
    ranking_clear(&moment->ranking);
}

static bool play(Moment *moment, GError **error)
{
    Recording *recording = moment->recording;
    Listener listener = {see, mark, moment, takes_row};

    if (!recording_play(recording, ranking_needs_history(&moment->ranking) ? 0 : moment->time, moment->time, &listener,
                        error))
        return false;
    if (!must_start_over(moment))
        return true;
    moment_clear(moment);
    moment->ranking = (Ranking){.recording = recording};
    recording_rewind(recording);
    return recording_play(recording, 0, moment->time, &listener, error);
}

bool replay_moment(Recording *recording, SimTime time, const Selection *selection, FILE *out, GError **error)
{
    const ClusterState *state = &recording->state;
    g_autoptr(GString) text = g_string_new(NULL);
    Moment moment = {recording, selection, time, .out = text, .ranking.recording = recording};
    bool done = recording_check_time(recording, time, error) && play(&moment, error) &&
                recording_check_selection(recording, selection->framework, selection->agent, error);

    if (done) {
        g_autoptr(GPtrArray) jobs = state_dup_jobs(state);

        g_string_append_printf(text, "%s, just after %s s%s\n", recording->facts.name, time_exact(time).text,
                               state->master_is_down         ? "; the master is down"
                               : state->allocation_is_paused ? "; allocation is paused"
                                                             : "");
        append_lost_contact(&moment);
        append_resources(&moment);
        append_order(&moment);
        append_holdings(&moment, jobs);
        append_filters(&moment);
        append_waiting(&moment, jobs);
        fputs(text->str, out);
    }
    moment_clear(&moment);
    return done;
}
