#include "cluster/model/decision.h"

#include "cluster/framework/jobs.h"
#include "cluster/framework/queues.h"
#include "cluster/model/by_job.h"
#include "cluster/model/held.h"
#include "cluster/model/hoard.h"
#include "cluster/model/line.h"
#include "cluster/model/pace.h"
#include "cluster/model/slots.h"

static bool may_launch_more(const Model *model)
{
    return model->framework->waiting > 0 && model->memory->decision.launches_left > 0;
}

/* Gives the slot its turn: as many tasks as fit, or, to spread them, one more. */
static void take_turn(Model *model, Slot *slot)
{
    const FrameworkSpec *spec = model->spec;
    Decision *decision = &model->memory->decision;
    uint32_t before = slot->task_count;
    uint32_t more = spec->placement == PLACE_SPREAD ? 1 : decision->launches_left;
    uint32_t most = before + MIN(more, spec->tasks_per_offer - before);

    if (slot->left->traits & TRAIT_CLAIMED)
        slot_use_claims(model, slot, most);
    if (!decision->gathers_slots && slot_may_launch(model, slot))
        slot_fill(model, slot, most);
    decision->launches_left -= slot->task_count - before;
    slot->full = slot->task_count < most || most == spec->tasks_per_offer;
}

/* Whether it is worth trying further jobs on it: it still has some of everything that they all ask for. */
static bool has_room(const Model *model, const Slot *slot)
{
    return slot->task_count < model->spec->tasks_per_offer && slot->left != NO_RESOURCES &&
           !(queues_get_least(&model->framework->queues)->names & ~slot->left->names);
}

static void try_slot(Model *model, Slot *slot)
{
    Decision *decision = &model->memory->decision;

    if (G_UNLIKELY(model->spec->executor))
        slot_make_room_for_executor(model, slot);
    take_turn(model, slot);
    if (slot->task_count > 0 || decision->gathers_slots)
        *vec_add(decision->slots) = *slot;
    else if (model->spec->think.job && !decision->room_left)
        decision->room_left = has_room(model, slot);
}

static void try_pool(Model *model, OfferPool *pool)
{
    Slot slot = {.pool = pool, .role = pool->role, .agent = pool->agent, .left = NO_RESOURCES};

    if (pool->decision == model->memory->decision.number)
        return;
    pool->decision = model->memory->decision.number;
    for (uint32_t i = 0; i < pool->count; i++)
        slot.left = resources_add(model->framework->run->pool, slot.left, offer_pool_at(pool, i)->resources);
    try_slot(model, &slot);
}

static void try_offer(Model *model, Offer *offer)
{
    if (model->memory->decision.pools_offers)
        try_pool(model, held_find(model, offer->agent, offer->role));
    else
        try_slot(model, &(Slot){.offer = offer, .role = offer->role, .agent = offer->agent, .left = offer->resources});
}

static void take_further_turns(Model *model)
{
    Decision *decision = &model->memory->decision;

    for (bool more = true; more && may_launch_more(model);) {
        more = false;
        VEC_EACH (slot, decision->slots)
            if (!slot->full && decision->launches_left > 0) {
                take_turn(model, slot);
                more = true;
            }
    }
}

static void place_on_gathered(Model *model, bool goes_by_job)
{
    Decision *decision = &model->memory->decision;
    uint32_t used = 0;

    if (goes_by_job)
        by_job_place(model);
    else
        line_place(model);
    VEC_EACH (slot, decision->slots) {
        if (slot->pool)
            slot->pool->is_hoarded = slot->is_hoarded;
        if (slot->task_count > 0)
            decision->slots.at[used++] = *slot;
        else if (goes_by_job && model->spec->misfit == MISFIT_SKIP)
            decision->room_left |= has_room(model, slot);
    }
    decision->slots.count = used;
}

/* Held offers that no waiting task fitted need another look only when there is new work, another job is first in
 * line, or a picky job waits. Returns how many of the batch's offers come before the first that `tasks_per_decision`
 * left untried. */
static uint32_t place_tasks(Model *model, const OfferBatch *batch)
{
    Decision *decision = &model->memory->decision;
    bool goes_by_job = model_goes_by_job(model);
    bool has_line = model->spec->misfit == MISFIT_STOP;
    bool tries_held = model->has_new_work || has_line || model->framework->queues.picky_count > 0;
    uint32_t tried = 0;

    decision->number++;
    decision->slots.count = decision->tasks.count = 0;
    decision->room_left = false;
    decision->gathers_slots = has_line || goes_by_job;
    decision->hoarder = NO_ID;
    decision->launches_left = model->spec->tasks_per_decision;
    for (GList *link = model->pools.head; tries_held && link && may_launch_more(model); link = link->next)
        try_pool(model, link->data);
    for (; tried < batch->count && may_launch_more(model); tried++)
        if (batch->at[tried].is_open)
            try_offer(model, &batch->at[tried]);
    if (decision->gathers_slots)
        place_on_gathered(model, goes_by_job);
    else
        take_further_turns(model);
    model->has_new_work = model->framework->waiting > 0 && decision->launches_left == 0;
    if (!model->has_new_work)
        return batch->count;
    return decision->gathers_slots ? 0 : tried;
}

