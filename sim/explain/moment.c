#include "explain/moment.h"

void shut_out_blame_agent(ShutOut *shut_out, Blame *blame, AgentId id)
{
    Charge *late = &blame->charges[CAUSE_NO_AGENT];

    for (Cause cause = 0; cause_closes_agent(cause); cause++) {
        Charge *charge = &blame->charges[cause];

        if (shut_out->time[cause] == 0)
            continue;
        late->task = late->task.framework ? late->task : charge->task;
        charge->time -= shut_out->time[cause];
        charge->task_seconds -= shut_out->task_seconds[cause];
        late->time += shut_out->time[cause];
        late->task_seconds += shut_out->task_seconds[cause];
        blame_add_agent(blame, CAUSE_NO_AGENT, id, time_seconds(shut_out->time[cause]));
    }
    *shut_out = (ShutOut){0};
}

/* Whatever is @blamed, the agents that are full and those that are closed are what a remedy would look to. */
static void note_lack_of_room(const Moment *moment, Cause blamed, SimTime time)
{
    const Census *census = &moment->view->census;
    double task_seconds = time_seconds(time) * (double)moment->waiting;
    ResourcePool *pool = moment->judge->recording->pool;
    const Resources *demand = moment->applicant.demand;
    Blame *blame = moment->blame;

    for (Cause cause = 0; cause <= CAUSE_CROWDED_OUT; cause++) {
        bool is_beside = cause != blamed && cause != CAUSE_TOO_LARGE && census->agents[cause][true] > 0;

        blame->charges[cause].beside += is_beside ? task_seconds : 0;
        if (cause == blamed || cause == CAUSE_FULL || is_beside)
            view_blame_agents(moment->view, cause, time_seconds(time));
    }
    if (census->open_agents > 0)
        return;
    moment->shut_out->time[blamed] += time;
    moment->shut_out->task_seconds[blamed] += task_seconds;
    if (blamed == CAUSE_TOO_LARGE) {
        const Resources *so_far = blame->too_large ? blame->too_large : NO_RESOURCES;

        blame->too_large = resources_add(pool, so_far, resources_subtract(pool, demand, so_far));
    }
}

/* @cause is what the portion amounts to in its context. */
static void charge_portion(const Moment *moment, const Portion *portion, Cause cause, SimTime time)
{
    Charge *charge = &moment->blame->charges[cause];

    if (!charge->task.framework)
        charge->task =
            (WaitingTask){moment->applicant.framework, moment->applicant.subscription->role, moment->applicant.demand};
    charge->time += time;
    charge->task_seconds += time_seconds(time) * (double)moment->waiting;
    if (cause != portion->cause)
        return;
    if (portion->is_by_quota && moment->quota.culprit)
        blame_add_culprit(moment->blame, cause, moment->quota.culprit, time_seconds(time));
    else if (!portion->is_by_quota && cause_leaves_room(cause))
        view_blame_agents(moment->view, cause, time_seconds(time));
    else if (!portion->is_by_quota)
        note_lack_of_room(moment, cause, time);
}

SimTime moment_charge(const Moment *moment, SimTime start, SimTime end)
{
    const Portions *portions = &moment->portions;
    Cause causes[G_N_ELEMENTS(portions->at)];

    for (uint32_t i = 0; i < portions->count; i++) {
        causes[i] = judge_in_context(moment->judge, &moment->applicant, portions->at[i].cause, start, &end);
        /* While a pause keeps it from the agents that have registered, more of them would not help. */
        if (causes[i] == CAUSE_UNREGISTERED && causes[0] == CAUSE_PAUSED)
            causes[i] = CAUSE_PAUSED;
    }

    SimTime left = end - start;
    for (uint32_t i = 0; i < portions->count; i++) {
        SimTime part = time_round((double)(end - start) * portions->at[i].part);
        SimTime time = i + 1 < portions->count ? MIN(part, left) : left;

        charge_portion(moment, &portions->at[i], causes[i], time);
        left -= time;
    }
    moment->blame->waited += end - start;
    moment->blame->task_seconds += time_seconds(end - start) * (double)moment->waiting;
    return end;
}
