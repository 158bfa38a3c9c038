/* Setting and ending filters. Each is kept with its agent, where a pass looks for it. */
#include "allocator/core.h"

/* Logs a row of changes that have been made. Until all such rows are logged, the filters are in flux. */
static inline void log_row(EventLog *log, EventType type, const Client *client, Spots spots, SimTime length,
                           Reason reason)
{
    log->filters_in_flux = true;

    Event *event = event_log_row(log, type, client->framework_id, client->path, spots);
    event->reason = (uint8_t)reason;
    event->length = length;
}

static inline void start_timers(Allocator *allocator, Spots spots, SimTime length, SimTime now)
{
    uint32_t serial = allocator->filter_serial;

    if (allocator->config->policy->clock == CLOCK_BETWEEN_PASSES) {
        SPOTS_EACH (spot, spots)
            *vec_add(allocator->expiries.unstarted) = (UnstartedTimer){{spot->agent, serial++}, length};
        return;
    }

    FilterTicket *ticket = expiry_queue_start(&allocator->expiries, spots.count, now, length);
    SPOTS_EACH (spot, spots)
        *ticket++ = (FilterTicket){spot->agent, serial++};
}

static void set_filters(Allocator *allocator, Client *client, Spots spots, SimTime length, SimTime now)
{
    Agent *const agents = allocator->agents.at;
    Filter filter = {client, NULL, time_add(now, length), allocator->filter_serial, allocator->pass};
    uint64_t on_open_agents = 0;

    if (length <= 0)
        return;
    start_timers(allocator, spots, length, now);
    SPOTS_EACH (spot, spots) {
        Agent *agent = &agents[spot->agent];

        filter.resources = spot->resources;
        *vec_add(agent->filters) = filter;
        filter.serial++;
        on_open_agents += agent->is_open;
    }
    allocator->filter_serial = filter.serial;
    allocator->full_work.filters += on_open_agents;
    client->filter_count += spots.count;
    if (allocator->log) {
        log_row(allocator->log, EVENT_FILTER_SET, client, spots, length, REASON_NONE);
        allocator->log->filters_in_flux = false;
    }
}

/* @refuse is within its bounds. */
void filters_add(Allocator *allocator, Client *client, Spots spots, SimTime refuse, SimTime now)
{
    const FilterPolicy *policy = allocator->config->policy;
    Decline decline = {now, client->framework_id, client->path, NO_ID, NULL, refuse};
    uint32_t questions = !policy->filter_length ? 0 : policy->goes_by_refuse ? 1 : spots.count;
    uint32_t first = 0; /* of the last spots that have one length */
    SimTime length = refuse;

    for (uint32_t i = 0; i < questions; i++) {
        decline.agent = spots.at[i].agent;
        decline.resources = spots.at[i].resources;

        SimTime answer = policy->filter_length(allocator->policy_state, allocator->config, &decline);
        if (i > 0 && answer != length) {
            set_filters(allocator, client, (Spots){spots.at + first, i - first}, length, now);
            first = i;
        }
        length = answer;
    }
    set_filters(allocator, client, (Spots){spots.at + first, spots.count - first}, length, now);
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

/* The last filters that have ended, which are alike but for their spots. It is too large to initialize as a whole. */
typedef struct {
    EventType type;
    Reason reason;
    Client *client;
    uint32_t count;
    Spot spots[LONGEST_ROW];
} Endings;

static void endings_begin(Endings *endings, EventType type)
{
    endings->type = type;
    endings->reason = REASON_NONE;
    endings->client = NULL;
    endings->count = 0;
}

static void endings_log(Allocator *allocator, Endings *endings)
{
    if (endings->count > 0)
        log_row(allocator->log, endings->type, endings->client, (Spots){endings->spots, endings->count}, 0,
                endings->reason);
    endings->count = 0;
}

static void endings_finish(Allocator *allocator, Endings *endings)
{
    if (endings->count == 0)
        return;
    endings_log(allocator, endings);
    allocator->log->filters_in_flux = false;
}

static ALWAYS_INLINE void end_filter(Allocator *allocator, Endings *endings, Agent *agent, AgentId id, Filter *filter,
                                     Reason reason)
{
    Client *client = filter->client;

    if (allocator->log) {
        if (G_UNLIKELY(endings->client != client || endings->reason != reason || endings->count == LONGEST_ROW)) {
            endings_log(allocator, endings);
            endings->client = client;
            endings->reason = reason;
        }
        endings->spots[endings->count++] = (Spot){filter->resources, id};
    }
    client->filter_count--;
    *filter = agent->filters.at[--agent->filters.count];
    allocator->full_work.filters -= agent->is_open;
    agent_wake(allocator, agent, id);
}

void filters_clear_client(Allocator *allocator, Client *client, Reason reason)
{
    Endings endings;

    endings_begin(&endings, EVENT_FILTER_CLEARED);
    for (AgentId id = 0; client->filter_count > 0; id++) {
        Agent *agent = agent_of(allocator, id);
        Filter *const filters = agent->filters.at;

        for (size_t i = agent->filters.count; i-- > 0;)
            if (filters[i].client == client)
                end_filter(allocator, &endings, agent, id, &filters[i], reason);
    }
    endings_finish(allocator, &endings);
}

void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason)
{
    Agent *agent = agent_of(allocator, id);
    Endings endings;

    endings_begin(&endings, EVENT_FILTER_CLEARED);
    while (agent->filters.count > 0)
        end_filter(allocator, &endings, agent, id, &vec_last(agent->filters), reason);
    endings_finish(allocator, &endings);
}

/* For CLOCK_BETWEEN_PASSES, at the end of a pass: starts the timers on the agents that it covered. */
void filters_start_waiting(Allocator *allocator, SimTime now)
{
    ExpiryQueue *queue = &allocator->expiries;
    uint32_t kept = 0;

    VEC_EACH (timer, queue->unstarted) {
        const Agent *agent = agent_of(allocator, timer->ticket.agent);

        if (agent_last_covered(allocator, agent) == allocator->pass)
            *expiry_queue_start(queue, 1, now, timer->length) = timer->ticket;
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

void allocator_handle_expiries(Allocator *allocator, uint32_t count)
{
    Agent *const agents = allocator->agents.at;
    const FilterTicket *const first = fifo_first(allocator->expiries.fired);
    const FilterTicket *const end = first + allocator->expiries.fired.count;
    Endings endings;

    endings_begin(&endings, EVENT_FILTER_EXPIRED);
    for (const FilterTicket *ticket = first; ticket != first + count; ticket++) {
        Agent *agent = &agents[ticket->agent];

        if (end - ticket > AGENT_LEAD)
            agents_prefetch(&agents[ticket[AGENT_LEAD].agent], &agents[ticket[FILTERS_LEAD].agent]);
        VEC_EACH (filter, agent->filters)
            if (filter->serial == ticket->serial) {
                bool seen = agent_last_covered(allocator, agent) > filter->set_after_pass;

                end_filter(allocator, &endings, agent, ticket->agent, filter, seen ? REASON_NONE : REASON_UNSEEN);
                allocator->idle_until = 0;
                break;
            }
    }
    fifo_drop(allocator->expiries.fired, count);
    endings_finish(allocator, &endings);
}
