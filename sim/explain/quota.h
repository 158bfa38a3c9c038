/* How quota keeps plain resources from a task, on every agent alike. */
#pragma once

#include "explain/judge.h"

typedef struct {
    uint64_t allowed; /* so many such tasks could start before quota stops them */
    Obstacle beyond;  /* what stops the rest: CAUSE_LIMIT or CAUSE_HEADROOM, with its role */
    bool offers_fill_limit;
    Obstacle by_offers; /* if so, what stops those that are allowed: CAUSE_OWN_OFFERS or CAUSE_HELD */
} QuotaObstacles;

/* Who has most on offer in a role. That takes a look at every agent, so it is taken once an allocation interval.
 * A zeroed one is out of date. */
typedef struct {
    FrameworkId framework;
    SimTime until;
} MainHolder;

QuotaObstacles judge_quota(const Judge *judge, const Applicant *applicant, SimTime now, MainHolder *holder);

/* Whether quota is in the way before @cause is. */
static inline bool quota_comes_before(Cause cause)
{
    return cause > CAUSE_HEADROOM;
}

/* The same for offers that fill the limit. Whoever sits on an agent's room is still to blame for that room, and an
 * offer that fits is in no one's way. */
static inline bool offers_come_before(const QuotaObstacles *quota, Cause cause)
{
    return quota->offers_fill_limit && cause > CAUSE_HELD && cause != CAUSE_MESSAGES;
}
