/* How a framework answers offers. It takes one batch at a time: it decides at once, from the tasks that wait then, and
 * its answer leaves when its think time is over. */
#include "cluster/framework/framework.h"

static bool holds_offers(const Framework *framework)
{
    return !distribution_is(&framework->spec->hold, 0);
}

void scheduler_decline(Framework *framework, Offer *offer)
{
    SimTime refuse = framework->waiting > 0 ? framework->spec->refuse : framework->spec->refuse_idle;

    offer->state = OFFER_DONE;
    *vec_add(framework->replies) = (Reply){offer, refuse, NULL, 0};
}

/* Gives the slot its turn: as many tasks as fit, or, to spread them, one more. */
static void take_turn(Cluster *cluster, Framework *framework, Slot *slot)
{
    const FrameworkSpec *spec = framework->spec;
    uint32_t most =
        spec->placement == PLACE_SPREAD ? MIN(slot->task_count + 1, spec->tasks_per_offer) : spec->tasks_per_offer;

    if (slot->left->traits & TRAIT_CLAIMED)
        stateful_use_claims(cluster, framework, slot, most);
    shelves_fill(cluster, framework, slot, most);
    slot->full = slot->task_count < most || most == spec->tasks_per_offer;
}

/* Whether it is worth trying further jobs on it: it still has some of everything that they all ask for. */
static bool has_room(const Framework *framework, const Slot *slot)
{
    return slot->task_count < framework->spec->tasks_per_offer && slot->left != NO_RESOURCES &&
           !(framework->least.names & ~resources_names(slot->left));
}

