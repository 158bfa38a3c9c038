/* Setting and ending filters. Each is kept with its agent, where a pass looks for it. */
#include "allocator/core.h"

static void log_row(Allocator *allocator)
{
    if (allocator->row_count > 0)
        event_log_row(allocator->log, allocator->row_model, (Spots){allocator->row, allocator->row_count});
    allocator->row_count = 0;
}

/* Like events in a row are logged together, at the latest by end_changes(). */
static inline void log_filter(Allocator *allocator, EventType type, AgentId id, const Filter *filter, SimTime length,
                              Reason reason)
{
    Event *model = &allocator->row_model;
    const Client *client = filter->client;

    if (!allocator->log)
        return;
    if (allocator->row_count == 0 || allocator->row_count == LONGEST_ROW || allocator->row_client != client ||
        model->length != length || model->reason != reason) {
        allocator->log->filters_in_flux = true;
        log_row(allocator);
        allocator->row_client = client;
        *model = (Event){.type = (uint8_t)type,
                         .reason = (uint8_t)reason,
                         .framework = client->framework_id,
                         .role = client->path,
                         .length = length};
    }
    allocator->row[allocator->row_count++] = (Spot){filter->resources, id};
}

static void end_changes(Allocator *allocator)
{
    if (allocator->row_count == 0)
        return;
    log_row(allocator);
    allocator->log->filters_in_flux = false;
}

uint32_t agent_last_covered(const Allocator *allocator, const Agent *agent)
{
    bool in_last_full_pass = agent->active && allocator->last_full_pass > agent->active_after_pass;

    return in_last_full_pass ? MAX(agent->covered_pass, allocator->last_full_pass) : agent->covered_pass;
}

/* @refuse is within its bounds. */
void filters_add(Allocator *allocator, Client *client, Spots spots, SimTime refuse, SimTime now)
{
    const FilterPolicy *policy = allocator->config->policy;
    Decline decline = {now, client->framework_id, client->path, NO_ID, NULL, refuse};

    for (const Spot *spot = spots.at; spot < spots.at + spots.count; spot++) {
        decline.agent = spot->agent;
        decline.resources = spot->resources;

        SimTime length = policy->filter_length
                             ? policy->filter_length(allocator->policy_state, allocator->config, &decline)
                             : refuse;
        if (length <= 0)
            continue;

        Agent *agent = agent_of(allocator, spot->agent);
        FilterTicket ticket = {spot->agent, allocator->filter_serial++};
        Filter *filter = vec_add(agent->filters);
        *filter = (Filter){client, spot->resources, time_add(now, length), ticket.serial, allocator->pass};
        client->filter_count++;
        allocator->full_work.filters += agent_is_open(agent);
        if (policy->clock == CLOCK_BETWEEN_PASSES)
            *vec_add(allocator->expiries.unstarted) = (UnstartedTimer){ticket, length};
        else
            expiry_queue_start(&allocator->expiries, ticket, now, length);
        log_filter(allocator, EVENT_FILTER_SET, spot->agent, filter, length, REASON_NONE);
    }
    end_changes(allocator);
}

void filters_describe(const void *object, EventLog *log)
{
    const Allocator *allocator = object;

    for (AgentId id = 0; id < allocator->agents.count; id++)
        VEC_EACH (filter, agent_of(allocator, id)->filters)
            event_log_place(log, EVENT_FILTER_SET, filter->client->framework_id, filter->client->path, id,
                            filter->resources)
                ->length = filter->deadline - log->now;
}

static inline void end_filter(Allocator *allocator, AgentId id, Filter *filter, EventType type, Reason reason)
{
    Agent *agent = agent_of(allocator, id);

    log_filter(allocator, type, id, filter, 0, reason);
    filter->client->filter_count--;
    *filter = agent->filters.at[--agent->filters.count];
    allocator->full_work.filters -= agent_is_open(agent);
    agent_wake(allocator, id);
}

void filters_clear_client(Allocator *allocator, Client *client, Reason reason)
{
    for (AgentId id = 0; client->filter_count > 0; id++) {
        const Agent *agent = agent_of(allocator, id);

        for (uint32_t i = agent->filters.count; i-- > 0;)
            if (agent->filters.at[i].client == client)
                end_filter(allocator, id, &agent->filters.at[i], EVENT_FILTER_CLEARED, reason);
    }
    end_changes(allocator);
}

void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason)
{
    const Agent *agent = agent_of(allocator, id);

    while (agent->filters.count > 0)
        end_filter(allocator, id, &vec_last(agent->filters), EVENT_FILTER_CLEARED, reason);
    end_changes(allocator);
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
    return expiry_queue_next_order(&allocator->expiries);
}

SimTime allocator_next_expiry(const Allocator *allocator, uint64_t *order)
{
    *order = allocator->expiries.heads.count ? allocator->expiries.heads.at[0].order : UINT64_MAX;
    return expiry_queue_first_time(&allocator->expiries);
}

uint32_t allocator_fire_expiries(Allocator *allocator)
{
    return expiry_queue_fire(&allocator->expiries);
}

static inline void expire(Allocator *allocator, FilterTicket ticket)
{
    const Agent *agent = agent_of(allocator, ticket.agent);

    VEC_EACH (filter, agent->filters)
        if (filter->serial == ticket.serial) {
            bool seen = agent_last_covered(allocator, agent) > filter->set_after_pass;

            end_filter(allocator, ticket.agent, filter, EVENT_FILTER_EXPIRED, seen ? REASON_NONE : REASON_UNSEEN);
            allocator->idle_until = 0;
            return;
        }
}

void allocator_handle_expiries(Allocator *allocator, uint32_t count)
{
    const __typeof__(allocator->expiries.fired) fired = allocator->expiries.fired;

    for (uint32_t i = 0; i < count; i++) {
        if (i + 12 < fired.count)
            agents_prefetch(allocator, ring_at(fired, i + 12)->agent, ring_at(fired, i + 6)->agent);
        expire(allocator, *ring_at(fired, i));
    }
    ring_drop(allocator->expiries.fired, count);
    end_changes(allocator);
}
