#include "allocator/mechanisms/board.h"

#include "allocator/hooks.h"
#include "allocator/mechanism.h"
#include "allocator/mechanisms/earmarks.h"
#include "allocator/mechanisms/exact.h"
#include "allocator/mechanisms/room_index.h"
#include "allocator/quota.h"
#include "allocator/shuffles.h"
#include "allocator/subscriptions.h"
#include "allocator/tree.h"

struct Board {
    Allocator *allocator;
    RoomIndex index;
    uint64_t grants;   /* so far */
    SimTime sorted_at; /* when the sorters were last asked whether their keys had changed */
};

static bool grant_nothing(Allocator *allocator G_GNUC_UNUSED, const PluginContext *context G_GNUC_UNUSED)
{
    return true;
}

const Mechanism board_mechanism = {.plugin = {.name = "board"}, .allocate = grant_nothing};

Board *board_new(Allocator *allocator)
{
    Board *board = g_new(Board, 1);

    *board = (Board){.allocator = allocator, .sorted_at = -1};
    return board;
}

void board_free(Board *board)
{
    room_index_clear(&board->index);
    g_free(board);
}

/* The capabilities that an agent can need. */
enum { NEEDED = CAPABLE_OF_GPUS | CAPABLE_OF_REGIONS };

void board_note_agent(Board *board, AgentId id, bool has_gained)
{
    const Agent *agent = agent_of(board->allocator, id);

    room_index_set(&board->index, id, agent->active ? agent->free : (Parts){NO_RESOURCES, NO_RESOURCES},
                   agent->needs & NEEDED, has_gained);
}

uint64_t board_clock(const Board *board)
{
    return board->index.clock;
}

static SubscriptionNode *subscription_of_asker(const Board *board, Asker asker)
{
    return subscriptions_get(board->allocator, asker.framework, asker.role);
}

AgentId board_find(const Board *board, const BoardSearch *search, AgentId from)
{
    unsigned capabilities = board->allocator->frameworks.at[search->asker.framework]->info->capabilities;
    RoomQuery query = {.amounts = search->amounts,
                       .names = search->names,
                       .owners = room_owner_bit(search->asker.role->top) |
                                 (search->may_be_revocable ? room_owner_bit(NULL) : 0),
                       .classes = 1U | 1U << (capabilities & CAPABLE_OF_GPUS) |
                                  1U << (capabilities & CAPABLE_OF_REGIONS) | 1U << (capabilities & NEEDED),
                       .may_be_plain = search->may_be_plain,
                       .since = search->since};

    if (!board->allocator->takes_short_cuts)
        return from < board->allocator->agents.count ? from : NO_ID;
    return room_index_find(&board->index, &query, from);
}

bool board_has_gained(const Board *board, const Bounds *least, uint64_t since)
{
    Amount amounts[NARROW_NAMES] = {0};
    RoomQuery query = {amounts, 0, UINT32_MAX, UINT32_MAX, true, since};

    NAMES_EACH (name, least->names & (NAME_BIT(NARROW_NAMES) - 1))
        amounts[name] = least->amounts.of[name];
    return room_index_find(&board->index, &query, 0) != NO_ID;
}

const Resources *board_room(const Board *board, Asker asker, AgentId agent)
{
    return exact_room(board->allocator, agent, subscription_of_asker(board, asker),
                      earmarks_capabilities(board->allocator, agent, asker.framework, asker.role));
}

bool board_has_quota(const Board *board)
{
    return board->allocator->quota_roles.count > 0;
}

void board_refresh_quota(Board *board)
{
    Allocator *allocator = board->allocator;

    if (board_has_quota(board) || allocator->required_names || allocator->unmet_roles > 0)
        quota_begin_pass(allocator);
}

/* A demand may count ports as a scalar, which quota knows nothing of. */
bool board_allows(Board *board, Asker asker, const Resources *resources, bool for_guarantee)
{
    Allocator *allocator = board->allocator;

    return !board_has_quota(board) ||
           exact_grant_is_allowed(allocator, subscription_of_asker(board, asker)->node.role,
                                  resources_keep_names(allocator->pool, resources, allocator->names), for_guarantee);
}

void board_grant(Board *board, const Grant *grant)
{
    Allocator *allocator = board->allocator;
    Asker asker = {grant->framework, grant->role};
    Earmark *earmark = earmarks_find(allocator, grant->agent);

    allocator->result.grants.count = 0;
    board->grants++;

    bool is_made = exact_grant(allocator, grant->agent, subscription_of_asker(board, asker), grant->resources,
                               earmarks_capabilities(allocator, grant->agent, asker.framework, asker.role));
    g_assert(is_made);
    if (earmark)
        earmark->room.resources = resources_subtract(allocator->pool, earmark->room.resources, grant->resources);
    if (earmark && earmark->room.resources == NO_RESOURCES) {
        earmarks_drop(allocator, grant->agent);
        board_note_agent(board, grant->agent, true);
    }
}

void board_set_asking(Board *board, Asker asker, bool asks)
{
    SubscriptionNode *subscription = subscription_of_asker(board, asker);

    subscription->suppressed = !asks;
    subscription_refresh(board->allocator, subscription);
}

typedef struct {
    Allocator *allocator;
    BoardTurn turn;
    void *data;
    bool for_guarantee;
    Random random; /* for a random sorter. What it draws must not depend on how many turns have come to nothing. */
} Turns;

static bool give_in_role(Turns *turns, Role *role)
{
    Allocator *allocator = turns->allocator;
    bool draws = allocator->config->framework_sorter->is_random;

    if (turns->for_guarantee && !role->node.unmet)
        return false;
    if (draws) {
        role->deck_is_stale = true;
        shuffles_prepare_deck(role);
    }
    for (uint32_t i = 0; i < role->own.order.count; i++) {
        const SubscriptionNode *subscription =
            draws ? shuffles_draw(role, i, &turns->random) : subscription_of(node_of(role->own.order.at[i]));

        if (turns->turn(turns->data, (Asker){subscription->framework_id, role->path}, turns->for_guarantee))
            return true;
    }
    return false;
}

static bool give_below(Turns *turns, const Node *node)
{
    if (node->type == NODE_OWN)
        return give_in_role(turns, node->role);
    for (uint32_t i = 0; i < node->order.count; i++)
        if (give_below(turns, node_of(node->order.at[i])))
            return true;
    return false;
}

static bool give_to_all(Turns *turns)
{
    Allocator *allocator = turns->allocator;
    bool is_over = false;

    if (!allocator->config->role_sorter->is_random)
        return give_below(turns, &allocator->root);

    RoleLottery *roles = shuffles_get_lottery(allocator);
    while (roles->lottery.left > 0 && !is_over)
        is_over = give_in_role(turns, roles->roles.at[lottery_draw(&roles->lottery, &turns->random)]);
    lottery_restart(&roles->lottery);
    return is_over;
}

bool board_give_turns(Board *board, SimTime now, BoardTurn turn, void *data)
{
    Allocator *allocator = board->allocator;
    Random random = random_branch(random_branch(allocator->random, board->grants), (uint64_t)now);

    if (allocator->root.order.count == 0)
        return false;
    if (board->sorted_at != now)
        allocator->all_stale |= hooks_keys_changed(allocator, now);
    board->sorted_at = now;
    tree_mend(allocator);
    board_refresh_quota(board);
    return (allocator->unmet_roles > 0 &&
            give_to_all(&(Turns){allocator, turn, data, true, random_branch(random, 0)})) ||
           give_to_all(&(Turns){allocator, turn, data, false, random});
}
