/* The count of the agents that have registered with a new master. If there is quota it offers nothing until most have,
 * since the guarantees would otherwise be met out of the first few. */
#pragma once

#include "cluster/master/records.h"

void master_set_unregistered(Master *master, Agent *agent, bool unregistered);

/* Pauses allocation until so many are registered, or, for 0, resumes it. */
void master_set_paused(Master *master, uint32_t agents_needed);
void master_time_out_pause(Master *master);

/* Just before the allocator is given an agent, and just after one has left. */
void master_count_agent(Master *master);
void master_discount_agent(Master *master, Agent *agent);
