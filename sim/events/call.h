/* Everything that can be asked of the allocator. The caller makes sure that a call is valid: that it names members
 * which are there, and gives back only what is held. */
#pragma once

#include "base/time.h"
#include "events/members.h"
#include "resources/conversion.h"

/* Beside each, the fields that it reads. "Place" stands for framework, role, agent and resources.
 * Numbers are stored in recordings: add at the end. */
typedef enum {
    CALL_DECLINE,              /* place, refuse: from offered to free */
    CALL_LAUNCH,               /* place: from offered to used */
    CALL_FINISH,               /* place: from used to free */
    CALL_CONVERT,              /* place, conversion; with NO_ID for a framework it converts what is free */
    CALL_SUPPRESS,             /* framework, role (NULL: all that it subscribes to) */
    CALL_REVIVE,               /* framework, role (likewise) */
    CALL_ANSWER_INVERSE_OFFER, /* framework, agent, refuse */
    CALL_ADD_AGENT,            /* agent, agent_info, resources */
    CALL_ADD_USED,             /* place: part of the CALL_ADD_AGENT that it follows */
    CALL_UPDATE_AGENT,         /* agent, agent_info, resources (NULL: the same) */
    CALL_REMOVE_AGENT,
    CALL_ACTIVATE_AGENT,
    CALL_DEACTIVATE_AGENT,
    CALL_START_MAINTENANCE,
    CALL_STOP_MAINTENANCE,
    CALL_ADD_FRAMEWORK,    /* framework, framework_info */
    CALL_UPDATE_FRAMEWORK, /* framework, framework_info */
    CALL_REMOVE_FRAMEWORK,
    CALL_ACTIVATE_FRAMEWORK,
    CALL_DEACTIVATE_FRAMEWORK,
    CALL_SET_QUOTA,  /* role, quota */
    CALL_SET_WEIGHT, /* role, weight */
    CALL_PAUSE,      /* requests for a pass are dropped, not kept for later */
    CALL_RESUME,
    CALL_TYPES,
} CallType;

typedef struct {
    CallType type;
    FrameworkId framework;
    AgentId agent;
    ConversionType conversion;
    const RolePath *role;
    const Resources *resources;
    union {
        SimTime refuse; /* 0: no filter; negative: Mesos's default */
        double weight;
        const Quota *quota;
        const AgentInfo *agent_info;
        const FrameworkInfo *framework_info;
    };
} Call;

static inline Call call_at_place(CallType type, FrameworkId framework, const RolePath *role, AgentId agent,
                                 const Resources *resources)
{
    return (Call){.type = type, .framework = framework, .role = role, .agent = agent, .resources = resources};
}

static inline Call call_for_agent(CallType type, AgentId agent)
{
    return call_at_place(type, NO_ID, NULL, agent, NULL);
}

static inline Call call_for_seat(CallType type, FrameworkId framework, const RolePath *role)
{
    return call_at_place(type, framework, role, NO_ID, NULL);
}
