#include "cluster/master/silence.h"

#include "cluster/master/agents.h"
#include "cluster/master/failover.h"
#include "cluster/master/tasks.h"

static void set_ping(Master *master, Agent *agent, SimTime time)
{
    agent->next_ping = time;
    master_set_timer(master, time, DUE_PING, agent);
}

void master_silence_agent(Master *master, AgentId id, SimTime length)
{
    Agent *agent = &master->agents.at[id];
    SimTime period = master->run->trace->master.agent_ping_timeout;

    if (length == 0)
        return;
    agent->silent_until = MAX(agent->silent_until, time_add(master_now(master), length));
    if (!agent->present) {
        master_lose_agent(master, id, length, REASON_AGENT_UNREACHABLE); /* which only puts off its return */
        return;
    }
    master_set_timer(master, agent->silent_until, DUE_SILENCE_ENDS, agent);
    if (!agent->silent)
        event_log_agent(master->run->log, EVENT_AGENT_SILENT, id, NULL);
    agent->silent = true;
    if (agent->next_ping == TIME_FOREVER)
        set_ping(master, agent,
                 agent->pinged_since + (master_now(master) - agent->pinged_since + period - 1) / period * period);
}

/* A ping times out when the next is due. Only an answer resets the count, so an agent that is back after the last ping
 * is lost all the same. */
void master_ping(Master *master, Agent *agent)
{
    const MasterSpec *spec = &master->run->trace->master;

    if (agent->next_ping != master_now(master) || !master->actor || !agent_is_registered(agent))
        return;
    if (agent->missed_pings == spec->max_agent_ping_timeouts) {
        master_lose_agent(master, agent_id(master, agent), 0, REASON_AGENT_UNREACHABLE);
    } else if (master_now(master) < agent->silent_until) {
        agent->missed_pings++;
        set_ping(master, agent, master_now(master) + spec->agent_ping_timeout);
    } else {
        master_start_pings(master, agent);
    }
}

void master_end_silence(Master *master, Agent *agent)
{
    if (!agent->silent || master_now(master) < agent->silent_until)
        return;
    agent->silent = false;
    event_log_agent(master->run->log, EVENT_AGENT_HEARD, agent_id(master, agent), NULL);
    LIST_EACH (MasterTask, task, agent->tasks)
        master_catch_up_task(master, task);
    if (agent->drains_when_heard)
        master_drain_agent(master, agent_id(master, agent));
    master_reregister_agent(master, agent);
}
