/* Setting and ending filters. Each is kept with its agent, where a pass looks for it. */
#include "allocator/core.h"

/* Before the change, so that whenever the log is flushed, the filters are as its events say. */
static Event *log_filter(EventLog *log, EventType type, AgentId id, const Filter *filter)
{
    const Client *client = filter->client;

    return event_log_place(log, type, client->framework_id, client->node.role->path, id, filter->resources);
}

uint32_t agent_last_covered(const Allocator *allocator, const Agent *agent)
{
    bool in_last_full_pass = agent->active && allocator->last_full_pass > agent->active_after_pass;

    return in_last_full_pass ? MAX(agent->covered_pass, allocator->last_full_pass) : agent->covered_pass;
}

/* @refuse is @decline's, brought within its bounds. */
void filters_add(Allocator *allocator, Client *client, const Call *decline, SimTime refuse, SimTime now)
{
    const FilterPolicy *policy = allocator->config->policy;
    Decline question = {now, decline->framework, decline->role, decline->agent, decline->resources, refuse};
    SimTime length =
        policy->filter_length ? policy->filter_length(allocator->policy_state, allocator->config, &question) : refuse;

    if (length <= 0)
        return;
    Agent *agent = agent_of(allocator, decline->agent);
    FilterTicket ticket = {decline->agent, allocator->filter_serial++};
    Filter filter = {client, decline->resources, time_add(now, length), ticket.serial, allocator->pass};

    if (allocator->log)
        log_filter(allocator->log, EVENT_FILTER_SET, decline->agent, &filter)->length = length;
    *vec_add(agent->filters) = filter;
    client->filter_count++;
    allocator->full_work.filters += agent_is_open(agent);
    if (policy->clock == CLOCK_BETWEEN_PASSES)
        *vec_add(allocator->expiries.unstarted) = (UnstartedTimer){ticket, length};
    else
        expiry_queue_start(&allocator->expiries, ticket, now, length);
}

void filters_describe(const void *object, EventLog *log)
{
    const Allocator *allocator = object;

    for (AgentId id = 0; id < allocator->agents.count; id++)
        VEC_EACH (filter, agent_of(allocator, id)->filters)
            log_filter(log, EVENT_FILTER_SET, id, filter)->length = filter->deadline - log->now;
}

static void end_filter(Allocator *allocator, AgentId id, uint32_t index, EventType type, Reason reason)
{
    Agent *agent = agent_of(allocator, id);

    if (allocator->log)
        log_filter(allocator->log, type, id, &agent->filters.at[index])->reason = (uint8_t)reason;
    agent->filters.at[index].client->filter_count--;
    vec_remove(agent->filters, index);
    allocator->full_work.filters -= agent_is_open(agent);
    agent_wake(allocator, id);
}

void filters_clear_client(Allocator *allocator, Client *client, Reason reason)
{
    for (AgentId id = 0; client->filter_count > 0; id++) {
        const Agent *agent = agent_of(allocator, id);

        for (uint32_t i = agent->filters.count; i-- > 0;)
            if (agent->filters.at[i].client == client)
                end_filter(allocator, id, i, EVENT_FILTER_CLEARED, reason);
    }
}

void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason)
{
    for (uint32_t i = agent_of(allocator, id)->filters.count; i-- > 0;)
        end_filter(allocator, id, i, EVENT_FILTER_CLEARED, reason);
}

/* For CLOCK_BETWEEN_PASSES, at the end of a pass: starts the timers on the agents that it covered. */
void filters_start_waiting(Allocator *allocator, SimTime now)
{
    ExpiryQueue *queue = &allocator->expiries;
    uint32_t kept = 0;

    VEC_EACH (timer, queue->unstarted) {
        const Agent *agent = agent_of(allocator, timer->ticket.agent);

        if (agent_last_covered(allocator, agent) == allocator->pass)
            expiry_queue_start(queue, timer->ticket, now, timer->length);
        else if (agent->filters.count > 0)
            queue->unstarted.at[kept++] = *timer;
    }
    queue->unstarted.count = kept;
}

uint64_t allocator_next_timer_order(Allocator *allocator)
{
    return allocator->expiries.next_order++;
}

SimTime allocator_next_expiry(const Allocator *allocator, uint64_t *order)
{
    *order = allocator->expiries.heads.count ? allocator->expiries.heads.at[0].order : UINT64_MAX;
    return expiry_queue_first_time(&allocator->expiries);
}

FilterTicket allocator_fire_expiry(Allocator *allocator)
{
    return expiry_queue_pop(&allocator->expiries);
}

void allocator_handle_expiry(Allocator *allocator, FilterTicket ticket)
{
    const Agent *agent = agent_of(allocator, ticket.agent);

    allocator->expiries.fired--;
    for (uint32_t i = 0; i < agent->filters.count; i++)
        if (agent->filters.at[i].serial == ticket.serial) {
            bool seen = agent_last_covered(allocator, agent) > agent->filters.at[i].set_after_pass;

            end_filter(allocator, ticket.agent, i, EVENT_FILTER_EXPIRED, seen ? REASON_NONE : REASON_UNSEEN);
            allocator->idle_until = 0;
            return;
        }
}
