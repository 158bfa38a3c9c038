/* The allocator as Mesos runs it: one thing at a time, from a first-in first-out mailbox, each keeping it busy for its
 * simulated cost. A tick or a request for a pass, and an expiry, each take two trips through the mailbox. */
#pragma once

#include "allocator/allocator.h"

typedef struct Actor Actor;

/* Why actor_run() came back. */
typedef struct {
    const PassResult *pass; /* a pass with offers ended, or else: */
    Call operation;         /* an operator's conversion was handled */
    bool applied;
    uint64_t calls_handled; /* so far; compare with what actor_post() returned */
} ActorNews;

/* Starts at @now, with the first tick one interval later. Borrows its arguments; @log may be NULL. */
Actor *actor_new(const AllocatorConfig *config, ResourcePool *pool, Random random, EventLog *log, SimTime now);
void actor_free(Actor *actor);
void actor_mark(const Actor *actor);
Allocator *actor_get_allocator(const Actor *actor);
SimTime actor_now(const Actor *actor);

/* Does all that is due up to and including @horizon. Returns true, at the time of the news, as soon as there is some;
 * false once its clock stands at @horizon. */
bool actor_run(Actor *actor, SimTime horizon, ActorNews *news);

/* Puts @call in the mailbox, at the actor's time. Returns its number, from 1. */
uint64_t actor_post(Actor *actor, const Call *call);

/* The same for the decline @call, once for each of @per_agent, of which there are at most LONGEST_ROW. */
uint64_t actor_post_declines(Actor *actor, const Call *call, AgentResourcesList per_agent);

/* Sets the next tick to one interval from now. */
void actor_set_tick(Actor *actor);

/* For scripts: handles @call at once and for free. A pass that it asks for waits for actor_run(). */
bool actor_handle_now(Actor *actor, const Call *call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Actor, actor_free)
