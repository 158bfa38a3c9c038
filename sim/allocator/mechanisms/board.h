/* The allocator where it makes no offers (`requests` and `optimistic`): a board on which all can see what is free,
 * whose turn it is, and what quota allows. Its passes grant nothing. It is read only while the mailbox is empty. */
#pragma once

#include "allocator/pass_result.h"
#include "rules/config.h"

typedef struct Allocator Allocator;
typedef struct Board Board;

/* One framework in one role, which the allocator must have. */
typedef struct {
    FrameworkId framework;
    const RolePath *role;
} Asker;

extern const Mechanism board_mechanism;

Board *board_new(Allocator *allocator);
void board_free(Board *board);

/* Call it after anything that changed what is free on the agent, or who may have it. */
void board_note_agent(Board *board, AgentId id, bool has_gained);

/* It rises whenever an agent gains room. A new board's begins at 0. */
uint64_t board_clock(const Board *board);

/* A search for agents that may have room for a demand. */
typedef struct {
    Asker asker;
    const Amount *amounts; /* the demand's, of the narrow names */
    NameSet names;         /* some or all of the demand's */
    uint64_t since;        /* only those that gained room later, by the board's clock */
    bool may_be_plain;     /* else only those with something that quota never withholds */
    bool may_be_revocable;
} BoardSearch;

/* The first from @from on, or NO_ID. It misses none, but the demand need not fit there. */
AgentId board_find(const Board *board, const BoardSearch *search, AgentId from);

/* Whether any agent that gained room after @since has at least @least free. */
bool board_has_gained(const Board *board, const Bounds *least, uint64_t since);

/* What is free on the agent and open to @asker, quota aside. */
const Resources *board_room(const Board *board, Asker asker, AgentId agent);

bool board_has_quota(const Board *board);

/* Brings up to date what quota allows. board_give_turns() does so too, and grants keep it so. */
void board_refresh_quota(Board *board);

/* Whether quota lets @asker have all of @resources. With @for_guarantee, some of them must also meet its guarantee. */
bool board_allows(Board *board, Asker asker, const Resources *resources, bool for_guarantee);

/* Enters it as an offer, which must be in the room and be allowed. */
void board_grant(Board *board, const Grant *grant);

/* Only those that ask get turns. All do when their framework is added. Not during board_give_turns(). */
void board_set_asking(Board *board, Asker asker, bool asks);

/* Returns whether the turns are over: something was granted, so that the order has changed, or nothing can be. */
typedef bool (*BoardTurn)(void *data, Asker asker, bool for_guarantee);

/* Gives turns in the sorters' order until one returns true, and returns whether one did. Roles that are short of their
 * guarantee first have one for that. After a turn that made a grant, nothing of the order is read again. */
bool board_give_turns(Board *board, SimTime now, BoardTurn turn, void *data);
