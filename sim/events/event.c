#include "events/event.h"

enum {
    HAS_WHOLE_TASK = HAS_PLACE | HAS_JOB | HAS_TASK,
    HAS_CONVERTED = HAS_AGENT | HAS_RESOURCES | HAS_CONVERSION,
    FILTER_TRAITS = COMES_IN_ROWS | OUTLIVES_FRAMEWORK,
};

const EventKind event_kinds[EVENT_TYPES] = {
    [EVENT_OFFER] = {"offer", .class = CLASS_OFFER, HAS_PLACE, .traits = COMES_IN_ROWS},
    [EVENT_DECLINE] = {"decline", .class = CLASS_OFFER, HAS_PLACE | HAS_REFUSE, .traits = COMES_IN_ROWS},
    [EVENT_LEFTOVER] = {"leftover", .class = CLASS_OFFER, HAS_PLACE | HAS_REFUSE},
    [EVENT_RESCIND] = {"rescind", .class = CLASS_OFFER, HAS_PLACE | HAS_REASON},
    [EVENT_INVERSE_OFFER] = {"inverse_offer", .class = CLASS_INVERSE_OFFER, HAS_FRAMEWORK | HAS_AGENT,
                             .traits = OUTLIVES_FRAMEWORK},
    [EVENT_SUPPRESS] = {"suppress", .class = CLASS_SUPPRESSION, HAS_FRAMEWORK, HAS_ROLE | HAS_REASON},
    [EVENT_REVIVE] = {"revive", .class = CLASS_SUPPRESSION, HAS_FRAMEWORK, HAS_ROLE | HAS_REASON},
    [EVENT_THINK] = {"think", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK | HAS_LENGTH, .traits = OUTLIVES_FRAMEWORK},
    [EVENT_CONVERT] = {"convert", .class = CLASS_CONVERSION, HAS_CONVERTED, HAS_SUBSCRIPTION},
    [EVENT_REJECTED] = {"rejected", .class = CLASS_CONVERSION, HAS_CONVERTED},

    [EVENT_PASS] = {"pass", .class = CLASS_ALLOCATOR, HAS_COUNT | HAS_LENGTH | HAS_PERIOD, HAS_RESOURCES,
                    OUTLIVES_FRAMEWORK},
    [EVENT_CALL] = {"call", .class = CLASS_ALLOCATOR, HAS_CALL | HAS_BACKLOG | HAS_SENT, .traits = OUTLIVES_FRAMEWORK},
    [EVENT_FILTER_SET] = {"filter_set", .class = CLASS_FILTER, HAS_PLACE | HAS_LENGTH, .traits = FILTER_TRAITS},
    [EVENT_FILTER_EXPIRED] = {"filter_expired", .class = CLASS_FILTER, HAS_PLACE, HAS_REASON, FILTER_TRAITS},
    [EVENT_FILTER_CLEARED] = {"filter_cleared", .class = CLASS_FILTER, HAS_PLACE | HAS_REASON, .traits = FILTER_TRAITS},

    [EVENT_JOB] = {"job", .class = CLASS_JOB,
                   HAS_FRAMEWORK | HAS_RESOURCES | HAS_JOB | HAS_COUNT | HAS_JOB_INFO | HAS_NUMBER, HAS_ROLE},
    [EVENT_LAUNCH] = {"launch", .class = CLASS_TASK, HAS_WHOLE_TASK, HAS_REASON},
    [EVENT_FINISH] = {"finish", .class = CLASS_TASK, HAS_WHOLE_TASK},
    [EVENT_LOST] = {"lost", .class = CLASS_TASK, HAS_WHOLE_TASK, HAS_REASON},
    [EVENT_KILL] = {"kill", .class = CLASS_TASK, HAS_WHOLE_TASK, HAS_REASON},
    [EVENT_ABANDON] = {"abandon", .class = CLASS_JOB, HAS_FRAMEWORK | HAS_JOB | HAS_TASK, HAS_REASON,
                       OUTLIVES_FRAMEWORK},

    [EVENT_AGENT_ADDED] = {"agent_added", .class = CLASS_AGENT, HAS_AGENT | HAS_RESOURCES | HAS_AGENT_INFO},
    [EVENT_AGENT_UPDATED] = {"agent_updated", .class = CLASS_AGENT, HAS_AGENT | HAS_RESOURCES | HAS_AGENT_INFO},
    [EVENT_AGENT_REMOVED] = {"agent_removed", .class = CLASS_AGENT, HAS_AGENT, HAS_REASON},
    [EVENT_AGENT_ACTIVATED] = {"agent_activated", .class = CLASS_AGENT, HAS_AGENT},
    [EVENT_AGENT_DEACTIVATED] = {"agent_deactivated", .class = CLASS_AGENT, HAS_AGENT},
    [EVENT_MAINTENANCE_STARTED] = {"maintenance_started", .class = CLASS_AGENT, HAS_AGENT},
    [EVENT_MAINTENANCE_STOPPED] = {"maintenance_stopped", .class = CLASS_AGENT, HAS_AGENT},
    [EVENT_FRAMEWORK_DECLARED] = {"framework_declared", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK | HAS_FRAMEWORK_INFO},
    [EVENT_FRAMEWORK_CONNECTED] = {"framework_connected", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK},
    [EVENT_FRAMEWORK_DISCONNECTED] = {"framework_disconnected", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK},
    [EVENT_FRAMEWORK_LEFT] = {"framework_left", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK},
    [EVENT_QUOTA] = {"quota", .class = CLASS_ROLE, HAS_ROLE | HAS_QUOTA},
    [EVENT_WEIGHT] = {"weight", .class = CLASS_ROLE, HAS_ROLE | HAS_WEIGHT},
    [EVENT_MASTER_FAILED] = {"master_failed", .class = CLASS_RUN},
    [EVENT_MASTER_RECOVERED] = {"master_recovered", .class = CLASS_RUN},
    [EVENT_END] = {"end", .class = CLASS_RUN},
    [EVENT_OFFERS_SO_FAR] = {"offers_so_far", .class = CLASS_SNAPSHOT, HAS_SUBSCRIPTION | HAS_COUNT},
    [EVENT_TASK_HOME] = {"task_home", .class = CLASS_SNAPSHOT, HAS_FRAMEWORK | HAS_AGENT | HAS_JOB | HAS_TASK,
                         HAS_ROLE | HAS_RESOURCES},

    [EVENT_AGENT_SILENT] = {"agent_silent", .class = CLASS_OUTAGE, HAS_AGENT},
    [EVENT_AGENT_HEARD] = {"agent_heard", .class = CLASS_OUTAGE, HAS_AGENT},
    [EVENT_AGENT_UNREGISTERED] = {"agent_unregistered", .class = CLASS_OUTAGE, HAS_AGENT},
    [EVENT_AGENT_REREGISTERED] = {"agent_reregistered", .class = CLASS_OUTAGE, HAS_AGENT},
    [EVENT_ALLOCATION_PAUSED] = {"allocation_paused", .class = CLASS_OUTAGE},
    [EVENT_ALLOCATION_RESUMED] = {"allocation_resumed", .class = CLASS_OUTAGE},
};

