/* Remedies that shorten the time for which an agent, the master or the framework is away. They never wish an outage
 * away: they say how soon it must be over. */
#include "advise/proposers.h"
#include "advise/settings.h"

#include "explain/wording.h"
#include "report/victims.h"
#include "trace/selector.h"

static bool event_is(const EventSpec *event, StepType type)
{
    return event->step.form->type == type;
}

/* Nobody mends a machine in seconds, so those are asked only where the wait is itself short. */
static SimTime quickest_repair(const Case *known)
{
    return CLAMP(time_round(mean_wait_of(known->account) * 1e9 / 20), TIME_SECOND, TIME_MINUTE);
}

/* For an event with a `for`. True if that is longer than @time. */
static bool shorten(Change *change, const EventSpec *event, SimTime time)
{
    if (event->step.length > time)
        change_set(change, duration_for_trace(time).text, "events.%u.%s.for", event->position, event->step.form->key);
    return event->step.length > time;
}

/* What the operator does to end @event sooner, with the agents to follow. NULL if it takes none away. */
static const char *way_back(const Case *known, const EventSpec *event)
{
    if (event_is_call(event, CALL_START_MAINTENANCE))
        return known->cause == CAUSE_MAINTENANCE ? "end the maintenance of" : NULL;
    if (event_is(event, STEP_DRAIN_AGENT) || event_is_call(event, CALL_DEACTIVATE_AGENT))
        return "call REACTIVATE_AGENT for";
    if (event_is(event, STEP_FAIL_AGENT) || event_is(event, STEP_SILENCE_AGENT))
        return "keep the work directory and the disks, and restart";
    return event_is(event, STEP_ROLLING_DRAIN) ? "take no longer than that over a batch of" : NULL;
}

static void bring_back_after(const Case *known, Change *change, const EventSpec *event, SimTime time)
{
    g_autofree char *agents = event_dup_subject(event);

    if (way_back(known, event) && shorten(change, event, time)) {
        change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "%s %s", way_back(known, event), agents);
    } else if (event_is(event, STEP_RANDOM_FAILURES) && distribution_mean(&event->step.mttr) > (double)time) {
        change_set(change, duration_for_trace(time).text, "events.%u.random_failures.mttr", event->position);
        change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "repair a failure of %s in that time, on average", agents);
    }
}

void propose_bringing_agents_back(const Case *known)
{
    g_autoptr(GPtrArray) pools = case_dup_pools(known, known->cause);
    g_autoptr(GString) names = g_string_new(NULL);
    Proposal *proposal = case_add_proposal(known);

    append_agents(names, known->inquiry, known->cause);
    DURATIONS_EACH (time, known->measures->now, quickest_repair(known)) {
        Change *change = proposal_add_step(proposal, "have %s %s within %s", names->str,
                                           known->cause == CAUSE_MAINTENANCE ? "out of maintenance" : "up and active",
                                           time_rounded(time).text);

        SPECS_EACH (EventSpec, event, known->trace->events)
            if (case_blames_member(known, event))
                bring_back_after(known, change, event, time);
        for (guint i = 0; i < pools->len; i++) {
            const AgentSpec *pool = pools->pdata[i];

            if (pool->start > time) {
                change_set(change, duration_for_trace(time).text, "agents.%s.start", pool->entry.entry_name);
                change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "start %s sooner", pool->entry.entry_name);
            }
        }
    }
}

void propose_reconnecting(const Case *known)
{
    const FrameworkSpec *victim = known->victim;
    Proposal *proposal = case_add_proposal(known);

    DURATIONS_EACH (time, known->measures->now, quickest_repair(known)) {
        Change *change = proposal_add_step(proposal, "have %s connected to a master within %s",
                                           victim->entry.entry_name, time_rounded(time).text);

        SPECS_EACH (EventSpec, event, known->trace->events) {
            if (event_is(event, STEP_DISCONNECT_FRAMEWORK) && case_is_member(known, event) &&
                shorten(change, event, time))
                change_needs_user(change, victim, "restart its scheduler at once, or run a standby");
            else if (event_is(event, STEP_FAIL_MASTER) && shorten(change, event, time))
                change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "run standby masters, with --zk and --quorum");
        }
    }
    if (victim->start > 0 && !victim->arrivals.repeats && victim->listed.count > 0 &&
        victim->listed.at[0]->at < victim->start) {
        SimTime first_job = victim->listed.at[0]->at;
        Change *change = proposal_add_step(case_add_proposal(known), "start %s by %s, when its first job comes",
                                           victim->entry.entry_name, time_rounded(first_job).text);

        change_set(change, duration_for_trace(first_job).text, "frameworks.%s.start", victim->entry.entry_name);
        change_needs_user(change, victim, "start its scheduler sooner");
    }
}

static void propose_shorter_pause(const Case *known)
{
    Proposal *proposal = case_add_proposal(known);

    DURATIONS_EACH (time, known->trace->master.allocator_recovery_timeout / 2, TIME_SECOND)
        change_master_duration(
            proposal_add_step(proposal, "pause for at most %s after a failover", time_rounded(time).text), "master",
            "allocator_recovery_timeout", time);
}

void propose_faster_recovery(const Case *known)
{
    if (known->cause == CAUSE_PAUSED)
        propose_shorter_pause(known);

    Proposal *proposal = case_add_proposal(known);
    DURATIONS_EACH (time, TIME_MINUTE, 10 * TIME_MILLISECOND) {
        Change *change =
            proposal_add_step(proposal, "have agents register with a new master %s apart", time_rounded(time).text);

        SPECS_EACH (EventSpec, event, known->trace->events)
            if (event_is(event, STEP_FAIL_MASTER) && distribution_mean(&event->step.agents_every) > (double)time) {
                change_set(change, duration_for_trace(time).text, "events.%u.fail_master.agents_every",
                           event->position);
                change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "on the agents, --registration_backoff_factor=%s",
                             duration_for_flag(time * known->trace->agents.count).text);
            }
    }
}
