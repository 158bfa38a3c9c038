/* The master: it turns grants into offers, runs tasks, and carries everyone's calls to the allocator. It knows of a
 * change at once; the allocator, only when the call has come through its mailbox. */
#pragma once

#include "cluster/agenda.h"

/* master.c: its own life, and its line to the allocator */
void master_begin(Cluster *cluster);
void master_mark(const Cluster *cluster);
void master_fail(Cluster *cluster, const Step *step);
void master_returns(Cluster *cluster);

static inline void master_note_mail(Cluster *cluster, uint64_t call_number)
{
    cluster->last_call = call_number;
    if (!cluster->actor_has_mail) {
        cluster->actor_has_mail = true;
        agenda_add_mail(cluster);
    }
}

/* While the master is down a call is dropped, and so is one about an agent that has yet to register with it: the
 * allocator will be told everything afresh. */
static inline void master_post(Cluster *cluster, Call call)
{
    bool is_early =
        cluster->recovery.unregistered > 0 && call.agent != NO_ID && cluster->agents.at[call.agent].unregistered;

    if (cluster->actor && !is_early)
        master_note_mail(cluster, actor_post(cluster->actor, &call));
}

static inline AgentId agent_id(const Cluster *cluster, const Agent *agent)
{
    return (AgentId)(agent - cluster->agents.at);
}

static inline bool agent_is_registered(const Agent *agent)
{
    return agent->present && !agent->unregistered;
}

/* For a call after which grants that the allocator has already made must not become offers. */
static inline uint64_t master_post_disruption(Cluster *cluster, Call call)
{
    master_post(cluster, call);
    return cluster->last_disruption = cluster->last_call;
}

/* Offers, or declines, that are alike but for their agents and resources. They are logged and posted together. */
typedef struct {
    EventType type;
    FrameworkId framework;
    const RolePath *role;
    SimTime refuse;
    uint32_t count;
    AgentResources per_agent[LONGEST_ROW];
} OfferRow;

/* offers.c */
void master_end_row(Cluster *cluster, OfferRow *row);

/* Adds those of the @count offers from @first that are live. After a decline they no longer are. */
void master_add_to_row(Cluster *cluster, OfferRow *row, Offer *first, uint32_t count, SimTime refuse);

/* A row is of one framework. It is not initialized as a whole, since it is large. */
static inline void master_begin_row(OfferRow *row, EventType type)
{
    row->type = type;
    row->framework = NO_ID;
    row->role = NULL;
    row->refuse = 0;
    row->count = 0;
}

void master_hear_allocator(Cluster *cluster, const ActorNews *news);
void master_give_back(Cluster *cluster, const Offer *offer, const Resources *resources, SimTime refuse);
void master_rescind(Cluster *cluster, Offer *offer, Reason reason, SimTime refuse);
void master_time_out_offers(Cluster *cluster, Batch *batch);

/* Rescinds, with no filter, the offers to @framework (NULL: any) of @agent (NO_ID: any). */
void master_rescind_all(Cluster *cluster, const Framework *framework, AgentId agent, Reason reason);

/* Loops over the live offers, oldest first. To leave it, return. */
#define LIVE_OFFERS_EACH(offer, cluster)                                                                               \
    LIST_EACH (Batch, offer##_batch, (cluster)->batches)                                                               \
        for (Offer *offer = offer##_batch->offers; offer < offer##_batch->offers + offer##_batch->count; offer++)      \
            if (offer->live)

/* answers.c */
void master_receive(Cluster *cluster, const Message *message);

/* tasks.c */
void master_launch(Cluster *cluster, Task *task, Reason reason);
void master_task_timer(Cluster *cluster, Task *task);

/* For a running task whose agent has been silent: it may have ended meanwhile, or have yet to begin. */
void master_catch_up_task(Cluster *cluster, Task *task);

/* Ends a running task with EVENT_FINISH, EVENT_LOST or EVENT_KILL. */
void master_end_task(Cluster *cluster, Task *task, EventType how, Reason reason);

/* agents.c */
void master_start_agents(Cluster *cluster, const AgentSpec *first);
void master_register_agent(Cluster *cluster, AgentId id);
void master_update_agent(Cluster *cluster, AgentId id, const Step *step);
void master_set_agent_active(Cluster *cluster, AgentId id, bool active, Reason reason);
void master_drain_agent(Cluster *cluster, AgentId id);
void master_lose_agent(Cluster *cluster, AgentId id, SimTime length, Reason reason);
void master_agent_returns(Cluster *cluster, Agent *agent);

/* silence.c */
void master_silence_agent(Cluster *cluster, AgentId id, SimTime length);
void master_start_pings(Cluster *cluster, Agent *agent);
void master_ping(Cluster *cluster, Agent *agent);
void master_end_silence(Cluster *cluster, Agent *agent);

/* recovery.c: a new master's agents. The wait for them begins before the allocator gets any other call. */
void master_await_agents(Cluster *cluster);
void master_reregister_agent(Cluster *cluster, Agent *agent);
void master_time_out_registrations(Cluster *cluster);
void master_time_out_pause(Cluster *cluster);

/* Just before the allocator is given an agent, and just after one has left. */
void master_count_agent(Cluster *cluster);
void master_discount_agent(Cluster *cluster, Agent *agent);

/* maintenance.c */
void master_set_maintenance(Cluster *cluster, AgentId id, bool under_maintenance);
void master_post_schedule(Cluster *cluster); /* after one or more of those */
void master_make_inverse_offer(Cluster *cluster, InverseOffer offer);
void master_receive_inverse_answer(Cluster *cluster, const Message *answer);

/* Those to @framework (NULL: any) for @agent (NO_ID: any). The allocator need not be told if it is about to forget
 * them. */
void master_rescind_inverse_offers(Cluster *cluster, const Framework *framework, AgentId agent, bool tell_allocator);

/* frameworks.c */
void master_add_framework(Cluster *cluster, Framework *framework);
void master_remove_framework(Cluster *cluster, Framework *framework);
void master_disconnect_framework(Cluster *cluster, Framework *framework, SimTime length);
void master_framework_times_out(Cluster *cluster, Framework *framework);
void master_framework_returns(Cluster *cluster, Framework *framework);

/* In a failover, in this order. Teardowns that waited for a master come before the new allocator, which never has those
 * frameworks. */
void master_cut_off_frameworks(Cluster *cluster);
void master_finish_teardowns(Cluster *cluster);
void master_recover_framework(Cluster *cluster, Framework *framework);

/* roles.c */
void master_set_quota(Cluster *cluster, const RolePath *role, const Quota *quota);
void master_set_weight(Cluster *cluster, const RolePath *role, double weight);
void master_register_roles(Cluster *cluster);
bool master_has_quota(const Cluster *cluster);

/* operator.c */
void master_play_event(Cluster *cluster, const EventSpec *event);
void master_finish_operation(Cluster *cluster, const Call *operation, bool applied, uint64_t call_number);
