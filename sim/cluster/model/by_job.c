#include "cluster/model/by_job.h"

#include "cluster/framework/blocks.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/queues.h"
#include "cluster/framework/threshold.h"
#include "cluster/model/evenly.h"
#include "cluster/model/plan.h"

typedef struct {
    Model *model;
    GSequence *open;      /* the slots that may take more, in the order in which they are tried */
    GHashTable *by_agent; /* the first of its slots; NULL until it is needed */
    Plan plan;
    /* The last gang with no constraints that was not whole, and how many of its tasks had room. */
    const Job *short_gang;
    uint32_t short_gang_room;
    GHashTable *misfits; /* from a spec to its last fresh job that found no place; NULL until there is one */
} Placer;

static int compare_slots(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    const Slot *left = a;
    const Slot *right = b;

    return left->key != right->key ? COMPARE(left->key, right->key) : COMPARE((uintptr_t)left, (uintptr_t)right);
}

static int compare_slot_pointers(const void *a, const void *b)
{
    return compare_slots(*(const Slot *const *)a, *(const Slot *const *)b, NULL);
}

static double key_of(const Model *model, const Slot *slot)
{
    if (model->spec->placement == PLACE_BEST_FIT)
        return fit_size_of(model->framework, slot->left);
    return model->spec->placement == PLACE_SPREAD ? slot->task_count : 0;
}

static bool may_take_more(const Model *model, const Slot *slot)
{
    return !slot->is_hoarded && slot_may_launch(model, slot) &&
           bounds_are_met(queues_get_least(&model->framework->queues), slot->left);
}

/* Takes them all out first, as the sequence must be in order when one goes back. */
static void reorder_touched(Placer *placer)
{
    VEC_EACH (slot, placer->plan.touched)
        g_sequence_remove((*slot)->place);
    VEC_EACH (each, placer->plan.touched) {
        Slot *slot = *each;

        slot->is_touched = false;
        slot->key = key_of(placer->model, slot);
        slot->place = may_take_more(placer->model, slot)
                          ? g_sequence_insert_sorted(placer->open, slot, compare_slots, NULL)
                          : NULL;
    }
    placer->plan.touched.count = 0;
}

static GSequenceIter *first_for(const Placer *placer, const Job *job)
{
    if (placer->model->spec->placement != PLACE_BEST_FIT)
        return g_sequence_get_begin_iter(placer->open);

    Slot too_small = {.key = fit_size_of(job->framework, job->demand) * (1 - 1e-9)};
    return g_sequence_search(placer->open, &too_small, compare_slots, NULL);
}

static void fill(Plan *plan, GSequenceIter *first)
{
    if (fit_groups_peers(plan->job))
        evenly_fill(plan);
    else
        plan_fill(plan, first);
}

/* Whether only its spec and demand say where its next task may go. It has no shared volume and no input. */
static bool is_fresh(const Job *job)
{
    return !job->spec->options->group && (!job_get_peers(job) || peers_count(job_get_peers(job)) == 0);
}

/* Slots only shrink, and peers only close agents. So where a fresh job has found no place, nor will any of its kind. */
static void fill_unless_misfit(Placer *placer, Job *job)
{
    const Job *misfit = placer->misfits ? g_hash_table_lookup(placer->misfits, job->spec) : NULL;
    uint32_t wanted = placer->plan.wanted;

    if (misfit && misfit->demand == job->demand)
        return;
    fill(&placer->plan, first_for(placer, job));
    if (placer->plan.wanted < wanted || !queues_are_many(job->framework) || !is_fresh(job))
        return;
    placer->misfits = placer->misfits ? placer->misfits : g_hash_table_new(NULL, NULL);
    g_hash_table_insert(placer->misfits, (JobSpec *)job->spec, job);
}

static bool is_like_short_gang(const Placer *placer, const Job *job)
{
    const Job *other = placer->short_gang;

    return other && other->demand == job->demand && other->spec->role == job->spec->role &&
           job_waiting_tasks(job) > placer->short_gang_room && context_takes_short_cuts(job->framework->run);
}

/* A gang that has lost a task starts again only when the others are back. */
static void place_gang(Placer *placer, Job *job)
{
    Decision *decision = &placer->model->memory->decision;
    Plan *plan = &placer->plan;

    if (is_like_short_gang(placer, job))
        return;
    fill_unless_misfit(placer, job);
    if (plan->wanted == 0 && job->tasks_out == 0) {
        plan_carry_out(plan);
        return;
    }

    bool hoards = placer->model->spec->gang_hold > 0;
    if (plan->wanted > 0 && !job->spec->constraints && !job->spec->options->group) {
        placer->short_gang = job;
        placer->short_gang_room = hoards ? 0 : plan->steps.count;
    }
    plan->wanted += plan->steps.count;
    plan_drop(plan);
    VEC_EACH (slot, plan->touched)
        (*slot)->is_hoarded = hoards;
    if (hoards && plan->touched.count > 0 && decision->hoarder == NO_ID)
        decision->hoarder = job->id;
}

static bool has_room_somewhere(const Placer *placer, const Job *job)
{
    for (GSequenceIter *at = first_for(placer, job); !g_sequence_iter_is_end(at); at = g_sequence_iter_next(at))
        if (fit_count(job, slot_room(g_sequence_get(at)), 1))
            return true;
    return false;
}

