/* The event vocabulary. Everything that is reported about a run is worked out from its events. */
#pragma once

#include "base/time.h"
#include "events/call.h"

/* Beside each, the fields that it sets. "Seat" stands for framework and role; "place" for seat, agent and resources.
 * Numbers are stored in recordings: add at the end. */
typedef enum {
    /* The offer cycle, at the master */
    EVENT_OFFER,         /* place */
    EVENT_DECLINE,       /* place, length (asked for): an offer came back unused */
    EVENT_LEFTOVER,      /* place, length (asked for): what remained of offers that were used came back */
    EVENT_RESCIND,       /* place, reason */
    EVENT_INVERSE_OFFER, /* framework, agent */
    EVENT_SUPPRESS,      /* seat (no role means all), reason (framework_changed if it came with a new subscription) */
    EVENT_REVIVE,        /* likewise */
    EVENT_THINK,         /* framework, length */
    EVENT_CONVERT,       /* place, detail (ConversionType); no seat means an operator's */
    EVENT_REJECTED,      /* agent, resources, detail (ConversionType): an operator's conversion did not apply */

    /* In the allocator */
    EVENT_PASS, /* at its start: length, count (idle passes in a row are one event), period, resources (headroom) */
    EVENT_CALL, /* when handled: detail (CallType), sent, count (left in the mailbox), and its arguments, with any
                   conversion in job */
    EVENT_FILTER_SET,     /* place, length */
    EVENT_FILTER_EXPIRED, /* place, reason (unseen or none) */
    EVENT_FILTER_CLEARED, /* place, reason */

    /* Work */
    EVENT_JOB,     /* seat (no role means any), job, count (tasks), resources (of one), number, job_info */
    EVENT_LAUNCH,  /* place, job, task, reason (placed or none) */
    EVENT_FINISH,  /* place, job, task */
    EVENT_LOST,    /* place, job, task, reason: it waits again */
    EVENT_KILL,    /* place, job, task: its framework was torn down */
    EVENT_ABANDON, /* framework, job, task, reason: it waits no longer */

    /* Members */
    EVENT_AGENT_ADDED,   /* agent, agent_info, resources (its total); it may be one that was removed */
    EVENT_AGENT_UPDATED, /* agent, agent_info, resources */
    EVENT_AGENT_REMOVED, /* agent, reason */
    EVENT_AGENT_ACTIVATED,
    EVENT_AGENT_DEACTIVATED,
    EVENT_MAINTENANCE_STARTED,
    EVENT_MAINTENANCE_STOPPED,
    EVENT_FRAMEWORK_DECLARED, /* framework, framework_info: before any other event of that framework */
    EVENT_FRAMEWORK_CONNECTED,
    EVENT_FRAMEWORK_DISCONNECTED,
    EVENT_FRAMEWORK_LEFT,
    EVENT_QUOTA,  /* role, quota */
    EVENT_WEIGHT, /* role, weight */
    EVENT_MASTER_FAILED,
    EVENT_MASTER_RECOVERED,
    EVENT_END,
    EVENT_OFFERS_SO_FAR, /* seat, count: in snapshots only */
    EVENT_TASK_HOME,     /* framework, agent, job, task: it has its reservation there; in snapshots only */

    /* Agents that the master does not hear from. The removal of an agent ends both of its states. */
    EVENT_AGENT_SILENT,       /* agent: the master does not know yet, and goes on offering it */
    EVENT_AGENT_HEARD,        /* agent: it is silent no more */
    EVENT_AGENT_UNREGISTERED, /* agent: its tasks run on, but the new master's allocator does not have it */
    EVENT_AGENT_REREGISTERED, /* agent */
    EVENT_ALLOCATION_PAUSED,  /* until enough agents have registered again, or the master fails */
    EVENT_ALLOCATION_RESUMED,
    EVENT_TYPES,
} EventType;

