/* A new master waits for its agents to register again. If there is quota it offers nothing until most have, since the
 * guarantees would otherwise be met out of the first few. */
#include "cluster/master/master.h"

static void set_unregistered(Cluster *cluster, Agent *agent, bool unregistered)
{
    if (agent->unregistered == unregistered)
        return;
    agent->unregistered = unregistered;
    cluster->recovery.unregistered += unregistered ? 1 : UINT32_MAX;
    if (agent->present)
        event_log_agent(cluster->log, unregistered ? EVENT_AGENT_UNREGISTERED : EVENT_AGENT_REREGISTERED,
                        agent_id(cluster, agent), NULL);
}

/* Returns how many the master knows of. */
static uint32_t line_up_agents(Cluster *cluster)
{
    Random random = random_branch(random_named(cluster->trace->seed, ""), UINT64_MAX - cluster->failovers);
    SimTime turn = cluster->now;
    uint32_t known = 0;

    VEC_EACH (agent, cluster->agents) {
        if (!agent->present)
            continue;
        known++;
        agent->registers_at = turn = time_add(turn, distribution_draw(cluster->recovery.gap, &random));
        set_unregistered(cluster, agent, turn > cluster->now || agent->silent);
        if (turn > cluster->now)
            agenda_add(cluster, turn, DUE_AGENT_REGISTERS, agent);
    }
    return known;
}

static void set_paused(Cluster *cluster, uint32_t agents_needed)
{
    cluster->recovery.needed = agents_needed;
    event_log_add(cluster->log, agents_needed ? EVENT_ALLOCATION_PAUSED : EVENT_ALLOCATION_RESUMED);
    master_post(cluster, call_for_agent(agents_needed ? CALL_PAUSE : CALL_RESUME, NO_ID));
}

void master_await_agents(Cluster *cluster)
{
    const MasterSpec *master = &cluster->trace->master;
    Recovery *recovery = &cluster->recovery;
    uint32_t known = line_up_agents(cluster);
    uint32_t needed = (uint32_t)(known * master->allocator_agent_recovery_factor);

    recovery->began = cluster->now;
    recovery->registered = 0;
    if (recovery->unregistered > 0)
        agenda_add(cluster, cluster->now + master->agent_reregister_timeout, DUE_REGISTRATION_TIMEOUT, NULL);
    if (master_has_quota(cluster) && known - recovery->unregistered < needed) {
        set_paused(cluster, needed);
        agenda_add(cluster, cluster->now + master->allocator_recovery_timeout, DUE_PAUSE_TIMEOUT, NULL);
    }
}

/* Agents that are new count too. The one that ends the pause gets its own pass, and the others wait for the tick. */
void master_count_agent(Cluster *cluster)
{
    if (++cluster->recovery.registered >= cluster->recovery.needed && cluster->recovery.needed > 0)
        set_paused(cluster, 0);
}

void master_discount_agent(Cluster *cluster, Agent *agent)
{
    cluster->recovery.registered -= !agent->unregistered;
    set_unregistered(cluster, agent, false);
}

void master_reregister_agent(Cluster *cluster, Agent *agent)
{
    if (!cluster->actor || !agent->unregistered || agent->silent || cluster->now < agent->registers_at)
        return;
    set_unregistered(cluster, agent, false);
    master_register_agent(cluster, agent_id(cluster, agent));
}

/* Those that are lost join afresh when their turn comes. */
void master_time_out_registrations(Cluster *cluster)
{
    if (!cluster->actor || cluster->now - cluster->recovery.began != cluster->trace->master.agent_reregister_timeout)
        return;
    VEC_EACH (agent, cluster->agents)
        if (agent->unregistered)
            master_lose_agent(cluster, agent_id(cluster, agent),
                              agent->registers_at == TIME_FOREVER ? TIME_FOREVER
                                                                  : MAX(agent->registers_at - cluster->now, 0),
                              REASON_AGENT_UNREACHABLE);
}

void master_time_out_pause(Cluster *cluster)
{
    if (cluster->recovery.needed > 0 &&
        cluster->now - cluster->recovery.began == cluster->trace->master.allocator_recovery_timeout)
        set_paused(cluster, 0);
}
