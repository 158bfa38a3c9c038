#include "cluster/direct/prospects.h"

#include "cluster/direct/draft.h"
#include "cluster/direct/thoughts.h"
#include "cluster/framework/threshold.h"

uint64_t prospects_tried_until(const Turn *turn, JobId newest, bool is_picky)
{
    const Search *search = turn->search;
    bool is_settled = newest < search->settled_before && (!is_picky || search->picky_is_settled);

    return is_settled && context_takes_short_cuts(turn->placer->direct->run) ? search->settled_at : 0;
}

/* Whether the agents that @search finds have room for so many of the launches between them. */
static bool has_room(const Turn *turn, const Threshold *threshold, BoardSearch search, uint32_t launches)
{
    uint32_t count = 0;

    for (AgentId agent = board_find(turn->board, &search, 0); agent != NO_ID;
         agent = board_find(turn->board, &search, agent + 1)) {
        Room room = {agent, turn->asker.role, draft_left_on(turn, agent)};

        if (room.left && (count += threshold_count_fits(threshold, turn->placer->framework, room)) >= launches)
            return true;
    }
    return false;
}

/* What is reserved or revocable does not count against quota, so any such room gives hope. */
static bool is_held_by_quota(const Turn *turn, const Threshold *threshold)
{
    static const Amount nothing[NARROW_NAMES];
    Direct *direct = turn->placer->direct;
    ResourcePool *pool = direct->run->pool;

    return board_has_quota(turn->board) &&
           !board_allows(turn->board, turn->asker,
                         resources_add(pool, direct->draft.plain, threshold_as_resources(threshold, pool)), false) &&
           board_find(turn->board, &(BoardSearch){turn->asker, nothing, .may_be_revocable = true}, 0) == NO_ID;
}

bool prospects_may_meet(const Turn *turn, const Threshold *threshold)
{
    BoardSearch anywhere = {turn->asker, threshold->amounts, threshold->names, .may_be_plain = true,
                            .may_be_revocable = true};
    BoardSearch gained = anywhere;

    gained.since = prospects_tried_until(turn, threshold->newest, threshold->has_picky);
    if ((threshold->oldest >= thoughts_first_job(turn->placer) && !threshold->has_backlog) ||
        !has_room(turn, threshold, gained, 1) ||
        (threshold->launches > 1 && !has_room(turn, threshold, anywhere, threshold->launches)))
        return false;

    bool is_held = is_held_by_quota(turn, threshold);
    turn->search->is_held_by_quota |= is_held && !turn->for_guarantee;
    return !is_held;
}