const EventKind call_kinds[CALL_TYPES + 1] = {
    [CALL_DECLINE] = {"decline", .class = CLASS_OFFER, HAS_PLACE | HAS_REFUSE, .traits = COMES_IN_ROWS},
    [CALL_LAUNCH] = {"launch", .class = CLASS_TASK, HAS_PLACE},
    [CALL_FINISH] = {"finish", .class = CLASS_TASK, HAS_PLACE},
    [CALL_CONVERT] = {"convert", .class = CLASS_CONVERSION, HAS_CONVERTED, HAS_SUBSCRIPTION},
    [CALL_SUPPRESS] = {"suppress", .class = CLASS_SUPPRESSION, HAS_FRAMEWORK, HAS_ROLE},
    [CALL_REVIVE] = {"revive", .class = CLASS_SUPPRESSION, HAS_FRAMEWORK, HAS_ROLE},
    [CALL_ANSWER_INVERSE_OFFER] = {"answer_inverse_offer", .class = CLASS_INVERSE_OFFER,
                                   HAS_FRAMEWORK | HAS_AGENT | HAS_REFUSE},
    [CALL_ADD_AGENT] = {"add_agent", .class = CLASS_AGENT, HAS_AGENT | HAS_RESOURCES | HAS_AGENT_INFO},
    [CALL_ADD_USED] = {"add_used", .class = CLASS_TASK, HAS_PLACE},
    [CALL_UPDATE_AGENT] = {"update_agent", .class = CLASS_AGENT, HAS_AGENT | HAS_AGENT_INFO, HAS_RESOURCES},
    [CALL_REMOVE_AGENT] = {"remove_agent", .class = CLASS_AGENT, HAS_AGENT},
    [CALL_ACTIVATE_AGENT] = {"activate_agent", .class = CLASS_AGENT, HAS_AGENT},
    [CALL_DEACTIVATE_AGENT] = {"deactivate_agent", .class = CLASS_AGENT, HAS_AGENT},
    [CALL_START_MAINTENANCE] = {"start_maintenance", .class = CLASS_AGENT, HAS_AGENT},
    [CALL_STOP_MAINTENANCE] = {"stop_maintenance", .class = CLASS_AGENT, HAS_AGENT},
    [CALL_ADD_FRAMEWORK] = {"add_framework", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK | HAS_FRAMEWORK_INFO},
    [CALL_UPDATE_FRAMEWORK] = {"update_framework", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK | HAS_FRAMEWORK_INFO},
    [CALL_REMOVE_FRAMEWORK] = {"remove_framework", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK},
    [CALL_ACTIVATE_FRAMEWORK] = {"activate_framework", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK},
    [CALL_DEACTIVATE_FRAMEWORK] = {"deactivate_framework", .class = CLASS_FRAMEWORK, HAS_FRAMEWORK},
    [CALL_SET_QUOTA] = {"set_quota", .class = CLASS_ROLE, HAS_ROLE | HAS_QUOTA},
    [CALL_SET_WEIGHT] = {"set_weight", .class = CLASS_ROLE, HAS_ROLE | HAS_WEIGHT},
    [CALL_PAUSE] = {"pause", .class = CLASS_OUTAGE},
    [CALL_RESUME] = {"resume", .class = CLASS_OUTAGE},
};

