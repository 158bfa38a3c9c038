/* Agents that join, change, fail and leave. A change to an agent that is away shows when it returns. */
#include "cluster/master/master.h"

static void post_and_log(Cluster *cluster, AgentId id, CallType call, EventType event)
{
    master_post_disruption(cluster, call_for_agent(call, id));
    event_log_agent(cluster->log, event, id, NULL);
}

static Call call_with_total(const Cluster *cluster, CallType type, AgentId id)
{
    Call call = call_at_place(type, NO_ID, NULL, id, cluster->agents.at[id].total);

    call.agent_info = cluster->agents.at[id].info;
    return call;
}

/* Tells the allocator all about an agent that it does not have. */
void master_register_agent(Cluster *cluster, AgentId id)
{
    Agent *agent = &cluster->agents.at[id];

    master_count_agent(cluster);
    master_start_pings(cluster, agent);
    master_post(cluster, call_with_total(cluster, CALL_ADD_AGENT, id));
    LIST_EACH (Task, task, agent->tasks)
        master_post(cluster, call_at_place(CALL_ADD_USED, task->job->framework->id, task->role, id, task->resources));
    if (!agent->active)
        master_post_disruption(cluster, call_for_agent(CALL_DEACTIVATE_AGENT, id));
    if (agent->under_maintenance)
        master_post(cluster, call_for_agent(CALL_START_MAINTENANCE, id));
}

static void join(Cluster *cluster, AgentId id)
{
    Agent *agent = &cluster->agents.at[id];

    agent->present = true;
    event_log_agent(cluster->log, EVENT_AGENT_ADDED, id, agent->total)->agent_info = agent->info;
    if (!agent->active)
        event_log_agent(cluster->log, EVENT_AGENT_DEACTIVATED, id, NULL);
    if (agent->under_maintenance)
        event_log_agent(cluster->log, EVENT_MAINTENANCE_STARTED, id, NULL);
    master_register_agent(cluster, id);
}

static const AgentInfo *keep_info(Cluster *cluster, AgentInfo info)
{
    return memcpy(arena_array(cluster->pool->arena, AgentInfo, 1), &info, sizeof info);
}

void master_start_agents(Cluster *cluster, const AgentSpec *first)
{
    const Trace *trace = cluster->trace;

    for (AgentId id = (AgentId)(first - trace->agents.at);
         id < trace->agents.count && trace->agents.at[id].start == first->start; id++) {
        const AgentSpec *spec = &trace->agents.at[id];

        cluster->agents.at[id] =
            (Agent){.info = keep_info(cluster, (AgentInfo){spec->entry.name, spec->region, spec->attributes}),
                    .total = spec->resources,
                    .active = true};
        join(cluster, id);
    }
}

/* A trace cannot name what stateful tasks have reserved, so that is carried into a new total where it still fits. */
static const Resources *with_claims(ResourcePool *pool, const Resources *total, const Resources *old_total)
{
    ITEMS_EACH (item, old_total) {
        if (!(item->traits & TRAIT_CLAIMED))
            continue;
        const Resources *claimed = resources_of_item(pool, item->kind, item);
        const Resources *reserved = conversion_of(pool, CONVERT_CREATE_VOLUME, claimed).consumed;
        Conversion conversion = {conversion_of(pool, CONVERT_RESERVE, reserved).consumed, claimed};

        if (resources_contain(total, conversion.consumed))
            total = conversion_apply(pool, conversion, total);
    }
    return total;
}

void master_update_agent(Cluster *cluster, AgentId id, const Step *step)
{
    Agent *agent = &cluster->agents.at[id];
    const Resources *old_total = agent->total;

    if (step->resources)
        agent->total = with_claims(cluster->pool, step->resources, old_total);
    if (yaml_get(step->source, "attributes"))
        agent->info = keep_info(cluster, (AgentInfo){agent->info->name, agent->info->region, step->attributes});
    if (!agent->present)
        return;
    if (!resources_contain(agent->total, old_total))
        master_rescind_all(cluster, NULL, id, REASON_AGENT_CHANGED);
    event_log_agent(cluster->log, EVENT_AGENT_UPDATED, id, agent->total)->agent_info = agent->info;

    Call call = call_with_total(cluster, CALL_UPDATE_AGENT, id);
    if (!step->resources)
        call.resources = NULL;
    master_post(cluster, call);
    if (step->resources)
        agent->updated_by_call = cluster->last_call;
}

void master_set_agent_active(Cluster *cluster, AgentId id, bool active, Reason reason)
{
    Agent *agent = &cluster->agents.at[id];
    bool changes = agent->present && agent->active != active;

    agent->active = active;
    agent->drains_when_heard &= !active;
    if (changes && active) {
        post_and_log(cluster, id, CALL_ACTIVATE_AGENT, EVENT_AGENT_ACTIVATED);
    } else if (changes) {
        post_and_log(cluster, id, CALL_DEACTIVATE_AGENT, EVENT_AGENT_DEACTIVATED);
        master_rescind_all(cluster, NULL, id, reason);
        master_rescind_inverse_offers(cluster, NULL, id, true);
    }
}

static void lose_tasks(Cluster *cluster, AgentId id, Reason reason)
{
    LIST_EACH (Task, task, cluster->agents.at[id].tasks)
        master_end_task(cluster, task, EVENT_LOST, reason);
}

void master_drain_agent(Cluster *cluster, AgentId id)
{
    Agent *agent = &cluster->agents.at[id];

    master_set_agent_active(cluster, id, false, REASON_AGENT_DRAINED);
    agent->drains_when_heard = agent->silent; /* it is the agent that kills the tasks */
    if (!agent->silent)
        lose_tasks(cluster, id, REASON_AGENT_DRAINED);
}

/* It comes back after @length, or after its silence if that is longer, with its reservations and volumes. */
void master_lose_agent(Cluster *cluster, AgentId id, SimTime length, Reason reason)
{
    Agent *agent = &cluster->agents.at[id];

    agent->returns_at = MAX(MAX(agent->returns_at, agent->silent_until), time_add(cluster->now, length));
    agenda_add(cluster, agent->returns_at, DUE_AGENT_RETURNS, agent);
    if (!agent->present)
        return;
    master_rescind_all(cluster, NULL, id, reason);
    master_rescind_inverse_offers(cluster, NULL, id, false);
    lose_tasks(cluster, id, reason);
    agent->present = agent->silent = agent->drains_when_heard = false;
    agent->removed_by_call = master_post_disruption(cluster, call_for_agent(CALL_REMOVE_AGENT, id));
    master_discount_agent(cluster, agent);
    event_log_agent(cluster->log, EVENT_AGENT_REMOVED, id, NULL)->reason = (uint8_t)reason;
}

void master_agent_returns(Cluster *cluster, Agent *agent)
{
    if (!agent->present && agent->returns_at == cluster->now)
        join(cluster, agent_id(cluster, agent));
}
