/* The master's own life: its start, and failover. */
#include "cluster/master/master.h"

#include "rules/quota.h"

static void start_allocator(Cluster *cluster)
{
    const Trace *trace = cluster->trace;
    Random random = random_branch(random_named(trace->seed, ""), cluster->failovers);

    cluster->actor = actor_new(&trace->allocator, cluster->pool, random, cluster->log, cluster->now);
    cluster->last_call = cluster->last_disruption = 0;
}

void master_begin(Cluster *cluster)
{
    const Trace *trace = cluster->trace;

    start_allocator(cluster);
    vec_cover(cluster->agents, trace->agents.count - 1);
    for (uint32_t i = 0; i < trace->agents.count; i++)
        if (i == 0 || trace->agents.at[i].start != trace->agents.at[i - 1].start)
            agenda_add(cluster, trace->agents.at[i].start, DUE_AGENTS_START, &trace->agents.at[i]);
    /* The allocator reads its first mail only after everyone who starts at 0 has posted theirs. */
    cluster->actor_has_mail = true;
    for (uint32_t i = 0; i < trace->roles.count; i++) {
        const RoleSpec *role = &trace->roles.at[i];

        if (role->weight != 1)
            master_set_weight(cluster, role->path, role->weight);
        if (quota_is_set(role->quota))
            master_set_quota(cluster, role->path, role->quota);
    }
}

void master_mark(const Cluster *cluster)
{
    if (cluster->actor)
        actor_mark(cluster->actor);
    VEC_EACH (agent, cluster->agents)
        resources_mark(agent->total);
    LIST_EACH (Batch, batch, cluster->batches)
        for (uint32_t i = 0; i < batch->count; i++)
            resources_mark(batch->offers[i].resources);
}

/* Offers, filters and the mailbox are lost. Tasks run on. */
void master_fail(Cluster *cluster, const Step *step)
{
    if (cluster->actor) {
        g_clear_pointer(&cluster->actor, actor_free);
        master_rescind_all(cluster, NULL, NO_ID, REASON_MASTER_FAILED);
        master_rescind_inverse_offers(cluster, NULL, NO_ID, false);
        master_cut_off_frameworks(cluster);
        event_log_add(cluster->log, EVENT_MASTER_FAILED);
    }
    cluster->recovery.needed = 0;
    cluster->recovery.gap = &step->agents_every;
    cluster->master_returns_at = MAX(cluster->master_returns_at, cluster->now + step->length);
    agenda_add(cluster, cluster->master_returns_at, DUE_MASTER_RETURNS, NULL);
}

void master_returns(Cluster *cluster)
{
    if (cluster->actor || cluster->now < cluster->master_returns_at)
        return;
    cluster->failovers++;
    master_finish_teardowns(cluster);
    start_allocator(cluster);
    event_log_add(cluster->log, EVENT_MASTER_RECOVERED);
    master_await_agents(cluster);
    master_register_roles(cluster);
    VEC_EACH (framework, cluster->frameworks)
        master_recover_framework(cluster, *framework);
    for (AgentId id = 0; id < cluster->agents.count; id++) {
        cluster->agents.at[id].removed_by_call = cluster->agents.at[id].updated_by_call = 0;
        if (agent_is_registered(&cluster->agents.at[id]))
            master_register_agent(cluster, id);
    }
}
