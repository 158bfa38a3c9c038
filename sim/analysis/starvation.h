/* Who is starved at one moment: who has a task that has waited `starved_after`, while room that it could use stays
 * idle, or while its framework stays below its fair share by at least that task. */
#pragma once

#include "analysis/demands.h"

/* What an agent and a framework had just before a task ended there, or before the agent changed. */
typedef struct {
    SimTime until; /* for so long, what came free then is churn */
    AgentId agent;
    const Resources *used; /* NULL if nothing was idle before */
    const Account *framework;
    double share;
} Release;

typedef struct {
    Account *account;
    FrameworkAccount *framework; /* NULL for a role */
    bool is_beside_idle_room;
    NameId resource; /* the task's dominant one */
    double idle;     /* the part of that which no task uses */
    double share, fair_share;
    const FrameworkAccount *rival; /* the furthest above its own fair share, or NULL */
} Victim;

/* A zeroed one is ready. */
typedef struct {
    FIFO(Release) releases;
    VEC(Victim) victims; /* the answer, */
    SimTime holds_until; /* which can change then without any event */
    uint64_t work;       /* what finding it took, in steps of a few nanoseconds */

    VEC(uint32_t) last_releases, earlier_releases; /* by agent and by release, from 1; all 0 between searches */
} StarvationSearch;

/* Before @event is applied to the state. */
void starvation_see(StarvationSearch *search, Measures *measures, const Event *event);

/* The division of the present must be up to date. */
void starvation_find(StarvationSearch *search, const Measures *measures, SimTime time);

void starvation_mark(const StarvationSearch *search);
void starvation_clear(StarvationSearch *search);
