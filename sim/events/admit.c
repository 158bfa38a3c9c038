/* A run's own events are trusted. Those of a file are checked first, so that no file can make the program crash. */
#include "events/state.h"

enum { FRAMEWORK = 1, ROLE = 2, AGENT = 4, RESOURCES = 8, PLACE = 15 };

static const uint8_t event_needs[EVENT_TYPES] = {
    [EVENT_OFFER] = PLACE,
    [EVENT_DECLINE] = PLACE,
    [EVENT_LEFTOVER] = PLACE,
    [EVENT_RESCIND] = PLACE,
    [EVENT_INVERSE_OFFER] = FRAMEWORK | AGENT,
    [EVENT_SUPPRESS] = FRAMEWORK,
    [EVENT_REVIVE] = FRAMEWORK,
    [EVENT_THINK] = FRAMEWORK,
    [EVENT_CONVERT] = AGENT | RESOURCES,
    [EVENT_REJECTED] = AGENT | RESOURCES,
    [EVENT_FILTER_SET] = PLACE,
    [EVENT_FILTER_EXPIRED] = PLACE,
    [EVENT_FILTER_CLEARED] = PLACE,
    [EVENT_JOB] = FRAMEWORK | RESOURCES,
    [EVENT_LAUNCH] = PLACE,
    [EVENT_FINISH] = PLACE,
    [EVENT_LOST] = PLACE,
    [EVENT_KILL] = PLACE,
    [EVENT_ABANDON] = FRAMEWORK,
    [EVENT_AGENT_ADDED] = AGENT | RESOURCES,
    [EVENT_AGENT_UPDATED] = AGENT | RESOURCES,
    [EVENT_AGENT_REMOVED] = AGENT,
    [EVENT_AGENT_ACTIVATED] = AGENT,
    [EVENT_AGENT_DEACTIVATED] = AGENT,
    [EVENT_MAINTENANCE_STARTED] = AGENT,
    [EVENT_MAINTENANCE_STOPPED] = AGENT,
    [EVENT_FRAMEWORK_DECLARED] = FRAMEWORK,
    [EVENT_FRAMEWORK_CONNECTED] = FRAMEWORK,
    [EVENT_FRAMEWORK_DISCONNECTED] = FRAMEWORK,
    [EVENT_FRAMEWORK_LEFT] = FRAMEWORK,
    [EVENT_QUOTA] = ROLE,
    [EVENT_WEIGHT] = ROLE,
    [EVENT_OFFERS_SO_FAR] = FRAMEWORK | ROLE,
    [EVENT_TASK_HOME] = FRAMEWORK | AGENT,
    [EVENT_AGENT_SILENT] = AGENT,
    [EVENT_AGENT_HEARD] = AGENT,
    [EVENT_AGENT_UNREGISTERED] = AGENT,
    [EVENT_AGENT_REREGISTERED] = AGENT,
};

static const uint8_t call_needs[CALL_TYPES] = {
    [CALL_DECLINE] = PLACE,
    [CALL_LAUNCH] = PLACE,
    [CALL_FINISH] = PLACE,
    [CALL_CONVERT] = AGENT | RESOURCES,
    [CALL_SUPPRESS] = FRAMEWORK,
    [CALL_REVIVE] = FRAMEWORK,
    [CALL_ANSWER_INVERSE_OFFER] = FRAMEWORK | AGENT,
    [CALL_ADD_AGENT] = AGENT | RESOURCES,
    [CALL_ADD_USED] = PLACE,
    [CALL_UPDATE_AGENT] = AGENT,
    [CALL_REMOVE_AGENT] = AGENT,
    [CALL_ACTIVATE_AGENT] = AGENT,
    [CALL_DEACTIVATE_AGENT] = AGENT,
    [CALL_START_MAINTENANCE] = AGENT,
    [CALL_STOP_MAINTENANCE] = AGENT,
    [CALL_ADD_FRAMEWORK] = FRAMEWORK,
    [CALL_UPDATE_FRAMEWORK] = FRAMEWORK,
    [CALL_REMOVE_FRAMEWORK] = FRAMEWORK,
    [CALL_ACTIVATE_FRAMEWORK] = FRAMEWORK,
    [CALL_DEACTIVATE_FRAMEWORK] = FRAMEWORK,
    [CALL_SET_QUOTA] = ROLE,
    [CALL_SET_WEIGHT] = ROLE,
};