static void accept_pool(Model *model, OfferBatch *batch, OfferPool *pool, SimTime refuse)
{
    outbox_accept(model->framework, pool->oldest.id, refuse);
    for (uint32_t i = 0; i < pool->count; i++) {
        OfferId id = offer_pool_at(pool, i)->id;
        Offer *in_batch = batch_find(batch, id);

        if (i > 0)
            outbox_add_offer(model->framework, id);
        if (in_batch)
            in_batch->is_open = false;
    }
    held_forget_pool(model, pool);
}

/* What a gang had a use for is to come back at once. */
static void accept_slot(Model *model, OfferBatch *batch, const Slot *slot)
{
    const PlannedTask *tasks = model->memory->decision.tasks.at;
    SimTime refuse = slot->is_hoarded ? 0 : model_limit_filter(model, model->spec->refuse_launch);

    if (slot->pool) {
        accept_pool(model, batch, slot->pool, refuse);
    } else {
        outbox_accept(model->framework, batch_id_of(batch, slot->offer), refuse);
        slot->offer->is_open = false;
    }
    for (uint32_t i = slot->first_task; i != slot->last_task; i = tasks[i].next)
        outbox_add_task(model->framework, &tasks[i].request);
    outbox_add_task(model->framework, &tasks[slot->last_task].request);
}

/* Those with the tasks of gangs and groups come last, as one set that launches whole or not at all. */
static void accept_slots(Model *model, OfferBatch *batch)
{
    const Decision *decision = &model->memory->decision;
    Answers *outbox = &model->framework->outbox;
    uint32_t tied = 0;

    vec_reserve(outbox->tasks, outbox->tasks.count + decision->tasks.count);
    VEC_EACH (slot, decision->slots)
        if (slot->is_tied)
            tied++;
        else
            accept_slot(model, batch, slot);
    if (tied == 0)
        return;
    VEC_EACH (slot, decision->slots)
        if (slot->is_tied)
            accept_slot(model, batch, slot);
    outbox->list.at[outbox->list.count - tied].whole = tied;
}

/* Jobs are tried in order of rank, until the offers are used up. @emptied of them have no task waiting any more. */
static uint32_t jobs_tried(const Model *model, uint32_t emptied)
{
    const Decision *decision = &model->memory->decision;
    const JobQueues *queues = &model->framework->queues;
    bool room_left = decision->room_left;
    uint64_t end = 0;

    VEC_EACH (slot, decision->slots)
        room_left |= has_room(model, slot);
    VEC_EACH (task, decision->tasks)
        end = MAX(end, job_rank(job_of_task(model->framework, task->request.task.id)) + 1);
    return emptied + (room_left ? queues->job_count : queues_count_before(queues, end));
}

static void decline_tried(Model *model, const OfferBatch *batch, const Offer *first, uint32_t count)
{
    uint32_t together = outbox_refuses_by_agent(model->framework) ? 1 : count;

    for (const Offer *offer = first; offer < first + count; offer += together)
        model_decline(model, batch_id_of(batch, offer), together, outbox_refuse_for(model->framework, offer->agent));
}

/* Declines the batch's open offers from @from up to @end, or starts their holds at @answered. */
static void see_to_unused(Model *model, const OfferBatch *batch, uint32_t from, uint32_t end, bool were_tried,
                          SimTime answered)
{
    for (uint32_t next = from; next < end; next++) {
        const Offer *first = &batch->at[next];

        while (next < end && batch->at[next].is_open)
            next++;

        uint32_t count = (uint32_t)(&batch->at[next] - first);
        if (count == 0)
            continue;
        if (model_holds_offers(model))
            held_set_timers(model, batch, first, count, answered);
        else if (model->memory->decision.pools_offers)
            continue; /* hoard_settle() declines those that no gang keeps */
        else if (were_tried)
            decline_tried(model, batch, first, count);
        else
            model_decline(model, batch_id_of(batch, first), count, model->spec->refuse_busy);
    }
}

void decision_make(Model *model, OfferBatch *batch)
{
    Framework *framework = model->framework;
    Decision *decision = &model->memory->decision;
    bool may_hoard = hoard_is_possible(model);
    uint32_t old_jobs = framework->queues.job_count;
    JobId first_new_job = framework->job_table->next_id; /* backlogs refill meanwhile */

    model->data_wait_ends = TIME_FOREVER;
    decision->pools_offers = may_hoard || model_holds_offers(model);
    if (decision->pools_offers)
        held_add(model, batch);
    if (G_UNLIKELY(may_hoard))
        hoard_reconsider(model);

    uint32_t tried = place_tasks(model, batch);
    uint32_t emptied = old_jobs + (framework->job_table->next_id - first_new_job) - framework->queues.job_count;
    uint32_t jobs = model->spec->think.job ? jobs_tried(model, emptied) : 0;
    accept_slots(model, batch);
    model->wants_revive |= model->spec->revive_while_waiting && decision->tasks.count > 0 && framework->waiting > 0;

    SimTime thought = think_time(&model->spec->think, batch->count, jobs, decision->tasks.count);
    see_to_unused(model, batch, 0, tried, true, model_now(model) + thought);
    see_to_unused(model, batch, tried, batch->count, false, model_now(model) + thought);
    if (G_UNLIKELY(may_hoard))
        hoard_settle(model);
    if (G_UNLIKELY(model->data_wait_ends != TIME_FOREVER))
        pace_await_data(model);
    outbox_think(framework, thought);
}

void decision_put_off(Model *model, OfferBatch *batch)
{
    held_add(model, batch);
    see_to_unused(model, batch, 0, batch->count, true, model_now(model));
    model->has_new_work = true;
}
