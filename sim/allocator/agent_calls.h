/* Agents coming, changing and going. */
#pragma once

#include "allocator/core.h"

void agent_calls_add(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total);

/* With @total NULL, it stays as it is. */
void agent_calls_update(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total);
void agent_calls_remove(Allocator *allocator, AgentId id);
