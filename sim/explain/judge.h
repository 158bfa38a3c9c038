/* Says what keeps a waiting task from one agent. It asks the questions of a pass, with the core's own predicates, but
 * of the state that a recording implies. */
#pragma once

#include "events/filter_book.h"
#include "explain/causes.h"
#include "record/recording.h"

typedef struct {
    Recording *recording;
    FilterBook filters; /* at least those of the frameworks in question */
    SimTime busy_until; /* of the allocator */

    Quantities used, plain_used;
    VEC(Quantities) used_by_tree; /* plain, by top-level role */

    /* Worked out again when a total has changed */
    bool totals_are_stale;
    Quantities plain_total;
    VEC(Quantities) reserved_by_tree;
} Judge;

/* A task of @job, to be launched in one of its framework's roles. */
typedef struct {
    const JobState *job;
    const FrameworkInfo *framework;
    const Subscription *subscription;
} Claim;

typedef struct {
    uint8_t cause;       /* one of the AGENT_CAUSES */
    bool needs_plain;    /* what is reserved there is not enough, so quota applies */
    FrameworkId culprit; /* for CAUSE_HELD and CAUSE_PASSED_ROUND */
} Verdict;

/* Before @event is applied to the state. It does not see to the filters. */
void judge_see(Judge *judge, const Event *event);
void judge_clear(Judge *judge);

/* Leaves quota aside. @passed_to is who last got the agent when this claim could have, or NO_ID. */
Verdict judge_agent(const Judge *judge, const Claim *claim, AgentId id, FrameworkId passed_to);

/* CAUSE_LIMIT or CAUSE_HEADROOM if quota keeps plain resources from the claim on every agent, or else CAUSES. */
Cause judge_quota(Judge *judge, const Claim *claim);

/* Whether quota, if it bars the claim, comes before a verdict. */
static inline bool quota_comes_first(Cause cause, bool needs_plain)
{
    return needs_plain && cause > CAUSE_HEADROOM && cause != CAUSE_MESSAGES;
}

/* What a cause on the nearest agent amounts to at @time. Sets @until to when that may change without an event. */
Cause judge_in_context(Judge *judge, const Claim *claim, Cause cause, SimTime time, SimTime *until);
