/* What frameworks send: declines, accepts, suppress and revive. */
#include "cluster/master/master.h"

static void tell(Cluster *cluster, Task *task, NoticeType type)
{
    agenda_send_notice(cluster, (Notice){type, task->job->framework, .task = task});
}

static const Resources *convert(Cluster *cluster, const Offer *offer, ConversionType type, const Resources *named,
                                const Resources *left)
{
    if (!named)
        return left;

    Agent *agent = &cluster->agents.at[offer->agent];
    Conversion conversion = conversion_of(cluster->pool, type, named);
    Call call = call_at_place(CALL_CONVERT, offer->batch->framework->id, offer->role, offer->agent, named);

    call.conversion = type;
    master_post(cluster, call);
    log_offer(cluster, EVENT_CONVERT, offer, named)->conversion = (uint8_t)type;
    agent->total = conversion_apply(cluster->pool, conversion, agent->total);
    return conversion_apply(cluster->pool, conversion, left);
}

/* The agent may have shrunk since the pass that made the offer began. */
static bool agent_has(const Cluster *cluster, const Offer *offer, const Resources *resources)
{
    return resources_contain(cluster->agents.at[offer->agent].total, resources);
}

/* Applies the reply's operations to @left. One that does not fit is dropped, and the rest go on. */
static const Resources *apply_operations(Cluster *cluster, const Reply *reply, const Resources *left)
{
    const Framework *framework = reply->offer->batch->framework;

    for (uint32_t i = 0; i < reply->operations; i++) {
        const Operation *operation = fifo_at(framework->operations, i);
        const Resources *consumed = conversion_of(cluster->pool, operation->type, operation->named).consumed;

        if (resources_contain(left, consumed) && agent_has(cluster, reply->offer, consumed))
            left = convert(cluster, reply->offer, operation->type, operation->named, left);
    }
    return left;
}

/* Makes or releases a stateful task's reservation, and returns what is then left of the offer. */
static const Resources *convert_for_task(Cluster *cluster, const Offer *offer, Task *task, const Resources *left)
{
    bool reserves = task->phase == TASK_RESERVING;
    const Resources *consumed =
        reserves ? conversion_of(cluster->pool, CONVERT_RESERVE, task->reserved).consumed : task->resources;

    if (!agent_has(cluster, offer, consumed)) {
        tell(cluster, task, NOTICE_REFUSED);
        return left;
    }
    tell(cluster, task, NOTICE_CONVERTED);
    if (reserves)
        return convert(cluster, offer, CONVERT_CREATE_VOLUME, task->volume,
                       convert(cluster, offer, CONVERT_RESERVE, task->reserved, left));
    return convert(cluster, offer, CONVERT_UNRESERVE, task->reserved,
                   convert(cluster, offer, CONVERT_DESTROY_VOLUME, task->volume, left));
}

static void give_back_leftover(Cluster *cluster, const Offer *offer, const Resources *resources, SimTime refuse)
{
    if (resources == NO_RESOURCES)
        return;
    log_offer(cluster, EVENT_LEFTOVER, offer, resources)->refuse = refuse;
    master_give_back(cluster, offer, resources, refuse);
}

static void use_offers(Cluster *cluster, const Reply *reply, const Resources *offered)
{
    ResourcePool *pool = cluster->pool;
    const Offer *offer = reply->offer;
    const Resources *left = apply_operations(cluster, reply, offered);
    const Resources *launched = NO_RESOURCES;
    bool converts = reply->operations > 0;

    for (Task *task = reply->tasks; task; task = task->next)
        if (reply->operations > 0 && !resources_contain(left, task->resources)) {
            tell(cluster, task, NOTICE_REFUSED); /* it counted on an operation that was dropped */
        } else if (task->phase == TASK_LAUNCHING) {
            left = resources_subtract(pool, left, task->resources);
            launched = resources_add(pool, launched, task->resources);
            master_launch(cluster, task, REASON_NONE);
        } else {
            left = convert_for_task(cluster, offer, task, left);
            converts = true;
        }
    if (launched != NO_RESOURCES)
        master_post(cluster,
                    call_at_place(CALL_LAUNCH, offer->batch->framework->id, offer->role, offer->agent, launched));

    /* What was just converted goes back with no filter, so that it can be offered at once (MESOS-9616). */
    const Resources *converted = converts ? resources_subtract(pool, left, offered) : NO_RESOURCES;
    give_back_leftover(cluster, offer, converted, 0);
    give_back_leftover(cluster, offer, resources_subtract(pool, left, converted), reply->refuse);
}

/* If any of its offers has been rescinded, the whole accept fails. */
static void accept_offers(Cluster *cluster, const Reply *reply)
{
    const Resources *offered = NO_RESOURCES;
    bool valid = true;

    for (uint32_t i = 0; i <= reply->pooled; i++)
        valid &= reply[i].offer->live;
    for (uint32_t i = 0; i <= reply->pooled; i++) {
        Offer *offer = reply[i].offer;

        if (offer->live && !valid)
            master_rescind(cluster, offer, REASON_INVALID_ACCEPT, 0);
        offer->live = false;
        offered = resources_add(cluster->pool, offered, offer->resources);
    }
    if (valid)
        use_offers(cluster, reply, offered);
    else
        for (Task *task = reply->tasks; task; task = task->next)
            tell(cluster, task, NOTICE_REFUSED);
    fifo_drop(reply->offer->batch->framework->operations, reply->operations);
}

static void receive_replies(Cluster *cluster, const Replies *replies)
{
    OfferRow declines;

    master_begin_row(&declines, EVENT_DECLINE);
    VEC_EACH (reply, *replies) {
        Batch *batch = reply->offer->batch;

        if (reply->tasks || reply->operations > 0) {
            master_end_row(cluster, &declines);
            accept_offers(cluster, reply);
        } else {
            master_add_to_row(cluster, &declines, reply->offer, 1 + reply->following, reply->refuse);
            batch->references -= reply->following;
        }
        batch_release(cluster, batch);
    }
    master_end_row(cluster, &declines);
}

/* One that was on its way when the connection broke is lost. */
static void receive_signal(Cluster *cluster, const Message *signal)
{
    Framework *framework = signal->framework;
    bool suppress = signal->type == TO_MASTER_SUPPRESS;

    if (framework->left || signal->connection != framework->connection)
        return;
    for (uint32_t i = 0; i < framework->spec->roles.count; i++)
        if (!signal->role || signal->role == framework->spec->roles.at[i])
            framework->seats[i].suppressed_at_master = suppress;
    event_log_framework(cluster->log, suppress ? EVENT_SUPPRESS : EVENT_REVIVE, framework->id, signal->role);
    master_post(cluster, call_for_subscription(suppress ? CALL_SUPPRESS : CALL_REVIVE, framework->id, signal->role));
}

/* Answers need no connection to be checked: offers are rescinded when it breaks, and an answer to those does nothing.
 */
void master_receive(Cluster *cluster, const Message *message)
{
    if (message->type == TO_MASTER_REPLIES)
        receive_replies(cluster, &message->replies);
    else if (message->type == TO_MASTER_INVERSE_ANSWER)
        master_receive_inverse_answer(cluster, message);
    else
        receive_signal(cluster, message);
}
