/* How the built-in model answers offers. It takes one batch at a time: it decides at once, from the tasks that wait
 * then, and its answer leaves when its think time is over. */
#include "cluster/framework/framework.h"

static bool holds_offers(const Framework *framework)
{
    return !distribution_is(&framework->spec->hold, 0);
}

unsigned model_habits(const FrameworkSpec *spec)
{
    return (spec->avoid_maintenance ? AVOIDS_MAINTENANCE : 0U) |
           (framework_puts_off_launches(spec) ? PUTS_OFF_LAUNCHES : 0U) | (spec->decide_every ? PUTS_OFF_REVIVES : 0U);
}

static bool is_paced(const Framework *framework)
{
    return framework->info.habits & PUTS_OFF_LAUNCHES;
}

static bool may_launch_more(const Cluster *cluster, const Framework *framework)
{
    return framework->waiting > 0 && cluster->launches_left > 0;
}

/* Gives the slot its turn: as many tasks as fit, or, to spread them, one more. */
static void take_turn(Cluster *cluster, Framework *framework, Slot *slot)
{
    const FrameworkSpec *spec = framework->spec;
    uint32_t before = slot->task_count;
    uint32_t more = spec->placement == PLACE_SPREAD ? 1 : cluster->launches_left;
    uint32_t most = before + MIN(more, spec->tasks_per_offer - before);

    if (slot->left->traits & TRAIT_CLAIMED)
        stateful_use_claims(cluster, framework, slot, most);
    if (spec->misfit == MISFIT_SKIP && !framework_avoids(cluster, framework, slot->offer->agent))
        shelves_fill(cluster, framework, slot, most);
    cluster->launches_left -= slot->task_count - before;
    slot->full = slot->task_count < most || most == spec->tasks_per_offer;
}

/* Whether it is worth trying further jobs on it: it still has some of everything that they all ask for. */
static bool has_room(const Framework *framework, const Slot *slot)
{
    return slot->task_count < framework->spec->tasks_per_offer && slot->left != NO_RESOURCES &&
           !(framework->least.names & ~slot->left->names);
}

static void try_slot(Cluster *cluster, Framework *framework, Slot slot)
{
    take_turn(cluster, framework, &slot);
    if (slot.task_count > 0 || framework->spec->misfit == MISFIT_STOP)
        *vec_add(cluster->slots) = slot;
    else if (framework->spec->think.job && !cluster->room_left)
        cluster->room_left = has_room(framework, &slot);
}

static void try_pool(Cluster *cluster, Framework *framework, OfferPool *pool)
{
    Slot slot = {.offer = pool->offers.at[0], .pool = pool, .left = NO_RESOURCES};

    if (pool->round == cluster->round)
        return;
    pool->round = cluster->round;
    VEC_EACH (offer, pool->offers)
        slot.left = resources_add(cluster->pool, slot.left, (*offer)->resources);
    try_slot(cluster, framework, slot);
}

static void take_further_turns(Cluster *cluster, Framework *framework)
{
    for (bool more = true; more && may_launch_more(cluster, framework);) {
        more = false;
        VEC_EACH (slot, cluster->slots)
            if (!slot->full && cluster->launches_left > 0) {
                take_turn(cluster, framework, slot);
                more = true;
            }
    }
}

/* Held offers that no waiting task fitted need another look only when there is new work, or another job is first in
 * line. Returns the first offer that `tasks_per_decision` left untried, or their end. */
