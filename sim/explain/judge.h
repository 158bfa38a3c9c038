/* Says what keeps a waiting task from one agent. It asks the questions of a pass, by the rules that the core follows,
 * but of the state that a recording implies. */
#pragma once

#include "events/filter_book.h"
#include "explain/causes.h"
#include "record/recording.h"
#include "rules/placement.h"
#include "rules/quota_book.h"

typedef struct {
    Recording *recording;
    FilterBook filters; /* at least those of the frameworks in question */
    SimTime busy_until; /* of the allocator */

    QuotaBook quota;
    Quantities used;
} Judge;

typedef struct {
    uint8_t cause;       /* one of the AGENT_CAUSES */
    bool needs_plain;    /* what is reserved there is not enough, so quota applies */
    FrameworkId culprit; /* for CAUSE_HELD and CAUSE_PASSED_ROUND */
} Verdict;

/* Before @event is applied to the state. It does not see to the filters. */
void judge_see(Judge *judge, const Event *event);
void judge_clear(Judge *judge);

/* Leaves quota aside. @passed_to is who last got the agent when this applicant could have, or NO_ID. */
Verdict judge_agent(const Judge *judge, const Applicant *applicant, AgentId id, FrameworkId passed_to);

/* How quota keeps plain resources from a task, on every agent alike. */
typedef struct {
    Cause cause;  /* CAUSE_LIMIT, CAUSE_HEADROOM, or CAUSES if it does not */
    Cause before; /* it takes the place of the causes after this one */
} QuotaVerdict;

QuotaVerdict judge_quota(const Judge *judge, const Applicant *applicant);

static inline Cause cause_under_quota(Cause cause, bool needs_plain, QuotaVerdict quota)
{
    return quota.cause != CAUSES && needs_plain && cause > quota.before && cause != CAUSE_MESSAGES ? quota.cause
                                                                                                   : cause;
}

/* What a cause on the nearest agent amounts to at @time. Sets @until to when that may change without an event. */
Cause judge_in_context(const Judge *judge, const Applicant *applicant, Cause cause, SimTime time, SimTime *until);
