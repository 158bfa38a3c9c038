#include "cluster/direct/turns.h"

#include "cluster/direct/choice.h"
#include "cluster/direct/draft.h"
#include "cluster/direct/prospects.h"
#include "cluster/direct/thoughts.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/outbox.h"
#include "cluster/framework/queues.h"

/* What quota refused must be tried again wherever there is room, when any task has ended. */
static void settle(const Turn *turn)
{
    Search *search = turn->search;

    if (search->is_held_by_quota) {
        placer_stir(turn->placer);
        return;
    }
    search->settled_at = turn->placer->direct->clock;
    search->settled_before = thoughts_first_job(turn->placer);
    search->picky_is_settled = true;
}

/* The job's queue stays or moves back, which leaves the @present walk right, but none that has passed it. A launch can
 * also open agents to its peers. */
static void note_launch(Placer *placer, const Walk *present, const Job *job)
{
    if (job->is_picky)
        placer_unsettle(placer, true);
    for (Search *search = placer->searches; search < placer->searches + placer->framework->spec->roles.count; search++)
        for (Walk *walk = search->walks; walk < search->walks + G_N_ELEMENTS(search->walks); walk++)
            if (walk != present || job_get_peers(job))
                walk->next_queue = 0;
}

/* A walk stops at a job that is not from @first up to @end. */
typedef struct {
    const Turn *turn;
    JobId first, end;
} Claiming;

static bool may_stop_at(const Threshold *threshold, void *data)
{
    const Claiming *claiming = data;

    return threshold->oldest < claiming->first || threshold->newest >= claiming->end ||
           prospects_may_meet(claiming->turn, threshold);
}

static bool claim_next(const Turn *turn, JobId first, JobId end)
{
    Framework *framework = turn->placer->framework;
    const JobQueues *queues = &framework->queues;
    Walk *walk = &turn->search->walks[turn->for_guarantee];
    QueueWalk skipping = {.may_meet = may_stop_at, .data = &(Claiming){turn, first, end}};

    if (!turn->for_guarantee && draft_claim_reservation(turn))
        return true;
    for (; walk->next_queue < queues->ready.count;
         walk->next_queue = queues_walk_on(framework, &skipping, walk->next_queue)) {
        Job *job = queues->ready.at[walk->next_queue]->jobs.head->data;

        if (job->id < first || job->id >= end)
            return false;
        if ((job->spec->role && job->spec->role != turn->asker.role) ||
            (job->id >= thoughts_first_job(turn->placer) && !thoughts_spare(job)) ||
            !choice_draft(turn, job, prospects_tried_until(turn, job->id, job->is_picky)))
            continue;
        note_launch(turn->placer, walk, job);
        draft_claim(turn, job);
        return true;
    }
    if (!turn->for_guarantee)
        settle(turn);
    return false;
}

bool turn_place_one(const Turn *turn)
{
    draft_begin(&turn->placer->direct->draft);
    return claim_next(turn, 0, NO_ID);
}

static uint32_t count_jobs(const Answers *claims)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < claims->tasks.count; i++)
        count += i == 0 || claims->tasks.at[i].task.id.job != claims->tasks.at[i - 1].task.id.job;
    return count;
}

void turn_decide(const Turn *turn)
{
    Placer *placer = turn->placer;
    Framework *framework = placer->framework;
    const Trace *trace = framework->run->trace;
    const Answers *claims = &framework->outbox;
    /* The longer a decision, the staler its view. So it takes jobs together only if that saves much. */
    bool goes_job_by_job = framework->spec->think.job > framework->spec->think.batch;
    JobId first = 0;
    JobId end = framework->job_table->next_id; /* or it would claim the whole cluster for a backlog */
    Random random = placer->random;

    /* If all began at one agent they would always collide. */
    if (!placer->keeps_cursor)
        placer->cursor = trace->allocator.agent_order == AGENT_ORDER_RANDOM
                             ? (AgentId)random_below(&random, trace->agents.count)
                             : 0;
    draft_begin(&placer->direct->draft);
    while (claims->tasks.count < framework->spec->tasks_per_decision && claim_next(turn, first, end))
        if (goes_job_by_job) {
            first = claims->tasks.at->task.id.job;
            end = first + 1;
        }
    if (claims->tasks.count == 0)
        return;
    placer->random = random;
    placer->keeps_cursor = framework->spec->constraints != NULL;
    placer->is_busy = true;
    placer->hears_at = TIME_FOREVER;
    outbox_think(framework, think_time(&framework->spec->think, 0, count_jobs(claims), claims->tasks.count));
    if (!framework->thinking)
        framework->scheduler.class->speak(placer);
}
