/* Declines, launches and finishes, and what is used on a new agent. */
#pragma once

#include "allocator/core.h"

/* The caller has shown @call to the plugins. */
void holding_calls_handle(Allocator *allocator, const Call *call, SimTime now);

/* These show the plugins each call that they stand for. */
void holding_calls_decline(Allocator *allocator, const Call *call, AgentResourcesList per_agent, SimTime now);
void holding_calls_handle_for_all(Allocator *allocator, const Call *call, SimTime now);

/* The call's `refuse`, within Mesos's bounds. */
static inline SimTime refuse_of(const Call *call)
{
    return call->refuse < 0 ? 5 * TIME_SECOND : MIN(call->refuse, 365 * TIME_DAY);
}
