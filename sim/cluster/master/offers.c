/* Making offers from a pass's grants, and taking them back. */
#include "cluster/master/master.h"

static void post_decline(Cluster *cluster, const Grant *grant, SimTime refuse)
{
    Call call = call_at_place(CALL_DECLINE, grant->framework, grant->role, grant->agent, grant->resources);

    call.refuse = refuse;
    master_post(cluster, call);
}

void master_give_back(Cluster *cluster, const Offer *offer, const Resources *resources, SimTime refuse)
{
    post_decline(cluster, &(Grant){offer->batch->framework->id, offer->agent, offer->role, resources}, refuse);
}

void master_end_row(Cluster *cluster, OfferRow *row)
{
    AgentResourcesList per_agent = {row->per_agent, row->count};

    if (row->count == 0)
        return;

    Call decline = call_for_subscription(CALL_DECLINE, row->framework, row->role);
    row->count = 0;
    event_log_row(cluster->log, row->type, row->framework, row->role, per_agent)->refuse = row->refuse;
    decline.refuse = row->refuse;
    if (row->type == EVENT_DECLINE) /* a live offer means that the master is up */
        master_note_mail(cluster, actor_post_declines(cluster->actor, &decline, per_agent));
}

void master_add_to_row(Cluster *cluster, OfferRow *row, Offer *first, uint32_t count, SimTime refuse)
{
    bool stay_live = row->type == EVENT_OFFER;

    for (Offer *offer = first, *end = first + count; offer < end;) {
        const RolePath *role = offer->role;

        if (!offer->live) {
            offer++;
            continue;
        }
        if (role != row->role || refuse != row->refuse || row->count == LONGEST_ROW) {
            master_end_row(cluster, row);
            row->framework = offer->batch->framework->id;
            row->role = role;
            row->refuse = refuse;
        }

        AgentResources *on_agent = row->per_agent + row->count;
        for (const Offer *last = offer + MIN(end - offer, LONGEST_ROW - row->count);
             offer < last && offer->live && offer->role == role; offer++) {
            offer->live = stay_live;
            *on_agent++ = (AgentResources){offer->resources, offer->agent};
        }
        row->count = (uint32_t)(on_agent - row->per_agent);
    }
}

/* Whether the agent and the framework are still fit for an offer that the allocator made before it heard otherwise. */
static bool is_deliverable(Cluster *cluster, const Grant *grant, uint64_t calls_handled)
{
    const Framework *framework = cluster->frameworks.at[grant->framework];
    const Agent *agent = &cluster->agents.at[grant->agent];

    if (MAX(framework->removed_by_call, agent->removed_by_call) > calls_handled)
        return false; /* that call will release it */
    if (framework->connected && agent->active)
        return true;
    post_decline(cluster, grant, 0);
    return false;
}

static Batch *batch_new(Cluster *cluster, Framework *framework)
{
    Batch *batch = g_malloc(sizeof *batch + framework->grant_count * sizeof(Offer));

    *batch = (Batch){.framework = framework, .references = 1};
    list_append(&cluster->batches, &batch->link, batch);
    return batch;
}

static void send_batch(Cluster *cluster, Batch *batch)
{
    SimTime timeout = cluster->trace->master.offer_timeout;

    batch->references += batch->count;
    if (batch->count == 0) {
        batch_release(cluster, batch);
        return;
    }
    agenda_send_notice(cluster, (Notice){NOTICE_OFFERS, batch->framework, .batch = batch});
    if (timeout != TIME_FOREVER) {
        batch->references++;
        agenda_add(cluster, cluster->now + timeout, DUE_OFFER_TIMEOUT, batch);
    }
}

static inline const Grant *end_of_run(const Grant *first, const Grant *end)
{
    const Grant *grant = first + 1;

    while (grant != end && grant->framework == first->framework)
        grant++;
    return grant;
}

static void make_offers(Cluster *cluster, const PassResult *pass, uint64_t calls_handled)
{
    Framework *const *const frameworks = cluster->frameworks.at;
    bool all_deliverable = cluster->last_disruption <= calls_handled;

    const Grant *end = pass->grants.at + pass->grants.count;
    for (const Grant *grant = pass->grants.at, *next; grant != end; grant = next) {
        Framework *framework = frameworks[grant->framework];
        next = end_of_run(grant, end);
        if (framework->grant_count == 0)
            *vec_add(cluster->granted) = framework;
        framework->grant_count += (uint32_t)(next - grant);
    }
    VEC_EACH (framework, cluster->granted)
        (*framework)->filling = batch_new(cluster, *framework);
    for (const Grant *grant = pass->grants.at; grant != end;) {
        FrameworkId id = grant->framework;
        Batch *batch = frameworks[id]->filling;
        Offer *offer = batch->offers + batch->count;

        do {
            if (all_deliverable || is_deliverable(cluster, grant, calls_handled))
                *offer++ = (Offer){grant->resources, grant->role, batch, grant->agent, true, OFFER_UNREAD};
        } while (++grant != end && grant->framework == id);
        batch->count = (uint32_t)(offer - batch->offers);
    }
    VEC_EACH (framework, cluster->granted) {
        Batch *batch = g_steal_pointer(&(*framework)->filling);
        OfferRow row;

        (*framework)->grant_count = 0;
        master_begin_row(&row, EVENT_OFFER);
        master_add_to_row(cluster, &row, batch->offers, batch->count, 0);
        master_end_row(cluster, &row);
        send_batch(cluster, batch);
    }
    cluster->granted.count = 0;
}

void master_hear_allocator(Cluster *cluster, const ActorNews *news)
{
    if (!news->pass) {
        master_finish_operation(cluster, &news->operation, news->applied, news->calls_handled);
        return;
    }
    make_offers(cluster, news->pass, news->calls_handled);
    VEC_EACH (offer, news->pass->inverse_offers)
        master_make_inverse_offer(cluster, *offer);
}

void master_rescind(Cluster *cluster, Offer *offer, Reason reason, SimTime refuse)
{
    offer->live = false;
    log_offer(cluster, EVENT_RESCIND, offer, offer->resources)->reason = (uint8_t)reason;
    master_give_back(cluster, offer, offer->resources, refuse);
    offer->batch->references++;
    agenda_send_notice(cluster, (Notice){NOTICE_RESCIND, offer->batch->framework, .offer = offer});
}

static void rescind_in_batch(Cluster *cluster, Batch *batch, AgentId agent, Reason reason)
{
    for (Offer *offer = batch->offers; offer < batch->offers + batch->count; offer++)
        if (offer->live && (agent == NO_ID || offer->agent == agent))
            master_rescind(cluster, offer, reason, 0);
}

void master_rescind_all(Cluster *cluster, const Framework *framework, AgentId agent, Reason reason)
{
    LIST_EACH (Batch, batch, cluster->batches)
        if (!framework || batch->framework == framework)
            rescind_in_batch(cluster, batch, agent, reason);
}

void master_time_out_offers(Cluster *cluster, Batch *batch)
{
    rescind_in_batch(cluster, batch, NO_ID, REASON_OFFER_TIMEOUT);
    batch_release(cluster, batch);
}
