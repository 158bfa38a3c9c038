/* Making offers from a pass's grants, and closing them. */
#pragma once

#include "cluster/master/records.h"

/* Offers, or declines, of one framework that are alike but for their agents and resources. They are logged and posted
 * together. */
typedef struct {
    EventType type;
    FrameworkId framework;
    const RolePath *role;
    SimTime refuse;
    uint32_t count;
    AgentResources per_agent[LONGEST_ROW];
} OfferRow;

/* It is not initialized as a whole, since it is large. */
static inline void master_begin_row(OfferRow *row, EventType type, FrameworkId framework)
{
    row->type = type;
    row->framework = framework;
    row->role = NULL;
    row->refuse = 0;
    row->count = 0;
}

/* Logs and posts what the row has, and leaves it empty. */
void master_end_row(Master *master, OfferRow *row);

/* @calls_handled is how many the allocator had seen when it made the pass. */
void master_make_offers(Master *master, const PassResult *pass, uint64_t calls_handled);

/* NULL unless it is open. It is valid until it is closed. */
Offer *master_find_offer(const Master *master, OfferId id);

/* Closes those of the decline's offers that are open, and adds them to @row. */
void master_decline(Master *master, OfferRow *row, const Answer *decline);

/* Closes an open offer, for an accept, and returns it. */
Grant master_take_offer(Master *master, OfferId id);

/* Frees @held at the allocator. */
void master_give_back(Master *master, const Grant *held, SimTime refuse);

/* Rescinds an open offer. */
void master_rescind(Master *master, OfferId id, Reason reason, SimTime refuse);

/* Rescinds, with no filter, the offers to @framework (NO_ID: any) of @agent (NO_ID: any). */
void master_rescind_all(Master *master, FrameworkId framework, AgentId agent, Reason reason);
void master_time_out_offers(Master *master, MasterBatch *batch);

static inline Event *master_log_held(Master *master, EventType type, const Grant *held)
{
    return event_log_place(master->run->log, type, held->framework, held->role, held->agent, held->resources);
}

/* Loops over the open offers, oldest first, with the id of each in offer##_id. The body may rescind @offer, and must
 * not read it after that. To leave the loop, return. */
#define OPEN_OFFERS_EACH(offer, master)                                                                                \
    LIST_EACH (MasterBatch, offer##_batch, (master)->batches)                                                          \
        for (OfferId offer##_id = offer##_batch->offers.first; batch_find(&offer##_batch->offers, offer##_id);         \
             offer##_id.number++)                                                                                      \
            for (const Offer *offer = master_find_offer(master, offer##_id); offer; offer = NULL)