const char *const reason_names[REASONS] = {
    [REASON_NONE] = "none",
    [REASON_UNSEEN] = "unseen",
    [REASON_REVIVE] = "revive",
    [REASON_OFFER_TIMEOUT] = "offer_timeout",
    [REASON_OPERATOR] = "operator",
    [REASON_QUOTA] = "quota",
    [REASON_WEIGHT] = "weight",
    [REASON_MAINTENANCE] = "maintenance",
    [REASON_AGENT_CHANGED] = "agent_changed",
    [REASON_AGENT_DEACTIVATED] = "agent_deactivated",
    [REASON_AGENT_DRAINED] = "agent_drained",
    [REASON_AGENT_FAILED] = "agent_failed",
    [REASON_AGENT_REMOVED] = "agent_removed",
    [REASON_FRAMEWORK_CHANGED] = "framework_changed",
    [REASON_FRAMEWORK_DISCONNECTED] = "framework_disconnected",
    [REASON_FRAMEWORK_LEFT] = "framework_left",
    [REASON_MASTER_FAILED] = "master_failed",
    [REASON_INVALID_ACCEPT] = "invalid_accept",
    [REASON_GAVE_UP] = "gave_up",
    [REASON_WITHDRAWN] = "withdrawn",
    [REASON_PLACED] = "placed",
    [REASON_AGENT_UNREACHABLE] = "agent_unreachable",
};

const char **event_dup_names(void)
{
    const char **names = g_new0(const char *, EVENT_TYPES + 1);

    for (EventType type = 0; type < EVENT_TYPES; type++)
        names[type] = event_kinds[type].name;
    return names;
}
