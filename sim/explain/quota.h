/* How quota keeps plain resources from a task, on every agent alike. */
#pragma once

#include "explain/judge.h"

typedef struct {
    Cause cause;         /* CAUSES if it does not */
    Cause before;        /* it takes the place of the causes after this one */
    const char *culprit; /* the framework for CAUSE_HELD, and else a role */
} QuotaObstacle;

/* Who has most on offer in a role. That takes a look at every agent, so it is taken once an allocation interval.
 * A zeroed one is out of date. */
typedef struct {
    FrameworkId framework;
    SimTime until;
} MainHolder;

QuotaObstacle judge_quota(const Judge *judge, const Applicant *applicant, SimTime now, MainHolder *holder);

static inline bool quota_overrides(QuotaObstacle quota, Cause cause)
{
    return quota.cause != CAUSES && cause > quota.before && cause != CAUSE_MESSAGES;
}
