#include "cluster/master/maintenance.h"

#include "cluster/master/mailbox.h"
#include "cluster/master/offers.h"

void master_set_maintenance(Master *master, AgentId id, bool under_maintenance)
{
    master_public_agent(master, id)->under_maintenance = under_maintenance;
    if (master->agents.at[id].present)
        event_log_agent(master->run->log, under_maintenance ? EVENT_MAINTENANCE_STARTED : EVENT_MAINTENANCE_STOPPED, id,
                        NULL);
}

/* An operator can only replace the whole schedule, and Mesos then treats every agent as changed. */
void master_post_schedule(Master *master)
{
    master_rescind_all(master, NO_ID, NO_ID, REASON_MAINTENANCE);
    master_rescind_inverse_offers(master, NO_ID, NO_ID, false);
    for (AgentId id = 0; id < master->agents.count; id++) {
        CallType type =
            master_public_agent(master, id)->under_maintenance ? CALL_START_MAINTENANCE : CALL_STOP_MAINTENANCE;

        if (master->agents.at[id].present)
            master_post(master, call_for_agent(type, id));
    }
}

/* Like Mesos, it does not tell the allocator of one that it cannot send, which then stays outstanding there. */
void master_make_inverse_offer(Master *master, InverseOffer offer)
{
    const Agent *agent = &master->agents.at[offer.agent];

    if (!master_connection(master, offer.framework)->is_up || !agent->present || !agent->active ||
        !master_public_agent(master, offer.agent)->under_maintenance)
        return;
    *fifo_add(master->inverse_offers) = (SentInverseOffer){offer, true};
    event_log_place(master->run->log, EVENT_INVERSE_OFFER, offer.framework, NULL, offer.agent, NULL);
    network_send_notice(&master->run->network, &(Notice){NOTICE_INVERSE_OFFER, offer.framework, .agent = offer.agent});
}

static void give_back(Master *master, InverseOffer offer, SimTime refuse)
{
    Call call = call_at_place(CALL_ANSWER_INVERSE_OFFER, offer.framework, NULL, offer.agent, NULL);

    call.refuse = refuse;
    master_post(master, call);
}

/* Each is answered as soon as it arrives, so the answers come in the order of the offers. */
void master_receive_inverse_answer(Master *master, const Message *answer)
{
    SentInverseOffer sent = *fifo_first(master->inverse_offers);

    g_assert(sent.offer.framework == answer->framework && sent.offer.agent == answer->inverse.agent);
    fifo_drop_first(master->inverse_offers);
    if (sent.is_open)
        give_back(master, sent.offer, answer->inverse.refuse);
}

void master_rescind_inverse_offers(Master *master, FrameworkId framework, AgentId agent, bool tell_allocator)
{
    for (uint32_t i = 0; i < master->inverse_offers.count; i++) {
        SentInverseOffer *sent = fifo_at(master->inverse_offers, i);

        if (!sent->is_open || (framework != NO_ID && sent->offer.framework != framework) ||
            (agent != NO_ID && sent->offer.agent != agent))
            continue;
        sent->is_open = false;
        if (tell_allocator)
            give_back(master, sent->offer, 0);
    }
}