typedef enum {
    REASON_NONE,
    REASON_UNSEEN, /* no pass covered the filter's agent while it lasted */
    REASON_REVIVE,
    REASON_OFFER_TIMEOUT,
    REASON_OPERATOR,
    REASON_QUOTA,
    REASON_WEIGHT,
    REASON_MAINTENANCE,
    REASON_AGENT_CHANGED,
    REASON_AGENT_DEACTIVATED,
    REASON_AGENT_DRAINED,
    REASON_AGENT_FAILED,
    REASON_AGENT_REMOVED,
    REASON_FRAMEWORK_CHANGED,
    REASON_FRAMEWORK_DISCONNECTED,
    REASON_FRAMEWORK_LEFT,
    REASON_MASTER_FAILED,
    REASON_INVALID_ACCEPT, /* it was accepted together with a rescinded offer */
    REASON_GAVE_UP,
    REASON_WITHDRAWN,         /* a backlog ended */
    REASON_PLACED,            /* the task was running when the run began, so it took no offer */
    REASON_AGENT_UNREACHABLE, /* it missed too many pings, or did not register again in time */
    REASONS,
} Reason;

typedef struct {
    const Resources *resources;
    AgentId agent;
} AgentResources;

typedef struct {
    const AgentResources *at;
    uint32_t count;
} AgentResourcesList;

static inline AgentResourcesList per_agent_after_first(AgentResourcesList per_agent)
{
    return (AgentResourcesList){per_agent.at + 1, per_agent.count - 1};
}

#define PER_AGENT_EACH(on_agent, per_agent)                                                                            \
    for (const AgentResources *on_agent = (per_agent).at, *on_agent##_end = on_agent + (per_agent).count;              \
         on_agent != on_agent##_end; on_agent++)

typedef struct {
    SimTime time;
    uint8_t type;
    union {
        uint8_t reason;
        uint8_t detail;
    };
    FrameworkId framework; /* NO_ID where they do not apply */
    AgentId agent;
    JobId job;
    const RolePath *role;
    const Resources *resources;
    union {
        uint64_t count;
        uint64_t task; /* from 0 within its job */
    };
    union {
        SimTime length;
        double weight;
        const JobInfo *job_info; /* it lasts only as long as the event */
        const AgentInfo *agent_info;
        const FrameworkInfo *framework_info;
        const Quota *quota;
    };
    union {
        SimTime sent;
        SimTime period;
        int64_t number; /* from 1 within its framework's report */
    };
    /* If not NULL, this stands for a row of events that differ only in agent and resources, and, for calls, in a count
     * that falls by one each time. Only a run's offers, declines, calls and filter events come so. */
    const AgentResourcesList *per_agent;
} Event;

static inline uint32_t event_times(const Event *event)
{
    return event->per_agent ? event->per_agent->count : 1;
}

/* Those of a row, or else the event's own, which is put in @room. */
static inline AgentResourcesList event_per_agent(const Event *event, AgentResources *room)
{
    *room = (AgentResources){event->resources, event->agent};
    return event->per_agent ? *event->per_agent : (AgentResourcesList){room, 1};
}

/* What an event has in place of a length. */
typedef enum { HAS_NUMBER, HAS_JOB_INFO, HAS_AGENT_INFO, HAS_FRAMEWORK_INFO, HAS_QUOTA } Attachment;

static inline Attachment event_attachment(const Event *event)
{
    static const uint8_t of_event[EVENT_TYPES] = {
        [EVENT_JOB] = HAS_JOB_INFO,
        [EVENT_AGENT_ADDED] = HAS_AGENT_INFO,
        [EVENT_AGENT_UPDATED] = HAS_AGENT_INFO,
        [EVENT_FRAMEWORK_DECLARED] = HAS_FRAMEWORK_INFO,
        [EVENT_QUOTA] = HAS_QUOTA,
    };
    static const uint8_t of_call[CALL_TYPES] = {
        [CALL_ADD_AGENT] = HAS_AGENT_INFO,
        [CALL_UPDATE_AGENT] = HAS_AGENT_INFO,
        [CALL_ADD_FRAMEWORK] = HAS_FRAMEWORK_INFO,
        [CALL_UPDATE_FRAMEWORK] = HAS_FRAMEWORK_INFO,
        [CALL_SET_QUOTA] = HAS_QUOTA,
    };

    return event->type == EVENT_CALL ? of_call[event->detail] : of_event[event->type];
}

/* As `replay` prints them. Each ends with NULL. */
extern const char *const event_names[EVENT_TYPES + 1];
extern const char *const reason_names[REASONS + 1];
extern const char *const call_names[CALL_TYPES + 1];
