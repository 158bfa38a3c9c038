#include "cluster/direct/choice.h"

#include "cluster/direct/draft.h"
#include "cluster/framework/blocks.h"
#include "cluster/framework/fit.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/stateful.h"

#include <math.h>

/* Best fit, and a shared volume, choose among so many agents with room. A job with so few waiting tasks goes by their
 * blocks, and not by the agents with room. */
enum { MOST_COMPARED = 64, FEW_TASKS = 32 };

typedef struct {
    const Turn *turn;
    Job *job;
    BoardSearch search;
    bool only_local;
    AgentId cursor; /* where the last launch like this one went */
} Choosing;

static uint32_t steps_of(const Turn *turn)
{
    return turn->placer->direct->draft.steps.count;
}

/* `requests` fills the agents in their order, which leaves the most whole ones. Where the board cannot tell which of
 * them are of no use, it goes on from the last, so as not to pass over those for each task. */
static AgentId first_agent(const Choosing *choice)
{
    const Placer *placer = choice->turn->placer;
    const FrameworkSpec *spec = placer->framework->spec;

    if (spec->placement == PLACE_SPREAD)
        return choice->cursor + 1;
    if (placer->direct->is_optimistic || choice->job->is_picky || choice->job->spec->constraints || spec->constraints ||
        spec->executor)
        return choice->cursor;
    return 0;
}

/* Goes round from @first. NO_ID when it is back there. */
static AgentId next_agent(const Choosing *choice, AgentId first, AgentId last)
{
    const Board *board = choice->turn->board;
    bool has_wrapped = last != NO_ID && last < first;
    AgentId agent = board_find(board, &choice->search, last == NO_ID ? first : last + 1);

    if (agent == NO_ID && !has_wrapped && first > 0) {
        agent = board_find(board, &choice->search, 0);
        has_wrapped = true;
    }
    return has_wrapped && agent >= first ? NO_ID : agent;
}

/* How far the agent, on which the launch has just been drafted, is from the best there can be. */
static double flaw_of(const Choosing *choice, AgentId agent)
{
    const Job *job = choice->job;

    if (job_lacks_shared_volume(job))
        return job_waiting_tasks(job) + 1 - steps_of(choice->turn);
    if (job->framework->spec->placement == PLACE_BEST_FIT)
        return fit_size_of(job->framework, draft_left_on(choice->turn, agent));
    return 0;
}

static bool draft_on_best(Choosing *choice)
{
    const Turn *turn = choice->turn;
    const Job *job = choice->job;
    bool evens_out = fit_groups_peers(job);
    uint32_t before = steps_of(turn);
    uint32_t compared = 0;
    AgentId first = first_agent(choice);
    AgentId best = NO_ID;
    double least = INFINITY;

    for (AgentId agent = NO_ID; compared < MOST_COMPARED && (agent = next_agent(choice, first, agent)) != NO_ID;) {
        const AgentInfo *info = framework_public_agent(job->framework, agent)->info;
        double flaw = evens_out && info ? peers_crowding(job_get_peers(job), info) : 0;

        if (flaw >= least || (choice->only_local && blocks_find_local(job, agent) == NO_ID) ||
            !draft_add(turn, job, agent))
            continue;
        flaw = evens_out ? flaw : flaw_of(choice, agent);
        if (flaw == 0) {
            choice->cursor = agent;
            return true;
        }
        draft_undo(turn, job, before);
        compared += !evens_out;
        best = flaw < least ? agent : best;
        least = MIN(least, flaw);
    }
    if (best != NO_ID)
        choice->cursor = best;
    return best != NO_ID && draft_add(turn, job, best);
}

/* One that has lost a task starts again only when the others are back. */
static bool draft_gang(Choosing *choice)
{
    const Turn *turn = choice->turn;

    if (choice->job->tasks_out > 0 || board_find(turn->board, &choice->search, 0) == NO_ID)
        return false;
    choice->search.since = 0;
    while (steps_of(turn) < job_waiting_tasks(choice->job))
        if (!draft_on_best(choice)) {
            draft_undo(turn, choice->job, 0);
            return false;
        }
    return true;
}

static bool draft_by_blocks(const Choosing *choice)
{
    VEC_EACH (index, choice->job->restarts) {
        AgentId agents[MOST_REPLICAS];
        uint32_t count = blocks_get_agents(choice->job, *index, agents);

        for (uint32_t i = 0; i < count; i++)
            if (draft_add(choice->turn, choice->job, agents[i]))
                return true;
    }
    return false;
}

/* Delay scheduling, as under offers. */
static bool draft_near_input(Choosing *choice)
{
    Job *job = choice->job;

    choice->only_local = true;
    if (job_waiting_tasks(job) <= FEW_TASKS ? draft_by_blocks(choice) : draft_on_best(choice))
        return true;
    choice->only_local = false;
    if (blocks_wait_is_over(job))
        return draft_on_best(choice);
    if (!job->extras->awaits_data_until && draft_on_best(choice)) {
        draft_undo(choice->turn, job, 0);
        blocks_begin_wait(job);
        framework_set_timer(job->framework, job->extras->awaits_data_until, DUE_WAKE_UP);
    }
    return false;
}

static AgentId cursor_for(const Placer *placer, const Job *job)
{
    void *found;

    return placer->cursors && g_hash_table_lookup_extended(placer->cursors, job->spec->constraints, NULL, &found)
               ? GPOINTER_TO_UINT(found)
               : placer->cursor;
}

static void keep_cursor(Placer *placer, const Choosing *choice)
{
    if (!choice->job->spec->constraints) {
        placer->cursor = choice->cursor;
        return;
    }
    if (!placer->cursors)
        placer->cursors = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(placer->cursors, choice->job->spec->constraints, GUINT_TO_POINTER(choice->cursor));
}

static bool draft_by_kind(Choosing *choice)
{
    const Job *job = choice->job;
    const TaskInfo *volume = job_get_shared_volume(job);

    if (volume)
        return draft_add(choice->turn, job, volume->agent);
    if (job->spec->options->gang)
        return draft_gang(choice);
    return job->spec->options->input.replicas ? draft_near_input(choice) : draft_on_best(choice);
}

bool choice_draft(const Turn *turn, Job *job, uint64_t since)
{
    Direct *direct = turn->placer->direct;
    const Resources *demand = job->demand;
    Choosing choice = {.turn = turn,
                       .job = job,
                       .search = {turn->asker, demand->amounts, demand->names, since, .may_be_plain = true,
                                  .may_be_revocable = demand->traits & TRAIT_REVOCABLE}};

    if (board_find(turn->board, &choice.search, 0) == NO_ID)
        return false;
    if (board_has_quota(turn->board)) {
        const Resources *plain = resources_add(direct->run->pool, direct->draft.plain, demand);

        choice.search.may_be_plain = board_allows(turn->board, turn->asker, plain, turn->for_guarantee);
        turn->search->is_held_by_quota |= !choice.search.may_be_plain && !turn->for_guarantee;
    }
    choice.cursor = cursor_for(turn->placer, job);
    if (!draft_by_kind(&choice))
        return false;
    keep_cursor(turn->placer, &choice);
    return true;
}
