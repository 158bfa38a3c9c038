#include "cluster/master/failover.h"

#include "cluster/master/agents.h"
#include "cluster/master/frameworks.h"
#include "cluster/master/maintenance.h"
#include "cluster/master/offers.h"
#include "cluster/master/pause.h"
#include "cluster/master/roles.h"

/* Returns how many the master knows of. */
static uint32_t line_up_agents(Master *master)
{
    Random random = random_branch(random_named(master->run->trace->seed, ""), UINT64_MAX - master->failovers);
    SimTime turn = master_now(master);
    uint32_t known = 0;

    VEC_EACH (agent, master->agents) {
        if (!agent->present)
            continue;
        known++;
        agent->registers_at = turn = time_add(turn, distribution_draw(master->recovery.gap, &random));
        master_set_unregistered(master, agent, turn > master_now(master) || agent->silent);
        if (turn > master_now(master))
            master_set_timer(master, turn, DUE_AGENT_REGISTERS, agent);
    }
    return known;
}

/* This comes before the allocator gets any other call. */
static void await_agents(Master *master)
{
    const MasterSpec *spec = &master->run->trace->master;
    Recovery *recovery = &master->recovery;
    uint32_t known = line_up_agents(master);
    uint32_t needed = (uint32_t)(known * spec->allocator_agent_recovery_factor);

    recovery->began = master_now(master);
    recovery->registered = 0;
    if (recovery->unregistered > 0)
        master_set_timer(master, master_now(master) + spec->agent_reregister_timeout, DUE_REGISTRATION_TIMEOUT, NULL);
    if (master_has_quota(master) && known - recovery->unregistered < needed) {
        master_set_paused(master, needed);
        master_set_timer(master, master_now(master) + spec->allocator_recovery_timeout, DUE_PAUSE_TIMEOUT, NULL);
    }
}

void master_reregister_agent(Master *master, Agent *agent)
{
    if (!master->actor || !agent->unregistered || agent->silent || master_now(master) < agent->registers_at)
        return;
    master_set_unregistered(master, agent, false);
    master_register_agent(master, agent_id(master, agent));
}

/* Those that are lost join afresh when their turn comes. */
void master_time_out_registrations(Master *master)
{
    if (!master->actor ||
        master_now(master) - master->recovery.began != master->run->trace->master.agent_reregister_timeout)
        return;
    VEC_EACH (agent, master->agents)
        if (agent->unregistered)
            master_lose_agent(master, agent_id(master, agent),
                              agent->registers_at == TIME_FOREVER ? TIME_FOREVER
                                                                  : MAX(agent->registers_at - master_now(master), 0),
                              REASON_AGENT_UNREACHABLE);
}

void master_start_allocator(Master *master)
{
    const Trace *trace = master->run->trace;
    Random random = random_branch(random_named(trace->seed, ""), master->failovers);

    master->actor = actor_new(&trace->allocator, master->run->pool, random, master->run->log, master_now(master));
    master->run->network.master_is_up = true;
    master->last_call = master->last_disruption = 0;
}

void master_fail(Master *master, const Step *step)
{
    if (master->actor) {
        g_clear_pointer(&master->actor, actor_free);
        master->run->network.master_is_up = false;
        master_rescind_all(master, NO_ID, NO_ID, REASON_MASTER_FAILED);
        master_rescind_inverse_offers(master, NO_ID, NO_ID, false);
        master_cut_off_frameworks(master);
        event_log_add(master->run->log, EVENT_MASTER_FAILED);
    }
    master->recovery.needed = 0;
    master->recovery.gap = &step->agents_every;
    master->returns_at = MAX(master->returns_at, master_now(master) + step->length);
    master_set_timer(master, master->returns_at, DUE_MASTER_RETURNS, NULL);
}

void master_returns(Master *master)
{
    if (master->actor || master_now(master) < master->returns_at)
        return;
    master->failovers++;
    master_finish_teardowns(master);
    master_start_allocator(master);
    event_log_add(master->run->log, EVENT_MASTER_RECOVERED);
    await_agents(master);
    master_register_roles(master);
    VEC_EACH (framework, master->frameworks)
        master_recover_framework(master, *framework);
    for (AgentId id = 0; id < master->agents.count; id++) {
        master->agents.at[id].removed_by_call = master->agents.at[id].updated_by_call = 0;
        if (agent_is_registered(&master->agents.at[id]))
            master_register_agent(master, id);
    }
}
