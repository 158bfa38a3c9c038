/* A run's own events are trusted. Those of a file are checked first, so that no file can make the program crash. */
#include "events/state.h"

static inline bool admits_subscription(const ClusterState *state, const Event *event)
{
    if (event->type == EVENT_FRAMEWORK_DECLARED)
        return event->framework == state->frameworks.count && !event->role;
    if (event->framework >= state->frameworks.count)
        return event->framework == NO_ID;

    const FrameworkState *framework = state->frameworks.at[event->framework];
    if (G_UNLIKELY(framework->left) && !event_has_trait(event, OUTLIVES_FRAMEWORK))
        return false;
    return !event->role || framework_find_role(framework->info, event->role) != NO_ID;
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
    bool valid = event_has_trait(event, COMES_IN_ROWS);

    for (uint32_t i = 1; i < event->per_agent->count; i++)
        valid &= knows_agent(state, event->per_agent->at[i].agent) && event->per_agent->at[i].resources;
    return valid;
}

static bool admits_task(ClusterState *state, const Event *event)
{
    const JobState *job = state_job(state, event->job);
    bool was_waiting = event->type == EVENT_LAUNCH || event->type == EVENT_ABANDON || event->type == EVENT_TASK_HOME ||
                       event->type == EVENT_CONFLICT;

    return job && job->framework == event->framework && event->task < job->task_count &&
           job_task(job, event->task).is == (was_waiting ? TASK_IS_WAITING : TASK_IS_RUNNING);
}

static bool admits_conversion(const Event *event)
{
    return !conversion_objection(event->conversion, event->resources) && (event->framework == NO_ID) == !event->role;
}

/* A service is of one framework. */
static bool admits_service(const ClusterState *state, const Event *event, int64_t number)
{
    const ServiceState *service = state_service(state, number);

    return number > 0 && number <= UINT32_MAX && (!service || service->framework == event->framework);
}

static bool is_length(SimTime length)
{
    return length >= 0 && length <= TIME_LIMIT + 1;
}

static bool admits_rest(ClusterState *state, const Event *event)
{
    if (event_has(event, HAS_CONVERSION) && !admits_conversion(event))
        return false;
    if (event_has(event, HAS_TASK))
        return admits_task(state, event) && (event->type != EVENT_PREEMPT || is_length(event->length));
    switch (event->type) {
    case EVENT_CALL:
        return event->sent >= 0 && event->sent <= event->time;
    case EVENT_PASS:
        return event->length >= 0 && event->period > event->length && event->count > 0 &&
               event->count - 1 <= (uint64_t)(TIME_LIMIT / event->period);
    case EVENT_THINK:
        return is_length(event->length);
    case EVENT_AWAITS_DATA:
        return event->length >= 0 && state_job(state, event->job) &&
               state_job(state, event->job)->framework == event->framework;
    case EVENT_SLOWDOWN:
        return event->factor >= 1 && event->factor <= 1e18;
    case EVENT_SCALE:
    case EVENT_DEPLOY_STARTED:
    case EVENT_DEPLOY_ENDED:
        return admits_service(state, event, event->number) && event->count <= UINT32_MAX;
    case EVENT_DRAIN_STARTED:
    case EVENT_DRAIN_BATCH:
    case EVENT_DRAIN_WAITS:
    case EVENT_DRAIN_ENDED:
        return event->number > 0 && event->number <= UINT32_MAX && event->count <= MAX_AGENTS;
    case EVENT_WEIGHT:
        return event->weight >= 1e-9 && event->weight <= 1e9;
    case EVENT_JOB:
        return event->count > 0 && event->count <= MAX_TASKS_PER_JOB && event->resources != NO_RESOURCES &&
               !state_job(state, event->job) &&
               (!event->job_info->service || admits_service(state, event, event->job_info->service));
    default:
        return true;
    }
}

bool state_admits(ClusterState *state, const Event *event)
{
    return !event_has(event, event_lacks(event)) && admits_subscription(state, event) && admits_agent(state, event) &&
           admits_rest(state, event) && (!event->per_agent || admits_row(state, event));
}