static Offer *place_tasks(Cluster *cluster, Framework *framework, Offer *offers, uint32_t count)
{
    bool has_line = framework->spec->misfit == MISFIT_STOP;
    bool tries_held = framework->has_new_work || has_line;
    Offer *offer = offers;

    cluster->round++;
    cluster->slots.count = 0;
    cluster->room_left = false;
    cluster->launches_left = framework->spec->tasks_per_decision;
    for (GList *link = framework->pool_order.head; tries_held && link && may_launch_more(cluster, framework);
         link = link->next)
        try_pool(cluster, framework, link->data);
    for (; offer < offers + count && may_launch_more(cluster, framework); offer++)
        if (offer->state == OFFER_HELD)
            try_pool(cluster, framework, held_find(cluster, framework, offer));
        else if (offer->state == OFFER_UNREAD)
            try_slot(cluster, framework, (Slot){.offer = offer, .left = offer->resources});
    if (has_line)
        line_place(cluster, framework);
    else
        take_further_turns(cluster, framework);
    framework->has_new_work = framework->waiting > 0 && cluster->launches_left == 0;
    return framework->has_new_work ? (has_line ? offers : offer) : offers + count;
}

static void accept_slot(Cluster *cluster, Framework *framework, const Slot *slot)
{
    uint32_t count = slot->pool ? slot->pool->offers.count : 1;

    for (uint32_t i = 0; i < count; i++) {
        Offer *offer = slot->pool ? slot->pool->offers.at[0] : slot->offer;

        if (slot->pool)
            held_remove(cluster, framework, offer);
        offer->state = OFFER_DONE;
        *vec_add(framework->replies) =
            (Reply){offer, framework->spec->refuse_launch, i ? NULL : slot->first, {i ? 0 : count - 1}, 0};
    }
}

/* Jobs are tried oldest first, until the offers are used up. @emptied of them have no task waiting any more. */
static uint32_t jobs_tried(const Cluster *cluster, const Framework *framework, uint32_t emptied)
{
    bool room_left = cluster->room_left;
    JobId end = 0;

    VEC_EACH (slot, cluster->slots) {
        room_left |= has_room(framework, slot);
        for (const Task *task = slot->first; task; task = task->next)
            end = MAX(end, task->job->id + 1);
    }
    return emptied + (room_left ? framework->waiting_jobs : shelves_count_before(framework, end));
}

static SimTime think_time(const ThinkTimes *think, uint32_t offers, uint32_t jobs, uint64_t tasks)
{
    return time_round((double)think->batch + (double)think->offer * offers + (double)think->job * jobs +
                      (double)think->task * (double)tasks);
}

static void hold_offers(Cluster *cluster, Framework *framework, Offer *offers, uint32_t count)
{
    bool keeps_one = framework->spec->second_offer == SECOND_OFFER_DECLINE;

    for (Offer *offer = offers; offer < offers + count; offer++)
        if (offer->state == OFFER_UNREAD && keeps_one && held_find(cluster, framework, offer))
            held_release_both(cluster, framework, offer);
        else if (offer->state == OFFER_UNREAD)
            held_add(cluster, framework, offer);
}

/* Declines the unused offers up to @end, or starts their holds at @answered. */
static void see_to_unused(Cluster *cluster, Framework *framework, Offer *offer, const Offer *end, bool were_tried,
                          SimTime answered)
{
    while (offer < end) {
        Offer *first = offer;

        while (offer < end && offer->state == first->state)
            offer++;

        uint32_t count = (uint32_t)(offer - first);
        if (first->state == OFFER_HELD)
            held_set_timers(cluster, framework, first, count, answered);
        else if (first->state == OFFER_UNREAD && were_tried)
            scheduler_decline(cluster, framework, first, count);
        else if (first->state == OFFER_UNREAD)
            scheduler_decline_untried(framework, first, count);
    }
}

