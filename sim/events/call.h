/* Everything that can be asked of the allocator. The caller makes sure that a call is valid: that it names members
 * which are there, and gives back only what is held. */
#pragma once

#include "base/time.h"
#include "events/kinds.h"
#include "events/members.h"
#include "resources/conversion.h"

/* event.c has the fields of each. Numbers are stored in recordings: add at the end. */
typedef enum {
    CALL_DECLINE,  /* from offered to free */
    CALL_LAUNCH,   /* from offered to used */
    CALL_FINISH,   /* from used to free */
    CALL_CONVERT,  /* with no framework, it converts what is free */
    CALL_SUPPRESS, /* with no role, in all that it subscribes to */
    CALL_REVIVE,   /* likewise */
    CALL_ANSWER_INVERSE_OFFER,
    CALL_ADD_AGENT,
    CALL_ADD_USED,     /* part of the CALL_ADD_AGENT that it follows */
    CALL_UPDATE_AGENT, /* with no resources, they stay the same */
    CALL_REMOVE_AGENT,
    CALL_ACTIVATE_AGENT,
    CALL_DEACTIVATE_AGENT,
    CALL_START_MAINTENANCE,
    CALL_STOP_MAINTENANCE,
    CALL_ADD_FRAMEWORK,
    CALL_UPDATE_FRAMEWORK,
    CALL_REMOVE_FRAMEWORK,
    CALL_ACTIVATE_FRAMEWORK,
    CALL_DEACTIVATE_FRAMEWORK,
    CALL_SET_QUOTA,
    CALL_SET_WEIGHT,
    CALL_PAUSE, /* requests for a pass are dropped, not kept for later */
    CALL_RESUME,
    CALL_TYPES,
} CallType;

/* The last is empty, so that a test can record a call of no known type. */
extern const EventKind call_kinds[CALL_TYPES + 1];

/* Whether @type is in one of @classes. */
static inline bool call_in(CallType type, unsigned classes)
{
    return call_kinds[type].class & classes;
}

/* Whether @type may have one of @fields. */
static inline bool call_has(CallType type, unsigned fields)
{
    return (call_kinds[type].fields | call_kinds[type].optional) & fields;
}

/* A field that its kind does not have is NO_ID, NULL or 0. */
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

static inline Call call_for_subscription(CallType type, FrameworkId framework, const RolePath *role)
{
    return call_at_place(type, framework, role, NO_ID, NULL);
}
