/* Agents that go silent: no message gets through either way, and the master finds out only by its pings. */
#pragma once

#include "cluster/master/records.h"

void master_silence_agent(Master *master, AgentId id, SimTime length);
void master_ping(Master *master, Agent *agent);
void master_end_silence(Master *master, Agent *agent);
