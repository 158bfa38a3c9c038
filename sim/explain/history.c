#include "explain/history.h"

static void forget_on(Watch *watch, AgentId id, bool also_offers)
{
    VIEWS_EACH (view, watch) {
        AgentHistory *history = &view_get_agent(view, id)->history;

        if (history->overtaken || (also_offers && history->passed_to))
            mark_stale(watch, id, STALE_ALL);
        *history = (AgentHistory){.passed_to = also_offers ? NULL : history->passed_to};
    }
}

void history_forget(Watch *watch, bool also_offers)
{
    uint32_t agents = state_of(watch)->agents.count;
    bool knows_which = watch->with_history.count <= agents;

    for (uint32_t i = 0; i < (knows_which ? watch->with_history.count : agents); i++)
        forget_on(watch, knows_which ? watch->with_history.at[i] : i, also_offers);
    if (also_offers)
        watch->with_history.count = 0;
    watch->overtaker = NO_ID;
    watch->shape_since = watch->judge->recording->now;
    watch->shut_out = (ShutOut){0};
}

static void note_history(Watch *watch, AgentId id)
{
    if (watch->with_history.count <= state_of(watch)->agents.count)
        *vec_add(watch->with_history) = id;
}

/* Where the task could have had the agent but another gets it, the time until the next pass is that other's doing. One
 * that gets only reservations which are not open to the task has nothing to do with it. */
void history_note_offer(Watch *watch, const Event *offer)
{
    VIEWS_EACH (view, watch) {
        AgentView *seen = &view->agents.at[offer->agent];
        bool could_have = seen->obstacle.cause == CAUSE_NEXT_PASS || seen->obstacle.cause == CAUSE_PASSED_ROUND;
        const SubscriptionState *own = &watch->framework->subscriptions[watch->groups.at[view - watch->views].first];

        if (resources_for_role(state_of(watch)->pool, offer->resources, own->role) == NO_RESOURCES)
            continue;
        seen->history.passed_to = could_have && !own->suppressed
                                      ? recording_framework(watch->judge->recording, offer->framework)->report_name
                                      : NULL;
    }
    note_history(watch, offer->agent);
}

/* A task of @framework, which started at @started, takes or frees its resources. */
static void count_overtaker(Watch *watch, FrameworkId framework, AgentResources task, SimTime started, bool takes)
{
    if (started <= watch->shape_since || !judge_is_smaller(watch->judge, task, watch->shape.demand))
        return;
    if (takes && (watch->overtaker == NO_ID ||
                  judge_share(watch->judge, framework) > judge_share(watch->judge, watch->overtaker)))
        watch->overtaker = framework;
    VIEWS_EACH (view, watch) {
        AgentHistory *history = &view_get_agent(view, task.agent)->history;
        const Resources *before = history->overtaken ? history->overtaken : NO_RESOURCES;
        const Resources *after =
            (takes ? resources_add : resources_subtract)(state_of(watch)->pool, before, task.resources);

        history->overtaken = after == NO_RESOURCES ? NULL : after;
    }
    note_history(watch, task.agent);
}

void history_note_task(Watch *watch, const Event *event)
{
    bool starts = event->type == EVENT_LAUNCH;
    SimTime started = starts ? event->time : job_task(state_job(state_of(watch), event->job), event->task).started;

    count_overtaker(watch, event->framework, (AgentResources){event->resources, event->agent}, started, starts);
}

void history_note_stop(Watch *watch, const Resources *demand, SimTime time)
{
    if (demand != watch->last_demand)
        watch->last_other_stop = watch->last_stop;
    watch->last_demand = demand;
    watch->last_stop = time;
}

void history_recall(Watch *watch)
{
    enum { TASKS_A_JUDGEMENT = 4 };
    SimTime since =
        MAX(watch->waits_since, watch->last_demand == watch->shape.demand ? watch->last_other_stop : watch->last_stop);

    if (since >= watch->shape_since)
        return;

    g_autoptr(GPtrArray) jobs = state_dup_jobs(state_of(watch));
    watch->shape_since = since;
    for (guint i = 0; i < jobs->len; i++) {
        const JobState *job = jobs->pdata[i];

        watch->blame->judgements += 1 + (job->tasks ? job->task_count / TASKS_A_JUDGEMENT : 0);
        for (const TaskState *task = job->tasks;
             task && job->framework != watch->id && task < job->tasks + job->task_count; task++)
            if (task->is == TASK_IS_RUNNING)
                count_overtaker(watch, job->framework, (AgentResources){task->resources, task->agent}, task->started,
                                true);
    }
}

/* With nearly as much as they have, a framework merely shares a full cluster. */
const char *history_find_crowder(const Watch *watch)
{
    return watch->overtaker != NO_ID &&
                   2 * judge_share(watch->judge, watch->id) < judge_share(watch->judge, watch->overtaker)
               ? recording_framework(watch->judge->recording, watch->overtaker)->report_name
               : NULL;
}
