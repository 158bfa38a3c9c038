#include "cluster/model/slots.h"

#include "cluster/framework/jobs.h"
#include "cluster/framework/queues.h"
#include "cluster/framework/stateful.h"
#include "cluster/framework/threshold.h"

/* Returns the new task's request, for the caller to fill in. */
static TaskRequest *add_task(Model *model, Slot *slot, const Resources *taken)
{
    Decision *decision = &model->memory->decision;
    uint32_t index = decision->tasks.count;

    *(slot->task_count++ > 0 ? &decision->tasks.at[slot->last_task].next : &slot->first_task) = index;
    slot->last_task = index;
    slot->left = resources_deduct(model->framework->run->pool, slot->left, taken);
    return &vec_add(decision->tasks)->request;
}

void slot_add_next_of(Model *model, Slot *slot, Job *job, const Resources *taken)
{
    TaskRequest *request = add_task(model, slot, taken);

    *request = (TaskRequest){TASK_LAUNCH, .task = job_take_task(job, slot->agent, slot->role, taken)};
    if (job->stateful)
        *request = *stateful_reserve(job, &request->task);
}

void slot_add_shared_volume(Model *model, Slot *slot, Job *job, const Resources *disk)
{
    *add_task(model, slot, disk) = *stateful_share_volume(job, slot->agent, slot->role, disk);
}

void slot_make_room_for_executor(const Model *model, Slot *slot)
{
    const Resources *executor = fit_executor(model->framework, slot_room(slot));

    slot->lacks_executor = !executor;
    if (executor)
        slot->left = resources_deduct(model->framework->run->pool, slot->left, executor);
}

void slot_use_claims(Model *model, Slot *slot, uint32_t most)
{
    Framework *framework = model->framework;

    for (uint32_t i = 0; i < framework->claims.count && slot->task_count < most;) {
        const StatefulTask *claim = framework->claims.at[i];
        const TaskInfo *task = &claim->request.task;

        if (task->agent != slot->agent || task->role != slot->role || !resources_contain(slot->left, task->resources) ||
            (claim->phase != STATEFUL_SPENT && !slot_may_launch(model, slot))) {
            i++;
            continue;
        }

        const TaskRequest *request = stateful_use_claim(framework, i);
        *add_task(model, slot, task->resources) = *request;
    }
}

typedef struct {
    const Framework *framework;
    const Slot *slot;
} SlotQuery;

static bool slot_may_meet(const Threshold *threshold, void *data)
{
    const SlotQuery *query = data;

    return threshold_count_fits(threshold, query->framework, slot_room(query->slot)) > 0;
}

void slot_fill(Model *model, Slot *slot, uint32_t most)
{
    JobQueues *queues = &model->framework->queues;
    bool trusts_least = context_takes_short_cuts(model->framework->run);
    QueueWalk walk = {.may_meet = slot_may_meet, .data = &(SlotQuery){model->framework, slot}};

    /* A queue that gives a task stays or moves back, so the index moves only past those that do not fit. */
    for (uint32_t i = 0; slot->task_count < most && i < queues->ready.count;) {
        const Resources *taken = NULL;

        if (trusts_least && !bounds_are_met(queues->least, slot->left))
            return;
        while (i < queues->ready.count && !(taken = slot_fit(model, slot, queues->ready.at[i])))
            i = queues_walk_on(model->framework, &walk, i);
        if (!taken)
            return;
        slot_add_next_of(model, slot, queues->ready.at[i]->jobs.head->data, taken);
    }
}
