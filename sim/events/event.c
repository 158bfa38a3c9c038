#include "events/event.h"

const char *const event_names[EVENT_TYPES + 1] = {
    "offer", "decline", "leftover", "rescind", "inverse_offer", "suppress", "revive", "think", "convert", "rejected",
    "pass", "call", "filter_set", "filter_expired", "filter_cleared",
    "job", "launch", "finish", "lost", "kill", "abandon",
    "agent_added", "agent_updated", "agent_removed", "agent_activated", "agent_deactivated", "maintenance_started",
    "maintenance_stopped", "framework_declared", "framework_connected", "framework_disconnected", "framework_left",
    "quota", "weight", "master_failed", "master_recovered", "end", "offers_so_far",
};

const char *const reason_names[REASONS + 1] = {
    "none", "unseen", "revive", "offer_timeout", "operator", "quota", "weight", "maintenance", "agent_changed",
    "agent_deactivated", "agent_drained", "agent_failed", "agent_removed", "framework_changed", "framework_disconnected",
    "framework_left", "master_failed", "invalid_accept", "gave_up", "withdrawn", "placed",
};

/* Those of script steps. */
const char *const call_names[CALL_TYPES + 1] = {
    "decline", "launch", "finish", "convert", "suppress", "revive", "answer_inverse_offer", "add_agent", "add_used",
    "update_agent", "remove_agent", "activate_agent", "deactivate_agent", "start_maintenance", "stop_maintenance",
    "add_framework", "update_framework", "remove_framework", "activate_framework", "deactivate_framework", "set_quota",
    "set_weight",
};
