/* Says what keeps a waiting task from one agent. It asks the questions of a pass, by the rules that the core follows,
 * but of the state that a recording implies. */
#pragma once

#include "events/filter_book.h"
#include "explain/obstacle.h"
#include "explain/role_group.h"
#include "record/recording.h"
#include "rules/quota_book.h"

/* What it keeps beside the recording's state. It is zeroed but for @recording at first. */
typedef struct {
    Recording *recording;
    FilterBook filters; /* at least those of the frameworks in question */
    SimTime busy_until; /* of the allocator */
    QuotaBook quota;
    bool has_seen_quota;
    SpecialRoles special_roles;
    VEC(bool) is_set_aside;             /* by agent: from a preemption there until its next offer */
    VEC(const Resources *) last_totals; /* by agent: what it had when it was removed, or NULL */
} Judge;

/* What has happened on an agent while a task waited. A zeroed one is empty. */
typedef struct {
    const char *passed_to;      /* who last got the agent when the task could have */
    const Resources *overtaken; /* what smaller tasks of others have taken since, and still run on; or NULL */
} AgentHistory;

/* A task that may launch in any of some roles. The applicant has the first. */
typedef struct {
    Applicant applicant;
    const RoleGroup *roles;
} Candidate;

/* Before @event is applied to the state. It does not see to the filters. */
void judge_see(Judge *judge, const Event *event);
void judge_mark(const Judge *judge);
void judge_clear(Judge *judge);

/* Leaves quota aside. */
Obstacle judge_agent(const Judge *judge, const Candidate *candidate, AgentId id, const AgentHistory *history);

/* The same, if only offers and filters have changed there since it gave @obstacle. */
Obstacle judge_offers_again(const Judge *judge, const Candidate *candidate, AgentId id, const AgentHistory *history,
                            Obstacle obstacle);

/* Whether @task is smaller than @demand, as a part of its agent. */
bool judge_is_smaller(const Judge *judge, AgentResources task, const Resources *demand);

/* Its dominant share, over the weight of its role. */
double judge_share(const Judge *judge, FrameworkId id);

/* What @cause amounts to at @time, given what the framework and the master are doing. Lowers @until to when that may
 * change without an event. */
Cause judge_in_context(const Judge *judge, const Applicant *applicant, Cause cause, SimTime time, SimTime *until);
