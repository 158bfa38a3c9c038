#include "cluster/model/plan.h"

#include "cluster/framework/blocks.h"
#include "cluster/framework/extras.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/task_groups.h"

void plan_drop(Plan *plan)
{
    ResourcePool *pool = plan->model->framework->run->pool;

    VEC_EACH (step, plan->steps) {
        step->slot->left = resources_add(pool, step->slot->left, step->taken);
        extras_remove_peer(plan->job, step->slot->agent);
    }
    plan->steps.count = 0;
}

void plan_clear(Plan *plan)
{
    vec_free(plan->steps);
    vec_free(plan->touched);
    vec_free(plan->slots);
    g_clear_pointer(&plan->buckets, g_hash_table_unref);
}

void plan_carry_out(Plan *plan)
{
    Decision *decision = &plan->model->memory->decision;
    uint32_t count = plan->steps.count;

    plan_drop(plan);
    for (const PlanStep *step = plan->steps.at; step < plan->steps.at + count; step++) {
        step->slot->is_tied |= count > 1;
        slot_add_next_of(plan->model, step->slot, plan->job, step->taken);
    }
    decision->launches_left -= MIN(count, decision->launches_left);
}

static void touch(Plan *plan, Slot *slot)
{
    if (!slot->is_touched)
        *vec_add(plan->touched) = slot;
    slot->is_touched = true;
}

bool plan_put_next(Plan *plan, Slot *slot)
{
    Job *job = plan->job;
    bool is_gang = job->spec->options->gang;

    if (!plan_wants_more(plan) || (!is_gang && slot->task_count >= plan->model->spec->tasks_per_offer) ||
        (plan->only_local && blocks_find_local(job, slot->agent) == NO_ID))
        return false;

    uint32_t size = job_next_group(job, plan->steps.count);
    if (fit_count(job, slot_room(slot), size) < size)
        return false;
    for (uint32_t i = 0; i < size; i++) {
        const Resources *taken = fit_take(job->framework, job->spec, job->demand, slot_room(slot));

        *vec_add(plan->steps) = (PlanStep){slot, taken};
        slot->left = resources_deduct(job->framework->run->pool, slot->left, taken);
        extras_add_peer(job, slot->agent);
    }
    plan->wanted -= size;
    touch(plan, slot);
    if (!is_gang)
        plan_carry_out(plan);
    return true;
}

static void fill_slot(Plan *plan, Slot *slot)
{
    while (plan_put_next(plan, slot))
        ;
}

/* The slot at @at, which then moves on; or NULL at the end. */
static Slot *next_slot(GSequenceIter **at)
{
    if (g_sequence_iter_is_end(*at))
        return NULL;

    Slot *slot = g_sequence_get(*at);
    *at = g_sequence_iter_next(*at);
    return slot;
}

/* One task on each slot, and then round after round on those that took one. */
static void deal(Plan *plan, GSequenceIter *first)
{
    FIFO(Slot *) again = {0};
    Slot *slot;

    while ((slot = next_slot(&first))) {
        if (plan_put_next(plan, slot))
            *fifo_add(again) = slot;
        if (!plan_wants_more(plan))
            break;
    }
    while (again.count > 0 && plan_wants_more(plan)) {
        slot = *fifo_first(again);
        fifo_drop_first(again);
        if (plan_put_next(plan, slot))
            *fifo_add(again) = slot;
    }
    fifo_free(again);
}

/* As in Mesos, a task needs the volume in its offer, although it leaves it there. */
static void fill_by_volume(Plan *plan, GSequenceIter *first, const TaskInfo *volume)
{
    Slot *slot;

    while ((slot = next_slot(&first)))
        if (resources_contain(slot->left, volume->resources))
            fill_slot(plan, slot);
}

void plan_fill(Plan *plan, GSequenceIter *first)
{
    const TaskInfo *volume = job_get_shared_volume(plan->job);
    Slot *slot;

    if (volume) {
        fill_by_volume(plan, first, volume);
    } else if (plan->model->spec->placement == PLACE_SPREAD) {
        deal(plan, first);
    } else {
        while ((slot = next_slot(&first))) {
            fill_slot(plan, slot);
            if (!plan_wants_more(plan))
                break;
        }
    }
}

/* The first slot with room for all its tasks. Tasks that end can also take turns, on the slot with room for most. */
static Slot *choose_home(const Plan *plan, GSequenceIter *first)
{
    const Job *job = plan->job;
    uint32_t most = job_is_finite(job->spec) ? 0 : plan->wanted - 1;
    Slot *best = NULL;
    Slot *slot;

    while ((slot = next_slot(&first))) {
        Room room = slot_room(slot);
        const Resources *disk = fit_volume(job, room);

        if (!disk || slot->task_count >= plan->model->spec->tasks_per_offer)
            continue;
        room.left = resources_deduct(job->framework->run->pool, room.left, disk);

        uint32_t count = fit_count(job, room, plan->wanted);
        if (count == plan->wanted)
            return slot;
        if (count > most) {
            most = count;
            best = slot;
        }
    }
    return best;
}

void plan_settle_on_one_agent(Plan *plan, GSequenceIter *first)
{
    Slot *slot = choose_home(plan, first);

    if (!slot)
        return;
    slot_add_shared_volume(plan->model, slot, plan->job, fit_volume(plan->job, slot_room(slot)));
    touch(plan, slot);
    fill_slot(plan, slot);
}
