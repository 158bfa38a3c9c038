/* The state of a script being played, shared by the files of sim/script. */
#pragma once

#include "allocator/actor.h"
#include "trace/step.h"

#include <stdio.h>

typedef struct {
    Reader reader;
    Actor *actor;
    Allocator *allocator;
    uint64_t steps_played;

    GHashTable *agent_ids, *framework_ids; /* by name, of those that are there; each plus one */
    GHashTable *former_agent_ids;
    VEC(const AgentInfo *) agents;
    VEC(const FrameworkInfo *) frameworks;

    FILE *out;
    bool counts;
} Player;

/* calls.c */
bool player_call(Player *player, const Step *step);
void player_call_for_all_holdings(Player *player, const Step *step);

/* print.c */
void print_pass(Player *player, const PassResult *pass);
void print_rejection(Player *player, const Step *step);
void print_shares(Player *player);
