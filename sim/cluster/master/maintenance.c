/* The maintenance schedule, and inverse offers. */
#include "cluster/master/master.h"

void master_set_maintenance(Cluster *cluster, AgentId id, bool under_maintenance)
{
    cluster->agents.at[id].under_maintenance = under_maintenance;
    if (cluster->agents.at[id].present)
        event_log_agent(cluster->log, under_maintenance ? EVENT_MAINTENANCE_STARTED : EVENT_MAINTENANCE_STOPPED, id,
                        NULL);
}

/* An operator can only replace the whole schedule, and Mesos then treats every agent as changed. */
void master_post_schedule(Cluster *cluster)
{
    master_rescind_all(cluster, NULL, NO_ID, REASON_MAINTENANCE);
    master_rescind_inverse_offers(cluster, NULL, NO_ID, false);
    VEC_EACH (agent, cluster->agents)
        if (agent->present)
            master_post(cluster,
                        call_for_agent(agent->under_maintenance ? CALL_START_MAINTENANCE : CALL_STOP_MAINTENANCE,
                                       agent_id(cluster, agent)));
}

/* Like Mesos, it does not tell the allocator of one that it cannot send, which then stays outstanding there. */
void master_make_inverse_offer(Cluster *cluster, InverseOffer offer)
{
    Framework *framework = cluster->frameworks.at[offer.framework];
    const Agent *agent = &cluster->agents.at[offer.agent];

    if (!framework->connected || !agent->present || !agent->active || !agent->under_maintenance)
        return;
    *fifo_add(cluster->inverse_offers) = (SentInverseOffer){offer, true};
    event_log_place(cluster->log, EVENT_INVERSE_OFFER, offer.framework, NULL, offer.agent, NULL);
    agenda_send_notice(cluster, (Notice){NOTICE_INVERSE_OFFER, framework, .agent = offer.agent});
}

static void give_back(Cluster *cluster, InverseOffer offer, SimTime refuse)
{
    Call call = call_at_place(CALL_ANSWER_INVERSE_OFFER, offer.framework, NULL, offer.agent, NULL);

    call.refuse = refuse;
    master_post(cluster, call);
}

/* Each is answered as soon as it arrives, so the answers come in the order of the offers. */
void master_receive_inverse_answer(Cluster *cluster, const Message *answer)
{
    SentInverseOffer sent = *fifo_first(cluster->inverse_offers);

    g_assert(sent.offer.framework == answer->framework->id && sent.offer.agent == answer->agent);
    fifo_drop_first(cluster->inverse_offers);
    if (sent.live)
        give_back(cluster, sent.offer, answer->framework->spec->refuse);
}

void master_rescind_inverse_offers(Cluster *cluster, const Framework *framework, AgentId agent, bool tell_allocator)
{
    for (uint32_t i = 0; i < cluster->inverse_offers.count; i++) {
        SentInverseOffer *sent = fifo_at(cluster->inverse_offers, i);

        if (!sent->live || (framework && sent->offer.framework != framework->id) ||
            (agent != NO_ID && sent->offer.agent != agent))
            continue;
        sent->live = false;
        if (tell_allocator)
            give_back(cluster, sent->offer, 0);
    }
}
