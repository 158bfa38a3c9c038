/* Agents that go silent: no message gets through either way, and the master finds out only by its pings. */
#include "cluster/master/master.h"

static void set_ping(Cluster *cluster, Agent *agent, SimTime time)
{
    agent->next_ping = time;
    agenda_add(cluster, time, DUE_PING, agent);
}

/* The first goes out as the agent registers. */
void master_start_pings(Cluster *cluster, Agent *agent)
{
    agent->pinged_since = cluster->now;
    agent->missed_pings = 0;
    agent->next_ping = TIME_FOREVER;
}

void master_silence_agent(Cluster *cluster, AgentId id, SimTime length)
{
    Agent *agent = &cluster->agents.at[id];
    SimTime period = cluster->trace->master.agent_ping_timeout;

    if (length == 0)
        return;
    agent->silent_until = MAX(agent->silent_until, time_add(cluster->now, length));
    if (!agent->present) {
        master_lose_agent(cluster, id, length, REASON_AGENT_UNREACHABLE); /* which only puts off its return */
        return;
    }
    agenda_add(cluster, agent->silent_until, DUE_SILENCE_ENDS, agent);
    if (!agent->silent)
        event_log_agent(cluster->log, EVENT_AGENT_SILENT, id, NULL);
    agent->silent = true;
    if (agent->next_ping == TIME_FOREVER)
        set_ping(cluster, agent,
                 agent->pinged_since + (cluster->now - agent->pinged_since + period - 1) / period * period);
}

/* A ping times out when the next is due. Only an answer resets the count, so an agent that is back after the last ping
 * is lost all the same. */
void master_ping(Cluster *cluster, Agent *agent)
{
    const MasterSpec *master = &cluster->trace->master;

    if (agent->next_ping != cluster->now || !cluster->actor || !agent_is_registered(agent))
        return;
    if (agent->missed_pings == master->max_agent_ping_timeouts) {
        master_lose_agent(cluster, agent_id(cluster, agent), 0, REASON_AGENT_UNREACHABLE);
    } else if (cluster->now < agent->silent_until) {
        agent->missed_pings++;
        set_ping(cluster, agent, cluster->now + master->agent_ping_timeout);
    } else {
        master_start_pings(cluster, agent);
    }
}

void master_end_silence(Cluster *cluster, Agent *agent)
{
    if (!agent->silent || cluster->now < agent->silent_until)
        return;
    agent->silent = false;
    event_log_agent(cluster->log, EVENT_AGENT_HEARD, agent_id(cluster, agent), NULL);
    LIST_EACH (Task, task, agent->tasks)
        master_catch_up_task(cluster, task);
    if (agent->drains_when_heard)
        master_drain_agent(cluster, agent_id(cluster, agent));
    master_reregister_agent(cluster, agent);
}
