/* Where a run writes its events. They are handed on in batches, which keeps each reader's code and data hot. */
#pragma once

#include "events/event.h"

typedef void (*EventReader)(void *reader, const Event *events, size_t count);

enum { EVENT_BATCH = 256, LONGEST_ROW = 1024 };

typedef struct EventLog EventLog;

/* Adds an EVENT_FILTER_SET for each live filter. Snapshots ask for them, as a copy would cost as much as the filters.
 */
typedef struct {
    void (*describe)(const void *source, EventLog *log);
    const void *source;
} FilterSource;

/* The first @count events are yet to be read, in order of time but for a snapshot's. Their rows and jobs point into the
 * log, and last until it is flushed. */
struct EventLog {
    SimTime now; /* stamped on each event; whoever moves the clock sets it */
    size_t count;
    EventReader read;
    void *reader;
    bool filters_in_flux; /* they are not as the events so far say */
    FilterSource filters; /* zeroed while there is no allocator */
    uint32_t per_agent_count;
    Event events[EVENT_BATCH];
    AgentResourcesList rows[EVENT_BATCH]; /* of the events that are rows */
    JobInfo jobs[EVENT_BATCH];            /* of those that are jobs */
    AgentResources per_agent[LONGEST_ROW];
};

/* The log of a batch that a reader was given. */
static inline const EventLog *event_log_of(const Event *batch)
{
    return (const EventLog *)((const char *)batch - offsetof(EventLog, events));
}

/* Must be called before resource sets are collected, since events do not keep theirs alive. */
static inline void event_log_flush(EventLog *log)
{
    log->read(log->reader, log->events, log->count);
    log->count = log->per_agent_count = 0;
}

/* Adds an event and returns it, for the caller to complete before it adds another. */
static inline Event *event_log_place(EventLog *log, EventType type, FrameworkId framework, const RolePath *role,
                                     AgentId agent, const Resources *resources)
{
    if (G_UNLIKELY(log->count == EVENT_BATCH))
        event_log_flush(log);

    Event *event = &log->events[log->count++];
    *event = (Event){.time = log->now,
                     .type = (uint8_t)type,
                     .framework = framework,
                     .agent = agent,
                     .role = role,
                     .resources = resources};
    return event;
}

static inline Event *event_log_framework(EventLog *log, EventType type, FrameworkId framework, const RolePath *role)
{
    return event_log_place(log, type, framework, role, NO_ID, NULL);
}

static inline Event *event_log_agent(EventLog *log, EventType type, AgentId agent, const Resources *resources)
{
    return event_log_place(log, type, NO_ID, NULL, agent, resources);
}

static inline Event *event_log_add(EventLog *log, EventType type)
{
    return event_log_framework(log, type, NO_ID, NULL);
}

/* Copies @info. */
static inline Event *event_log_job(EventLog *log, FrameworkId framework, const RolePath *role, const Resources *demand,
                                   const JobInfo *info)
{
    Event *event = event_log_place(log, EVENT_JOB, framework, role, NO_ID, demand);

    log->jobs[event - log->events] = *info;
    event->job_info = &log->jobs[event - log->events];
    return event;
}

/* Adds an event that stands for one at each of @per_agent, of which there are at most LONGEST_ROW. */
static inline Event *event_log_row(EventLog *log, EventType type, FrameworkId framework, const RolePath *role,
                                   AgentResourcesList per_agent)
{
    if (G_UNLIKELY(per_agent.count > LONGEST_ROW - log->per_agent_count))
        event_log_flush(log);

    Event *event = event_log_place(log, type, framework, role, per_agent.at->agent, per_agent.at->resources);
    if (per_agent.count > 1) {
        AgentResourcesList *row = &log->rows[event - log->events];

        *row = (AgentResourcesList){
            memcpy(log->per_agent + log->per_agent_count, per_agent.at, per_agent.count * sizeof(AgentResources)),
            per_agent.count};
        log->per_agent_count += per_agent.count;
        event->per_agent = row;
    }
    return event;
}

/* Adds the handling of @call at each of @per_agent, which leaves @backlog calls in the mailbox. */
static inline void event_log_calls(EventLog *log, const Call *call, AgentResourcesList per_agent, SimTime sent,
                                   uint64_t backlog)
{
    Event *event = event_log_row(log, EVENT_CALL, call->framework, call->role, per_agent);

    event->call = (uint8_t)call->type;
    event->conversion = (uint8_t)call->conversion;
    event->backlog = backlog + per_agent.count - 1;
    event->refuse = call->refuse; /* copies whichever member of the union the call has */
    event->sent = sent;
}
