/* Setting and ending filters. Each is kept with its agent, where a pass looks for it. */
#pragma once

#include "allocator/core.h"

void filters_add(Allocator *allocator, Client *client, AgentResourcesList per_agent, bool are_first, SimTime refuse,
                 SimTime now);
void filters_clear_client(Allocator *allocator, Client *client, Reason reason);
void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason);
void filters_describe(const void *object, EventLog *log);
void filters_start_waiting(Allocator *allocator, SimTime now);
bool filters_have_lapsed(const Allocator *allocator, Filter *filter, SimTime reached);
