#include "cluster/master/offers.h"

#include "cluster/master/mailbox.h"

void master_give_back(Master *master, const Grant *held, SimTime refuse)
{
    Call call = call_at_place(CALL_DECLINE, held->framework, held->role, held->agent, held->resources);

    call.refuse = refuse;
    master_post(master, call);
}

/* Declines are posted as one row even with no short cuts, and the allocator takes them apart. It logs a row's calls
 * before their filters, so the order of events depends on where rows end. */
void master_end_row(Master *master, OfferRow *row)
{
    AgentResourcesList per_agent = {row->per_agent, row->count};
    uint32_t together = context_takes_short_cuts(master->run) ? row->count : 1;

    if (row->count == 0)
        return;

    Call decline = call_for_subscription(CALL_DECLINE, row->framework, row->role);
    row->count = 0;
    for (uint32_t i = 0; i < per_agent.count; i += together) {
        AgentResourcesList part = {per_agent.at + i, together};

        event_log_row(master->run->log, row->type, row->framework, row->role, part)->refuse = row->refuse;
    }
    decline.refuse = row->refuse;
    if (row->type == EVENT_DECLINE) /* an open offer means that the master is up */
        master_note_mail(master, actor_post_declines(master->actor, &decline, per_agent));
}

/* Adds those of the @count offers from @first that are open, and returns how many. A decline closes them. */
static uint32_t add_to_row(Master *master, OfferRow *row, Offer *first, uint32_t count, SimTime refuse)
{
    bool stay_open = row->type == EVENT_OFFER;

    for (Offer *offer = first, *end = first + count; offer < end;) {
        const RolePath *role = offer->role;

        if (!offer->is_open) {
            offer++;
            count--;
            continue;
        }
        if (role != row->role || refuse != row->refuse || row->count == LONGEST_ROW) {
            master_end_row(master, row);
            row->role = role;
            row->refuse = refuse;
        }

        AgentResources *on_agent = row->per_agent + row->count;
        for (const Offer *last = offer + MIN(end - offer, LONGEST_ROW - row->count);
             offer < last && offer->is_open && offer->role == role; offer++) {
            offer->is_open = stay_open;
            *on_agent++ = (AgentResources){offer->resources, offer->agent};
        }
        row->count = (uint32_t)(on_agent - row->per_agent);
    }
    return count;
}

static MasterBatch *batch_new(Master *master, const MasterFramework *framework)
{
    uint32_t slot = slab_add(&master->batch_slab);
    MasterBatch *batch = slab_at(&master->batch_slab, slot);

    batch->offers = (OfferBatch){{master->offers_made, slot}, 0, g_malloc(framework->grant_count * sizeof(Offer))};
    batch->framework = framework->id;
    master->offers_made += framework->grant_count;
    list_append(&master->batches, &batch->link, batch);
    return batch;
}

static void count_closed(Master *master, MasterBatch *batch, uint32_t count)
{
    g_assert(batch->open_count >= count);
    if ((batch->open_count -= count) > 0)
        return;
    g_queue_unlink(&master->batches, &batch->link);
    slab_remove(&master->batch_slab, batch->offers.first.batch_slot);
    g_clear_pointer(&batch->offers.at, g_free);
    batch->offers.count = 0;
    batch->timeout = 0;
}

static void send_batch(Master *master, MasterBatch *batch)
{
    OfferBatch copy = batch->offers;
    SimTime timeout = time_add(master_now(master), master->run->trace->master.offer_timeout);
    OfferRow row;

    if (copy.count == 0) {
        count_closed(master, batch, 0);
        return;
    }
    master_begin_row(&row, EVENT_OFFER, batch->framework);
    batch->open_count = add_to_row(master, &row, copy.at, copy.count, 0);
    master_end_row(master, &row);
    copy.at = g_memdup2(copy.at, copy.count * sizeof(Offer));
    network_send_notice(&master->run->network, &(Notice){NOTICE_OFFERS, batch->framework, .offers = copy});
    batch->timeout = master_set_timer(master, timeout, DUE_OFFER_TIMEOUT, batch);
}

/* Whether the agent and the framework are still fit for an offer that the allocator made before it heard otherwise. */
static bool is_deliverable(Master *master, const Grant *grant, uint64_t calls_handled)
{
    const MasterFramework *framework = master->frameworks.at[grant->framework];
    const Agent *agent = &master->agents.at[grant->agent];

    if (MAX(framework->removed_by_call, agent->removed_by_call) > calls_handled)
        return false; /* that call will release it */
    if (master_connection(master, framework->id)->is_up && agent->active)
        return true;
    master_give_back(master, grant, 0);
    return false;
}

