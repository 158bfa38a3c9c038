/* Agents under maintenance, and the inverse offers that ask frameworks to leave them. */
#pragma once

#include "allocator/core.h"

void maintenance_reset(Allocator *allocator, AgentId id, bool under_maintenance);
void maintenance_answer(Allocator *allocator, AgentId id, FrameworkId framework, SimTime filtered_until);
void maintenance_clear_filters(Allocator *allocator, AgentId agent, FrameworkId framework);
SimTime maintenance_make_inverse_offers(Allocator *allocator, SimTime now);