static inline bool admits_seat(const ClusterState *state, const Event *event)
{
    if (event->type == EVENT_FRAMEWORK_DECLARED)
        return event->framework == state->frameworks.count && !event->role;
    if (event->framework >= state->frameworks.count)
        return event->framework == NO_ID;

    const FrameworkState *framework = state->frameworks.at[event->framework];
    bool is_allocators = event->type >= EVENT_PASS && event->type <= EVENT_FILTER_CLEARED;
    if (G_UNLIKELY(framework->left) && !is_allocators && event->type != EVENT_ABANDON && event->type != EVENT_THINK &&
        event->type != EVENT_INVERSE_OFFER)
        return false;
    for (uint32_t i = 0; event->role && i < framework->info->subscription_count; i++)
        if (framework->info->subscriptions[i].role == event->role)
            return true;
    return !event->role;
}

static inline bool knows_agent(const ClusterState *state, AgentId agent)
{
    /* Only where there are gaps in the numbers is it worth a look at the agent itself. */
    return agent < state->agents.count && (state->known_agents == state->agents.count || state->agents.at[agent].info);
}

static inline bool admits_agent(const ClusterState *state, const Event *event)
{
    return event->type == EVENT_AGENT_ADDED ? event->agent < MAX_AGENTS
                                            : event->agent == NO_ID || knows_agent(state, event->agent);
}

static bool admits_row(const ClusterState *state, const Event *event)
{
    bool valid = event->type <= EVENT_DECLINE ||
                 (event->type >= EVENT_FILTER_SET && event->type <= EVENT_FILTER_CLEARED) ||
                 (event->type == EVENT_CALL && event->detail == CALL_DECLINE);

    for (uint32_t i = 1; i < event->per_agent->count; i++)
        valid &= knows_agent(state, event->per_agent->at[i].agent) && event->per_agent->at[i].resources;
    return valid;
}

static bool admits_task(ClusterState *state, const Event *event)
{
    const JobState *job = state_job(state, event->job);
    bool was_waiting = event->type == EVENT_LAUNCH || event->type == EVENT_ABANDON || event->type == EVENT_TASK_HOME;

    return job && job->framework == event->framework && event->task < job->task_count &&
           job_task(job, event->task).is == (was_waiting ? TASK_IS_WAITING : TASK_IS_RUNNING);
}

static bool admits_conversion(const Event *event, uint32_t type)
{
    return type <= CONVERT_DESTROY_VOLUME && !conversion_objection(type, event->resources) &&
           (event->framework == NO_ID) == !event->role;
}

static bool admits_rest(ClusterState *state, const Event *event)
{
    switch (event->type) {
    case EVENT_CALL:
        return event->sent >= 0 && event->sent <= event->time &&
               (event->detail != CALL_CONVERT || admits_conversion(event, event->job));
    case EVENT_CONVERT:
    case EVENT_REJECTED:
        return admits_conversion(event, event->detail);
    case EVENT_PASS:
        return event->length >= 0 && event->period > event->length && event->count > 0 &&
               event->count - 1 <= (uint64_t)(TIME_LIMIT / event->period);
    case EVENT_THINK:
        return event->length >= 0 && event->length <= TIME_LIMIT + 1;
    case EVENT_WEIGHT:
        return event->weight >= 1e-9 && event->weight <= 1e9;
    case EVENT_JOB:
        return event->count > 0 && event->count <= MAX_TASKS_PER_JOB && event->resources != NO_RESOURCES &&
               !state_job(state, event->job);
    case EVENT_LAUNCH:
    case EVENT_FINISH:
    case EVENT_LOST:
    case EVENT_KILL:
    case EVENT_ABANDON:
    case EVENT_TASK_HOME:
        return admits_task(state, event);
    default:
        return true;
    }
}

bool state_admits(ClusterState *state, const Event *event)
{
    unsigned has = (event->framework != NO_ID ? FRAMEWORK : 0) | (event->role ? ROLE : 0) |
                   (event->agent != NO_ID ? AGENT : 0) | (event->resources ? RESOURCES : 0);
    unsigned needs = event->type == EVENT_CALL ? call_needs[event->detail] : event_needs[event->type];

    return !(needs & ~has) && admits_seat(state, event) && admits_agent(state, event) && admits_rest(state, event) &&
           (!event->per_agent || admits_row(state, event));
}