/* Loops over the runs of grants to one framework, each from @first up to @next. */
#define RUNS_EACH(first, next, grants)                                                                                 \
    for (const Grant *first = (grants).at, *next, *end = first + (grants).count;                                       \
         first != end && (next = end_of_run(first, end)); first = next)

static inline const Grant *end_of_run(const Grant *first, const Grant *end)
{
    const Grant *grant = first + 1;

    while (grant != end && grant->framework == first->framework)
        grant++;
    return grant;
}

void master_make_offers(Master *master, const PassResult *pass, uint64_t calls_handled)
{
    MasterFramework *const *const frameworks = master->frameworks.at;
    bool all_deliverable = master->last_disruption <= calls_handled && context_takes_short_cuts(master->run);

    RUNS_EACH (first, next, pass->grants) {
        MasterFramework *framework = frameworks[first->framework];

        if (framework->grant_count == 0)
            *vec_add(master->granted) = framework;
        framework->grant_count += (uint32_t)(next - first);
    }
    VEC_EACH (framework, master->granted)
        (*framework)->filling = batch_new(master, *framework);
    RUNS_EACH (first, next, pass->grants) {
        OfferBatch *offers = &frameworks[first->framework]->filling->offers;
        Offer *offer = offers->at + offers->count;

        for (const Grant *grant = first; grant != next; grant++)
            if (all_deliverable || is_deliverable(master, grant, calls_handled))
                *offer++ = (Offer){grant->resources, grant->role, grant->agent, true};
        offers->count = (uint32_t)(offer - offers->at);
    }
    VEC_EACH (framework, master->granted) {
        (*framework)->grant_count = 0;
        send_batch(master, g_steal_pointer(&(*framework)->filling));
    }
    master->granted.count = 0;
}

/* If the offer's batch has gone, this is another, or is not in use. */
static MasterBatch *batch_of(const Master *master, OfferId id)
{
    return slab_at(&master->batch_slab, id.batch_slot);
}

Offer *master_find_offer(const Master *master, OfferId id)
{
    Offer *offer = batch_find(&batch_of(master, id)->offers, id);

    return offer && offer->is_open ? offer : NULL;
}

void master_decline(Master *master, OfferRow *row, const Answer *decline)
{
    MasterBatch *batch = batch_of(master, decline->first);
    Offer *first = batch_find(&batch->offers, decline->first);

    if (!first)
        return;
    g_assert(batch->framework == row->framework && first + decline->declined <= batch->offers.at + batch->offers.count);
    count_closed(master, batch, add_to_row(master, row, first, decline->declined, decline->refuse));
}

Grant master_take_offer(Master *master, OfferId id)
{
    MasterBatch *batch = batch_of(master, id);
    Offer *offer = master_find_offer(master, id);

    g_assert(offer);

    Grant held = {
        .framework = batch->framework, .agent = offer->agent, .role = offer->role, .resources = offer->resources};
    offer->is_open = false;
    count_closed(master, batch, 1);
    return held;
}

void master_rescind(Master *master, OfferId id, Reason reason, SimTime refuse)
{
    Grant held = master_take_offer(master, id);

    master_log_held(master, EVENT_RESCIND, &held)->reason = (uint8_t)reason;
    master_give_back(master, &held, refuse);
    network_send_notice(&master->run->network,
                        &(Notice){NOTICE_RESCIND, held.framework, .rescinded = {id, held.role, held.agent}});
}

static void rescind_in_batch(Master *master, const MasterBatch *batch, AgentId agent, Reason reason)
{
    const OfferBatch *offers = &batch->offers;

    for (uint32_t i = 0; i < offers->count; i++)
        if (offers->at[i].is_open && (agent == NO_ID || offers->at[i].agent == agent))
            master_rescind(master, offer_id_after(offers->first, i), reason, 0);
}

void master_rescind_all(Master *master, FrameworkId framework, AgentId agent, Reason reason)
{
    LIST_EACH (MasterBatch, batch, master->batches)
        if (framework == NO_ID || batch->framework == framework)
            rescind_in_batch(master, batch, agent, reason);
}

void master_time_out_offers(Master *master, MasterBatch *batch)
{
    if (master->run->agenda.firing == batch->timeout)
        rescind_in_batch(master, batch, NO_ID, REASON_OFFER_TIMEOUT);
}
