/* How the built-in model answers offers. It takes one batch at a time: it decides at once, from the tasks that wait
 * then, and its answer leaves when its think time is over. */
#include "cluster/framework/framework.h"

static bool holds_offers(const Framework *framework)
{
    return !distribution_is(&framework->spec->hold, 0);
}

unsigned model_habits(const FrameworkSpec *spec)
{
    return spec->avoid_maintenance ? AVOIDS_MAINTENANCE : 0U;
}

/* Gives the slot its turn: as many tasks as fit, or, to spread them, one more. */
static void take_turn(Cluster *cluster, Framework *framework, Slot *slot)
{
    const FrameworkSpec *spec = framework->spec;
    uint32_t most =
        spec->placement == PLACE_SPREAD ? MIN(slot->task_count + 1, spec->tasks_per_offer) : spec->tasks_per_offer;

    if (slot->left->traits & TRAIT_CLAIMED)
        stateful_use_claims(cluster, framework, slot, most);
    if (!framework_avoids(cluster, framework, slot->offer->agent))
        shelves_fill(cluster, framework, slot, most);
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
            try_pool(cluster, framework, held_find(cluster, framework, offer));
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
            held_add(cluster, framework, offer);
    place_tasks(cluster, framework, offers, count);

    uint32_t emptied = old_jobs + (cluster->next_job - first_new_job) - framework->waiting_jobs;
    uint32_t jobs = framework->spec->think.job ? jobs_tried(cluster, framework, emptied) : 0;
    VEC_EACH (slot, cluster->slots) {
        accept_slot(cluster, framework, slot);
        tasks += slot->task_count;
    }

    SimTime thought = think_time(&framework->spec->think, count, jobs, tasks);
    for (Offer *offer = offers, *end = offers + count; offer < end;) {
        Offer *first = offer;

        while (offer < end && offer->state == first->state)
            offer++;
        if (first->state == OFFER_HELD)
            held_set_timers(cluster, framework, first, (uint32_t)(offer - first), cluster->now + thought);
        else if (first->state == OFFER_UNREAD)
            scheduler_decline(framework, first, (uint32_t)(offer - first));
    }
    scheduler_think(cluster, framework, thought);
}

static void speak(Cluster *cluster, Framework *framework)
{
    if (framework->spec->suppress && framework->waiting == 0)
        held_release_all(cluster, framework);
    held_release_due(cluster, framework);
    scheduler_send_replies(cluster, framework);
    if (!framework->left)
        signals_send(cluster, framework);
}

static bool decide_next(Cluster *cluster, Framework *framework)
{
    if (framework->inbox.count > 0) {
        Batch *batch = *fifo_first(framework->inbox);

        fifo_drop_first(framework->inbox);
        decide(cluster, framework, batch);
        batch_release(cluster, batch);
        return true;
    }
    if (!framework->has_new_work || framework->pool_order.length == 0 || framework->waiting == 0)
        return false;
    decide(cluster, framework, NULL);
    return true;
}

static void hear(Cluster *cluster, const Notice *notice)
{
    Framework *framework = notice->framework;

    if (notice->type == NOTICE_OFFERS)
        *fifo_add(framework->inbox) = notice->batch;
    else if (notice->type == NOTICE_RESCIND)
        scheduler_drop_offer(cluster, framework, notice->offer);
    else if (notice->type == NOTICE_FINISHED || notice->type == NOTICE_LOST)
        framework->wants_revive |= framework->spec->revive_on_finish;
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
