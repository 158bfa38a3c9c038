#include "cluster/master/pause.h"

#include "cluster/master/mailbox.h"

void master_set_unregistered(Master *master, Agent *agent, bool unregistered)
{
    if (agent->unregistered == unregistered)
        return;
    agent->unregistered = unregistered;
    master->recovery.unregistered += unregistered ? 1 : UINT32_MAX;
    if (agent->present)
        event_log_agent(master->run->log, unregistered ? EVENT_AGENT_UNREGISTERED : EVENT_AGENT_REREGISTERED,
                        agent_id(master, agent), NULL);
}

void master_set_paused(Master *master, uint32_t agents_needed)
{
    master->recovery.needed = agents_needed;
    event_log_add(master->run->log, agents_needed ? EVENT_ALLOCATION_PAUSED : EVENT_ALLOCATION_RESUMED);
    master_post(master, call_for_agent(agents_needed ? CALL_PAUSE : CALL_RESUME, NO_ID));
}

/* Agents that are new count too. The one that ends the pause gets its own pass, and the others wait for the tick. */
void master_count_agent(Master *master)
{
    if (++master->recovery.registered >= master->recovery.needed && master->recovery.needed > 0)
        master_set_paused(master, 0);
}

void master_discount_agent(Master *master, Agent *agent)
{
    master->recovery.registered -= !agent->unregistered;
    master_set_unregistered(master, agent, false);
}

void master_time_out_pause(Master *master)
{
    if (master->recovery.needed > 0 &&
        master_now(master) - master->recovery.began == master->run->trace->master.allocator_recovery_timeout)
        master_set_paused(master, 0);
}
