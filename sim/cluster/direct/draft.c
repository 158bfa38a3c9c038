#include "cluster/direct/draft.h"

#include "cluster/framework/extras.h"
#include "cluster/framework/fit.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/outbox.h"
#include "cluster/framework/stateful.h"
#include "cluster/framework/task_groups.h"

static Draft *draft_of(const Turn *turn)
{
    return &turn->placer->direct->draft;
}

static ResourcePool *pool_of(const Turn *turn)
{
    return turn->placer->direct->run->pool;
}

void draft_begin(Draft *draft)
{
    draft->number++;
    draft->plain = NO_RESOURCES;
}

static DraftAgent *agent_in_draft(const Turn *turn, AgentId id)
{
    const Framework *framework = turn->placer->framework;
    Draft *draft = draft_of(turn);
    DraftAgent *agent = &draft->agents.at[id];

    if (agent->number == draft->number)
        return agent;

    const Resources *room = board_room(turn->board, turn->asker, id);
    const Resources *executor = fit_executor(framework, (Room){id, turn->asker.role, room});
    bool is_usable = room != NO_RESOURCES && executor &&
                     !rule_avoids(&framework->info, framework_public_agent(framework, id)->under_maintenance);
    *agent = (DraftAgent){draft->number, is_usable ? resources_deduct(pool_of(turn), room, executor) : NULL, executor};
    return agent;
}

const Resources *draft_left_on(const Turn *turn, AgentId agent)
{
    return agent_in_draft(turn, agent)->left;
}

static Room room_on(const Turn *turn, AgentId agent)
{
    return (Room){agent, turn->asker.role, draft_left_on(turn, agent)};
}

static void take(const Turn *turn, DraftAgent *agent, const Resources *taken)
{
    ResourcePool *pool = pool_of(turn);
    Draft *draft = draft_of(turn);
    const Resources *whole = resources_add(pool, taken, agent->executor);

    agent->left = resources_deduct(pool, agent->left, taken);
    agent->executor = NO_RESOURCES;
    if (board_has_quota(turn->board))
        draft->plain = resources_add(pool, draft->plain, resources_without(pool, whole, TRAITS_NOT_PLAIN));
}

static void add_step(const Turn *turn, const Job *job, AgentId id, const Resources *taken, bool is_volume)
{
    Draft *draft = draft_of(turn);
    DraftAgent *agent = agent_in_draft(turn, id);

    *vec_add(draft->steps) = (DraftStep){id, is_volume, taken, *agent, draft->plain};
    take(turn, agent, taken);
    if (job->extras && !is_volume)
        extras_add_peer(job, id);
}

void draft_undo(const Turn *turn, const Job *job, uint32_t count)
{
    Draft *draft = draft_of(turn);

    while (draft->steps.count > count) {
        const DraftStep *step = &draft->steps.at[--draft->steps.count];

        draft->agents.at[step->agent] = step->before;
        draft->plain = step->plain_before;
        if (job->extras && !step->is_volume)
            extras_remove_peer(job, step->agent);
    }
}

static bool quota_allows(const Turn *turn)
{
    bool allows = board_allows(turn->board, turn->asker, draft_of(turn)->plain, turn->for_guarantee);

    turn->search->is_held_by_quota |= !allows && !turn->for_guarantee;
    return allows;
}

static bool add_tasks(const Turn *turn, const Job *job, AgentId agent, uint32_t count)
{
    uint32_t before = draft_of(turn)->steps.count;

    if (fit_count(job, room_on(turn, agent), count) < count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        add_step(turn, job, agent, fit_take(job->framework, job->spec, job->demand, room_on(turn, agent)), false);
    if (quota_allows(turn))
        return true;
    draft_undo(turn, job, before);
    return false;
}

/* Tasks that end can take turns beside the volume. Others must all fit. */
static bool add_volume_and_tasks(const Turn *turn, const Job *job, AgentId agent)
{
    const Resources *disk = fit_volume(job, room_on(turn, agent));
    uint32_t count = 0;

    if (!disk)
        return false;
    add_step(turn, job, agent, disk, true);
    while (count < job_waiting_tasks(job) && add_tasks(turn, job, agent, 1))
        count++;
    if (count >= (job_is_finite(job->spec) ? 1 : job_waiting_tasks(job)))
        return true;
    draft_undo(turn, job, 0);
    return false;
}

bool draft_add(const Turn *turn, const Job *job, AgentId agent)
{
    const TaskInfo *volume = job_get_shared_volume(job);
    const Resources *left = draft_left_on(turn, agent);

    if (!left || (volume && !resources_contain(left, volume->resources)))
        return false;
    if (job_lacks_shared_volume(job))
        return add_volume_and_tasks(turn, job, agent);
    return add_tasks(turn, job, agent, job_next_group(job, draft_of(turn)->steps.count));
}

static TaskRequest request_for(const Turn *turn, Job *job, const DraftStep *step)
{
    if (step->is_volume)
        return *stateful_share_volume(job, step->agent, turn->asker.role, step->taken);

    TaskRequest request = {TASK_LAUNCH, .task = job_take_task(job, step->agent, turn->asker.role, step->taken)};
    return job->stateful ? *stateful_reserve(job, &request.task) : request;
}

static int compare_agents(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return COMPARE(((const TaskRequest *)a)->task.agent, ((const TaskRequest *)b)->task.agent);
}

void draft_claim(const Turn *turn, Job *job)
{
    Draft *draft = draft_of(turn);
    Answers *outbox = &turn->placer->framework->outbox;
    uint32_t first_claim = outbox->list.count;
    uint32_t count = draft->steps.count;
    TaskRequest *requests = vec_extend(outbox->tasks, count);

    /* Each task joins its peers again as it is taken. */
    VEC_EACH (step, draft->steps)
        if (job->extras && !step->is_volume)
            extras_remove_peer(job, step->agent);
    for (uint32_t i = 0; i < count; i++)
        requests[i] = request_for(turn, job, &draft->steps.at[i]);
    draft->steps.count = 0;
    if (count > 1)
        g_qsort_with_data(requests, (gint)count, sizeof *requests, compare_agents, NULL);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || requests[i].task.agent != requests[i - 1].task.agent)
            *vec_add(outbox->list) = (Answer){0};
        vec_last(outbox->list).tasks++;
    }
    outbox->list.at[first_claim].whole = outbox->list.count - first_claim;
}

/* A launch may need an executor, and quota may refuse that. */
static bool take_reservation(const Turn *turn, const StatefulTask *claim)
{
    const TaskInfo *task = &claim->request.task;
    Draft *draft = draft_of(turn);

    if (claim->phase == STATEFUL_SPENT)
        return resources_contain(board_room(turn->board, turn->asker, task->agent), task->resources);

    DraftAgent *agent = agent_in_draft(turn, task->agent);
    DraftAgent before = *agent;
    const Resources *plain_before = draft->plain;
    if (!agent->left || !resources_contain(agent->left, task->resources))
        return false;
    take(turn, agent, task->resources);
    if (quota_allows(turn))
        return true;
    *agent = before;
    draft->plain = plain_before;
    return false;
}

bool draft_claim_reservation(const Turn *turn)
{
    Framework *framework = turn->placer->framework;

    for (uint32_t i = 0; i < framework->claims.count; i++) {
        const StatefulTask *claim = framework->claims.at[i];

        if (claim->request.task.role == turn->asker.role && take_reservation(turn, claim)) {
            *vec_add(framework->outbox.list) = (Answer){0};
            outbox_add_task(framework, stateful_use_claim(framework, i));
            return true;
        }
    }
    return false;
}
