/* A trace's events, and among them operators' conversions (MESOS-3977). */
#include "cluster/master/master.h"

static const Resources *free_on_agent(Cluster *cluster, AgentId id)
{
    const Resources *free = cluster->agents.at[id].total;

    LIST_EACH (Task, task, cluster->agents.at[id].tasks)
        free = resources_subtract(cluster->pool, free, task->resources);
    LIVE_OFFERS_EACH (offer, cluster)
        if (offer->agent == id)
            free = resources_subtract(cluster->pool, free, offer->resources);
    return free;
}

static void log_operation(Cluster *cluster, EventType type, const Call *operation)
{
    event_log_agent(cluster->log, type, operation->agent, operation->resources)->conversion =
        (uint8_t)operation->conversion;
}

/* The master cannot see a pass that is under way or queued, and that may take what the operation needs. */
static void start_operation(Cluster *cluster, Call operation)
{
    const MasterSpec *master = &cluster->trace->master;
    const Resources *need = conversion_of(cluster->pool, operation.conversion, operation.resources).consumed;

    if (!cluster->actor || !agent_is_registered(&cluster->agents.at[operation.agent])) {
        log_operation(cluster, EVENT_REJECTED, &operation);
        return;
    }
    if (master->operator_rescind == RESCIND_WHEN_NEEDED)
        need = resources_subtract(cluster->pool, need, free_on_agent(cluster, operation.agent));
    LIVE_OFFERS_EACH (offer, cluster) {
        const Resources *rest =
            offer->agent == operation.agent ? resources_subtract(cluster->pool, need, offer->resources) : need;

        if (rest != need)
            master_rescind(cluster, offer, REASON_OPERATOR, master->rescind_filter);
        need = rest;
    }
    master_post(cluster, operation);
}

void master_finish_operation(Cluster *cluster, const Call *operation, bool applied, uint64_t call_number)
{
    Agent *agent = &cluster->agents.at[operation->agent];

    /* A later call may already have replaced the total that the allocator converted. */
    applied &= MAX(agent->removed_by_call, agent->updated_by_call) < call_number;
    if (applied)
        agent->total = conversion_apply(
            cluster->pool, conversion_of(cluster->pool, operation->conversion, operation->resources), agent->total);
    log_operation(cluster, applied ? EVENT_CONVERT : EVENT_REJECTED, operation);
}

static void play_call(Cluster *cluster, const Step *step, AgentId agent)
{
    Call call = step_call(step);

    call.agent = agent;
    switch (call.type) {
    case CALL_UPDATE_AGENT:
        master_update_agent(cluster, agent, step);
        break;
    case CALL_REMOVE_AGENT:
        master_lose_agent(cluster, agent, TIME_FOREVER, REASON_AGENT_REMOVED);
        break;
    case CALL_ACTIVATE_AGENT:
    case CALL_DEACTIVATE_AGENT:
        master_set_agent_active(cluster, agent, call.type == CALL_ACTIVATE_AGENT, REASON_AGENT_DEACTIVATED);
        break;
    case CALL_START_MAINTENANCE:
    case CALL_STOP_MAINTENANCE:
        master_set_maintenance(cluster, agent, call.type == CALL_START_MAINTENANCE);
        break;
    case CALL_SET_QUOTA:
        master_set_quota(cluster, step->role, step->quota);
        break;
    case CALL_SET_WEIGHT:
        master_set_weight(cluster, step->role, step->weight);
        break;
    default:
        g_assert(call.type == CALL_CONVERT);
        start_operation(cluster, call);
    }
}

static bool changes_schedule(const EventSpec *event)
{
    const StepForm *form = event->step.form;

    return form->type == STEP_CALL && (form->call == CALL_START_MAINTENANCE || form->call == CALL_STOP_MAINTENANCE);
}

/* Such events of one instant that follow one another make one new schedule. */
static bool completes_schedule(const Trace *trace, const EventSpec *event)
{
    bool is_last = event + 1 == trace->events.at + trace->events.count || event[1].at != event->at;

    return changes_schedule(event) && (is_last || !changes_schedule(event + 1));
}

void master_play_event(Cluster *cluster, const EventSpec *event)
{
    const Step *step = &event->step;

    switch (step->form->type) {
    case STEP_FAIL_AGENT:
        master_lose_agent(cluster, event->member, step->length, REASON_AGENT_FAILED);
        break;
    case STEP_SILENCE_AGENT:
        master_silence_agent(cluster, event->member, step->length);
        break;
    case STEP_DRAIN_AGENT:
        master_drain_agent(cluster, event->member);
        break;
    case STEP_DISCONNECT_FRAMEWORK:
        VEC_EACH (framework, cluster->frameworks)
            if ((*framework)->spec == &cluster->trace->frameworks.at[event->member])
                master_disconnect_framework(cluster, *framework, step->length);
        break;
    case STEP_FAIL_MASTER:
        master_fail(cluster, step);
        break;
    default:
        play_call(cluster, step, event->member);
        if (completes_schedule(cluster->trace, event))
            master_post_schedule(cluster);
    }
}
