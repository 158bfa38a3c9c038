/* A master that fails, and the new one's wait for its agents to register again. */
#pragma once

#include "cluster/master/records.h"

/* Also for the first master. */
void master_start_allocator(Master *master);

/* Offers, filters and the mailbox are lost. Tasks run on. */
void master_fail(Master *master, const Step *step);
void master_returns(Master *master);

/* Does nothing unless its turn has come and it can be heard. */
void master_reregister_agent(Master *master, Agent *agent);
void master_time_out_registrations(Master *master);