static void try_slot(Cluster *cluster, Framework *framework, Slot slot)
{
    take_turn(cluster, framework, &slot);
    if (slot.task_count > 0)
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

/* Held offers that no waiting task fitted need another look only when there is new work. */
static void place_tasks(Cluster *cluster, Framework *framework, Offer *offers, uint32_t count)
{
    cluster->round++;
    cluster->slots.count = 0;
    cluster->room_left = false;
    for (GList *link = framework->pool_order.head; framework->has_new_work && link && framework->waiting > 0;
         link = link->next)
        try_pool(cluster, framework, link->data);
    framework->has_new_work = false;
    for (Offer *offer = offers; offer < offers + count && framework->waiting > 0; offer++)
        if (offer->state == OFFER_HELD)
            try_pool(cluster, framework, held_find(framework, offer));
        else if (offer->state == OFFER_UNREAD)
            try_slot(cluster, framework, (Slot){.offer = offer, .left = offer->resources});

    for (bool more = true; more && framework->waiting > 0;) {
        more = false;
        VEC_EACH (slot, cluster->slots)
            if (!slot->full) {
                take_turn(cluster, framework, slot);
                more = true;
            }
    }
}

static void accept_slot(Framework *framework, const Slot *slot)
{
    uint32_t count = slot->pool ? slot->pool->offers.count : 1;

    for (uint32_t i = 0; i < count; i++) {
        Offer *offer = slot->pool ? slot->pool->offers.at[0] : slot->offer;

        if (slot->pool)
            held_remove(framework, offer);
        offer->state = OFFER_DONE;
        *vec_add(framework->replies) =
            (Reply){offer, framework->spec->refuse_launch, i ? NULL : slot->first, i ? 0 : count - 1};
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

/* With no @batch, it tries new work on the offers that it holds. */
static void decide(Cluster *cluster, Framework *framework, Batch *batch)
{
    Offer none;
    Offer *offers = batch ? batch->offers : &none;
    uint32_t count = batch ? batch->count : 0;
    uint32_t old_jobs = framework->waiting_jobs;
    JobId first_new_job = cluster->next_job; /* backlogs refill meanwhile */
    uint64_t tasks = 0;

    for (Offer *offer = offers; holds_offers(framework) && offer < offers + count; offer++)
        if (offer->state == OFFER_UNREAD)
            held_add(framework, offer);
    place_tasks(cluster, framework, offers, count);

    uint32_t emptied = old_jobs + (cluster->next_job - first_new_job) - framework->waiting_jobs;
    uint32_t jobs = framework->spec->think.job ? jobs_tried(cluster, framework, emptied) : 0;
    vec_reserve(framework->replies, framework->replies.count + (holds_offers(framework) ? 0 : count));
    VEC_EACH (slot, cluster->slots) {
        accept_slot(framework, slot);
        tasks += slot->task_count;
    }

    SimTime thought = think_time(&framework->spec->think, count, jobs, tasks);
    for (Offer *offer = offers; offer < offers + count; offer++)
        if (offer->state == OFFER_HELD)
            held_set_timer(cluster, framework, offer, cluster->now + thought);
        else if (offer->state == OFFER_UNREAD)
            scheduler_decline(framework, offer);
    if (thought > 0) {
        framework->thinking = true;
        cluster->longest_pause = MAX(cluster->longest_pause, thought);
        event_log_seat(cluster->log, EVENT_THINK, framework->id, NULL)->length = thought;
        agenda_add(cluster, cluster->now + thought, DUE_THOUGHT_ENDS, framework);
    }
}

static void send_replies(Cluster *cluster, Framework *framework)
{
    if (framework->replies.count > 0)
        agenda_send_message(
            cluster, (Message){.type = TO_MASTER_REPLIES, .framework = framework, .replies = framework->replies});
    else
        vec_free(framework->replies);
    framework->replies = (Replies){0};
}

static void speak(Cluster *cluster, Framework *framework)
{
    if (framework->spec->suppress && framework->waiting == 0)
        held_release_all(framework);
    held_release_due(cluster, framework);
    send_replies(cluster, framework);
    if (!framework->left)
        signals_send(cluster, framework);
}

static bool is_done(const Framework *framework)
{
    return framework->spec->stop == STOP_WHEN_DONE && !framework->left && framework->waiting == 0 &&
           framework->live_tasks == 0 && workload_is_over(framework);
}

/* Does whatever there is to do, until it has to think. */
void scheduler_continue(Cluster *cluster, Framework *framework)
{
    while (framework->joined && !framework->thinking) {
        if (framework->inbox.count > 0) {
            Batch *batch = *ring_first(framework->inbox);

            ring_drop_first(framework->inbox);
            decide(cluster, framework, batch);
            batch_release(cluster, batch);
        } else if (framework->has_new_work && framework->pool_order.length > 0 && framework->waiting > 0) {
            decide(cluster, framework, NULL);
        } else {
            speak(cluster, framework);
            if (is_done(framework))
                framework_stop(cluster, framework);
            return;
        }
    }
}

void scheduler_end_thought(Cluster *cluster, Framework *framework)
{
    framework->thinking = false;
    speak(cluster, framework);
    scheduler_continue(cluster, framework);
}

void scheduler_note_new_work(Framework *framework)
{
    framework->has_new_work = true;
    framework->wants_revive |= framework->spec->revive;
}

static void drop_offer(Cluster *cluster, Framework *framework, Offer *offer)
{
    Batch *batch = offer->batch;

    if (offer->state != OFFER_DONE)
        batch->references--; /* the offer's own; the notice still has one */
    if (offer->state == OFFER_HELD)
        held_remove(framework, offer);
    offer->state = OFFER_DONE;
    batch_release(cluster, batch);
}

static void hear_of_task(Cluster *cluster, Framework *framework, Task *task, NoticeType notice)
{
    if (notice == NOTICE_FINISHED || notice == NOTICE_LOST)
        framework->wants_revive |= framework->spec->revive_on_finish;
    if (task->reserved)
        stateful_hear(cluster, task, notice);
    else if (notice == NOTICE_FINISHED)
        task_forget(cluster, task);
    else
        task_wait_again(cluster, task);
}

void scheduler_receive(Cluster *cluster, const Notice *notice)
{
    Framework *framework = notice->framework;

    if (notice->type == NOTICE_OFFERS)
        *ring_add(framework->inbox) = notice->batch;
    else if (notice->type == NOTICE_RESCIND)
        drop_offer(cluster, framework, notice->offer);
    else if (notice->type == NOTICE_INVERSE_OFFER)
        agenda_send_message(
            cluster, (Message){.type = TO_MASTER_INVERSE_ANSWER, .framework = framework, .agent = notice->agent});
    else
        hear_of_task(cluster, framework, notice->task, notice->type);
    /* When several notices come at once, such as the losses of one agent, it reads them all before it acts. */
    if (notice->type != NOTICE_OFFERS && cluster->notices.count > 0 &&
        ring_first(cluster->notices)->framework == framework && heap_first_time(&cluster->agenda) == cluster->now &&
        cluster->agenda.at[0].tag == DUE_NOTICE)
        return;
    scheduler_continue(cluster, framework);
}
