#include "cluster/master/answers.h"

#include "cluster/master/mailbox.h"
#include "cluster/master/offers.h"
#include "cluster/master/tasks.h"

/* An accept, and where its parts begin in the lists of @all. */
typedef struct {
    FrameworkId framework;
    const Answer *answer;
    const Answers *all;
    uint32_t pooled, conversions, tasks;
} Accept;

static OfferId offer_at(const Accept *accept, uint32_t index)
{
    return index == 0 ? accept->answer->first : accept->all->pooled.at[accept->pooled + index - 1];
}

static void tell(Master *master, FrameworkId framework, const TaskRequest *request, NoticeType type)
{
    Notice notice = notice_of_task(type, framework, &request->task);

    network_send_notice(&master->run->network, &notice);
}

static Grant part_of(const Grant *offered, const Resources *resources)
{
    Grant part = *offered;

    part.resources = resources;
    return part;
}

/* Here and below, @left is what remains of an accept's offers. */
static void convert(Master *master, Grant *left, ConversionType type, const Resources *named)
{
    if (!named)
        return;

    ResourcePool *pool = master->run->pool;
    Agent *agent = &master->agents.at[left->agent];
    Conversion conversion = conversion_of(pool, type, named);
    Call call = call_at_place(CALL_CONVERT, left->framework, left->role, left->agent, named);
    Grant converted = part_of(left, named);

    call.conversion = type;
    master_post(master, call);
    master_log_held(master, EVENT_CONVERT, &converted)->conversion = (uint8_t)type;
    agent->total = conversion_apply(pool, conversion, agent->total);
    left->resources = conversion_apply(pool, conversion, left->resources);
}

/* The agent may have shrunk since the pass that made the offer began. */
static bool agent_has(const Master *master, AgentId agent, const Resources *resources)
{
    return resources_contain(master->agents.at[agent].total, resources);
}

/* One that does not fit is dropped. */
static void try_conversion(Master *master, Grant *left, const ConversionRequest *request)
{
    const Resources *consumed = conversion_of(master->run->pool, request->type, request->named).consumed;

    if (resources_contain(left->resources, consumed) && agent_has(master, left->agent, consumed))
        convert(master, left, request->type, request->named);
}

/* Makes or releases a stateful task's reservation. */
static void convert_for_task(Master *master, Grant *left, const TaskRequest *request)
{
    bool reserves = request->action == TASK_RESERVE;
    const Resources *consumed = reserves ? conversion_of(master->run->pool, CONVERT_RESERVE, request->reserved).consumed
                                         : request->task.resources;

    if (!agent_has(master, left->agent, consumed)) {
        tell(master, left->framework, request, NOTICE_REFUSED);
        return;
    }
    tell(master, left->framework, request, NOTICE_CONVERTED);
    if (reserves) {
        convert(master, left, CONVERT_RESERVE, request->reserved);
        convert(master, left, CONVERT_CREATE_VOLUME, request->volume);
    } else {
        convert(master, left, CONVERT_DESTROY_VOLUME, request->volume);
        convert(master, left, CONVERT_UNRESERVE, request->reserved);
    }
}

static void give_back_leftover(Master *master, Grant leftover, SimTime refuse)
{
    if (leftover.resources == NO_RESOURCES)
        return;
    master_log_held(master, EVENT_LEFTOVER, &leftover)->refuse = refuse;
    master_give_back(master, &leftover, refuse);
}

static void use_offers(Master *master, const Accept *accept, const Grant *offered)
{
    ResourcePool *pool = master->run->pool;
    const Answer *answer = accept->answer;
    const Resources *launched = NO_RESOURCES;
    bool converts = answer->conversions > 0;
    Grant left = *offered;

    for (uint32_t i = 0; i < answer->conversions; i++)
        try_conversion(master, &left, &accept->all->conversions.at[accept->conversions + i]);
    for (uint32_t i = 0; i < answer->tasks; i++) {
        const TaskRequest *request = &accept->all->tasks.at[accept->tasks + i];
        const TaskInfo *task = &request->task;

        g_assert(task->agent == left.agent && task->role == left.role);
        if (answer->conversions > 0 && !resources_contain(left.resources, task->resources)) {
            tell(master, left.framework, request, NOTICE_REFUSED); /* it counted on a conversion that was dropped */
        } else if (request->action == TASK_LAUNCH) {
            left.resources = resources_deduct(pool, left.resources, task->resources);
            launched = resources_add(pool, launched, task->resources);
            master_launch(master, left.framework, task, REASON_NONE);
        } else {
            convert_for_task(master, &left, request);
            converts = true;
        }
    }
    if (launched != NO_RESOURCES)
        master_post(master, call_at_place(CALL_LAUNCH, left.framework, left.role, left.agent, launched));

    /* What was just converted goes back with no filter, so that it can be offered at once (MESOS-9616). */
    const Resources *converted = converts ? resources_subtract(pool, left.resources, offered->resources) : NO_RESOURCES;
    give_back_leftover(master, part_of(&left, converted), 0);
    give_back_leftover(master, part_of(&left, resources_deduct(pool, left.resources, converted)), answer->refuse);
}

static void refuse_accept(Master *master, const Accept *accept)
{
    for (uint32_t i = 0; i <= accept->answer->pooled; i++)
        if (master_find_offer(master, offer_at(accept, i)))
            master_rescind(master, offer_at(accept, i), REASON_INVALID_ACCEPT, 0);
    for (uint32_t i = 0; i < accept->answer->tasks; i++)
        tell(master, accept->framework, &accept->all->tasks.at[accept->tasks + i], NOTICE_REFUSED);
}

/* If any of its offers has been rescinded, the whole accept fails. */
static void receive_accept(Master *master, const Accept *accept)
{
    for (uint32_t i = 0; i <= accept->answer->pooled; i++)
        if (!master_find_offer(master, offer_at(accept, i))) {
            refuse_accept(master, accept);
            return;
        }

    Grant offered = master_take_offer(master, accept->answer->first);
    g_assert(offered.framework == accept->framework);
    for (uint32_t i = 1; i <= accept->answer->pooled; i++) {
        Grant more = master_take_offer(master, offer_at(accept, i));

        g_assert(more.framework == offered.framework && more.agent == offered.agent && more.role == offered.role);
        offered.resources = resources_add(master->run->pool, offered.resources, more.resources);
    }
    use_offers(master, accept, &offered);
}

void master_receive_answers(Master *master, FrameworkId framework, const Answers *answers)
{
    Accept accept = {.framework = framework, .all = answers};
    OfferRow declines;

    master_begin_row(&declines, EVENT_DECLINE, framework);
    VEC_EACH (answer, answers->list) {
        if (answer->declined > 0) {
            master_decline(master, &declines, answer);
            continue;
        }
        master_end_row(master, &declines);
        accept.answer = answer;
        receive_accept(master, &accept);
        accept.pooled += answer->pooled;
        accept.conversions += answer->conversions;
        accept.tasks += answer->tasks;
    }
    master_end_row(master, &declines);
}