/* With no @batch, it tries new work on the offers that it holds. */
static void decide(Cluster *cluster, Framework *framework, Batch *batch)
{
    Offer none;
    Offer *offers = batch ? batch->offers : &none;
    uint32_t count = batch ? batch->count : 0;
    uint32_t old_jobs = framework->waiting_jobs;
    JobId first_new_job = cluster->next_job; /* backlogs refill meanwhile */
    uint64_t tasks = 0;

    if (holds_offers(framework))
        hold_offers(cluster, framework, offers, count);

    Offer *untried = place_tasks(cluster, framework, offers, count);
    uint32_t emptied = old_jobs + (cluster->next_job - first_new_job) - framework->waiting_jobs;
    uint32_t jobs = framework->spec->think.job ? jobs_tried(cluster, framework, emptied) : 0;
    VEC_EACH (slot, cluster->slots) {
        accept_slot(cluster, framework, slot);
        tasks += slot->task_count;
    }
    framework->wants_revive |= framework->spec->revive_while_waiting && tasks > 0 && framework->waiting > 0;

    SimTime thought = think_time(&framework->spec->think, count, jobs, tasks);
    see_to_unused(cluster, framework, offers, untried, true, cluster->now + thought);
    see_to_unused(cluster, framework, untried, offers + count, false, cluster->now + thought);
    scheduler_think(cluster, framework, thought);
}

/* The offers of batches that it has let pile up join those that it holds, so that one decision sees them all. */
static void hold_for_next_decision(Cluster *cluster, Framework *framework, Batch *batch)
{
    hold_offers(cluster, framework, batch->offers, batch->count);
    see_to_unused(cluster, framework, batch->offers, batch->offers + batch->count, true, cluster->now);
    framework->has_new_work = true;
}

static bool has_work_for_held(const Framework *framework)
{
    return framework->has_new_work && framework->pool_order.length > 0 && framework->waiting > 0;
}

static void speak(Cluster *cluster, Framework *framework)
{
    if (is_paced(framework) && !pace_may_act(cluster, framework))
        return;

    bool lingers = pace_lingers(framework);
    if (framework->spec->suppress && framework->waiting == 0 && !lingers)
        held_release_all(cluster, framework);
    held_release_due(cluster, framework);
    scheduler_send_replies(cluster, framework);
    if (!framework->left && !lingers)
        signals_send(cluster, framework);
    if (is_paced(framework) && framework->inbox.count == 0 && !has_work_for_held(framework))
        pace_settle(cluster, framework);
}

static bool decide_next(Cluster *cluster, Framework *framework)
{
    if (is_paced(framework) && !pace_may_decide(cluster, framework))
        return false;
    if (framework->inbox.count > 0) {
        Batch *batch = *fifo_first(framework->inbox);

        fifo_drop_first(framework->inbox);
        if (framework->inbox.count > 0 && (framework->spec->decide_every || framework->spec->gather) &&
            holds_offers(framework))
            hold_for_next_decision(cluster, framework, batch);
        else
            decide(cluster, framework, batch);
        batch_release(cluster, batch);
        return true;
    }
    if (!has_work_for_held(framework))
        return false;
    decide(cluster, framework, NULL);
    return true;
}

static void hear(Cluster *cluster, const Notice *notice)
{
    Framework *framework = notice->framework;

    if (notice->type == NOTICE_OFFERS) {
        *fifo_add(framework->inbox) = notice->batch;
        if (is_paced(framework))
            pace_hear_offers(cluster, framework);
    } else if (notice->type == NOTICE_RESCIND) {
        scheduler_drop_offer(cluster, framework, notice->offer);
    } else if (notice->type == NOTICE_FINISHED || notice->type == NOTICE_LOST) {
        framework->wants_revive |= framework->spec->revive_on_finish;
    }
}

/* New jobs are noted by the workload, for which a backlog's refill is not new work. */
static void note_job(Cluster *cluster G_GNUC_UNUSED, Job *job, JobChange change)
{
    if (change == JOB_RESTARTED)
        model_note_new_work(job->framework);
}

static void start(Framework *framework)
{
    for (uint32_t i = 0; i < framework->spec->roles.count; i++)
        framework->seats[i].suppressed = signals_wants_silence(framework, i);
    framework->wants_revive = false;
}

const Scheduler model_scheduler = {start, note_job, hear, decide_next, speak};
