/* Follows the oldest waiting task of one framework. It keeps the obstacle on every agent while the framework waits, and
 * judges an agent again only where an event has touched it. */
#pragma once

#include "explain/blame.h"
#include "explain/judge.h"

typedef struct Watch Watch;

/* With a @role, it looks only at that one and its sub-roles, of which the framework must have one. Borrows @judge and
 * @blame. */
Watch *watch_new(const Judge *judge, Blame *blame, FrameworkId id, const char *role);
void watch_free(Watch *watch);
void watch_mark(const Watch *watch);

/* Sees every event of its framework, whether or not it is followed. */
void watch_see_own(Watch *watch, const Event *event);
uint64_t watch_get_waiting(const Watch *watch); /* tasks */

/* While it is followed: sees an event on an agent, or one that can have changed them all. */
void watch_see_agent(Watch *watch, const Event *event);
void watch_see_all_agents(Watch *watch);

/* Whether it has judged the agents since it was last stopped. */
bool watch_has_looked(const Watch *watch);

/* Lays the time from @start to @end, times @weight, to its causes. False if no task has waited for so long that it is
 * no longer worth following. */
bool watch_charge(Watch *watch, SimTime start, SimTime end, double weight);

/* Settles what it has yet to lay to agents and culprits. It need not be followed after that, and may be again. */
void watch_stop(Watch *watch);

/* The oldest waiting job, or NULL; and then the obstacle to it on one agent, in its nearest role. */
const JobState *watch_get_job(Watch *watch);
Obstacle watch_get_obstacle(Watch *watch, AgentId agent, SimTime at);
