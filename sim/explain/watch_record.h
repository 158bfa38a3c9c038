/* The inside of a watch, for watch.c and history.c. */
#pragma once

#include "explain/stretch.h"

typedef struct Watch Watch;

/* How much of what is known of an agent is out of date. */
typedef enum { STALE_NOTHING, STALE_OFFERS, STALE_ALL } Staleness;

/* @stale has the agents whose @staleness is not STALE_NOTHING. With @all_stale, all are STALE_ALL. @with_history has
 * at least the agents that have any, unless it is longer than there are agents. */
struct Watch {
    const Judge *judge;
    Blame *blame;
    FrameworkId id;
    const char *role;                /* or NULL */
    const FrameworkState *framework; /* NULL until it has had a job */
    uint64_t waiting, most_waiting;  /* tasks in question */
    bool has_lost_tasks, job_is_stale, all_stale;
    RoleGroups groups;      /* for @shape */
    uint32_t special_roles; /* how many there were when those were made */
    View *views;            /* one for each group */
    const JobState *job;    /* the oldest */
    JobState shape;         /* that the obstacles are for */
    bool is_at_rest;        /* no task has waited since the last look */
    uint32_t events_at_rest;
    SimTime shape_since;   /* tasks that have started after this have overtaken it */
    FrameworkId overtaker; /* the one with the largest share of those whose smaller tasks have; or NO_ID */
    /* Whether or not it is followed: since when tasks have waited, what the last to stop asked for and when, and when
     * one that asked for something else last stopped */
    SimTime waits_since, last_stop, last_other_stop;
    const Resources *last_demand;
    VEC(AgentId) stale, with_history;
    VEC(uint8_t) staleness;
    VEC(bool) is_new; /* by agent: it has joined for the first time since all were last judged */
    ShutOut shut_out;
    Stretch *stretch; /* from the last look; NULL unless it has views */
    bool look_holds;  /* no agent has been judged since, and nothing else can have changed what it found */
};

#define VIEWS_EACH(view, watch)                                                                                        \
    for (View *view = (watch)->views; view && view < (watch)->views + (watch)->groups.count; view++)

static inline ClusterState *state_of(const Watch *watch)
{
    return &watch->judge->recording->state;
}

static inline void mark_stale(Watch *watch, AgentId id, Staleness staleness)
{
    vec_cover(watch->staleness, id);
    if (watch->staleness.at[id] == STALE_NOTHING)
        *vec_add(watch->stale) = id;
    watch->staleness.at[id] = MAX(watch->staleness.at[id], (uint8_t)staleness);
}