static bool awaits_data(Placer *placer, Job *job)
{
    const JobExtras *extras = job->extras;

    if (blocks_wait_is_over(job))
        return false;
    if (!has_room_somewhere(placer, job))
        return true;
    if (!extras->awaits_data_until)
        blocks_begin_wait(job);
    placer->model->data_wait_ends = MIN(placer->model->data_wait_ends, extras->awaits_data_until);
    return true;
}

static void add_slots_of(Placer *placer, AgentId agent, GSequence *slots)
{
    if (!placer->by_agent) {
        placer->by_agent = g_hash_table_new(NULL, NULL);
        VEC_EACH (slot, placer->plan.slots) {
            (*slot)->next_on_agent = g_hash_table_lookup(placer->by_agent, GUINT_TO_POINTER((*slot)->agent));
            g_hash_table_insert(placer->by_agent, GUINT_TO_POINTER((*slot)->agent), *slot);
        }
    }
    for (Slot *slot = g_hash_table_lookup(placer->by_agent, GUINT_TO_POINTER(agent)); slot; slot = slot->next_on_agent)
        if (slot->place)
            g_sequence_insert_sorted(slots, slot, compare_slots, NULL);
}

static void place_by_volume(Placer *placer, const TaskInfo *volume)
{
    g_autoptr(GSequence) slots = g_sequence_new(NULL);

    add_slots_of(placer, volume->agent, slots);
    plan_fill(&placer->plan, g_sequence_get_begin_iter(slots));
}

/* A small job in a large cluster has its blocks on few of the agents on offer. */
static void place_on_input(Placer *placer, Job *job)
{
    g_autoptr(GSequence) slots = NULL;
    GHashTable *agents = blocks_get_all_agents(job);
    GHashTableIter iterator;
    void *agent;

    if (g_hash_table_size(agents) < placer->plan.slots.count && context_takes_short_cuts(job->framework->run)) {
        slots = g_sequence_new(NULL);
        for (g_hash_table_iter_init(&iterator, agents); g_hash_table_iter_next(&iterator, &agent, NULL);)
            add_slots_of(placer, GPOINTER_TO_UINT(agent), slots);
    }
    placer->plan.only_local = true;
    fill(&placer->plan, slots ? g_sequence_get_begin_iter(slots) : first_for(placer, job));
    placer->plan.only_local = false;
}

static void place_near_input(Placer *placer, Job *job)
{
    Plan *plan = &placer->plan;

    place_on_input(placer, job);
    reorder_touched(placer);
    if (plan_wants_more(plan) && !awaits_data(placer, job))
        fill(plan, first_for(placer, job));
}

/* Returns whether no task of it waits any more. */
static bool place_job(Placer *placer, Job *job)
{
    Plan *plan = &placer->plan;

    plan->job = job;
    plan->wanted = job_waiting_tasks(job);
    if (job->spec->options->gang)
        place_gang(placer, job);
    else if (job_lacks_shared_volume(job))
        plan_settle_on_one_agent(plan, first_for(placer, job));
    else if (job_get_shared_volume(job))
        place_by_volume(placer, job_get_shared_volume(job));
    else if (job->spec->options->input.replicas)
        place_near_input(placer, job);
    else
        fill_unless_misfit(placer, job);
    reorder_touched(placer);
    return plan->wanted == 0;
}

static bool may_go_on(const Placer *placer)
{
    return placer->model->memory->decision.launches_left > 0 && !g_sequence_is_empty(placer->open);
}

static bool slots_may_meet(const Threshold *threshold, void *data)
{
    const Placer *placer = data;
    uint32_t count = 0;

    VEC_EACH (slot, placer->plan.slots)
        if ((*slot)->place && (count += threshold_count_fits(threshold, placer->model->framework, slot_room(*slot))) >=
                                  threshold->launches)
            return true;
    return false;
}

/* A queue whose first job has left moves back, so the index moves only past those that do not fit. */
static void go_through_queues(Placer *placer)
{
    Framework *framework = placer->model->framework;
    JobQueues *queues = &framework->queues;
    QueueWalk walk = {.may_meet = slots_may_meet, .data = placer};

    for (uint32_t i = 0; i < queues->ready.count && may_go_on(placer);)
        if (!place_job(placer, queues->ready.at[i]->jobs.head->data))
            i = queues_walk_on(framework, &walk, i);
}

/* A gang that hoards keeps its place, or the next job would take what it has gathered. */
static void go_through_line(Placer *placer)
{
    const GQueue *line = &placer->model->framework->queues.line;

    while (line->head && may_go_on(placer)) {
        Job *job = line->head->data;

        if (place_job(placer, job))
            continue;
        if (placer->model->memory->decision.hoarder == NO_ID && placer->model->memory->decision.launches_left > 0)
            queues_put_last_in_line(job);
        return;
    }
}

void by_job_place(Model *model)
{
    Placer placer = {.model = model, .open = g_sequence_new(NULL), .plan.model = model};

    VEC_EACH (slot, model->memory->decision.slots)
        if (may_take_more(model, slot)) {
            slot->key = key_of(model, slot);
            *vec_add(placer.plan.slots) = slot;
        }
    if (model->spec->placement != PLACE_PACK)
        vec_sort(placer.plan.slots, compare_slot_pointers);
    VEC_EACH (slot, placer.plan.slots)
        (*slot)->place = g_sequence_append(placer.open, *slot);
    if (model->spec->misfit == MISFIT_STOP)
        go_through_line(&placer);
    else
        go_through_queues(&placer);
    g_sequence_free(placer.open);
    g_clear_pointer(&placer.misfits, g_hash_table_unref);
    g_clear_pointer(&placer.by_agent, g_hash_table_unref);
    plan_clear(&placer.plan);
}
