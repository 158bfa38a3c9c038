/* A child's launches and conversions. The master and the allocator trust what reaches them, so all is checked here,
 * against what is left of the offers. */
#include "base/error.h"
#include "cluster/child/turn.h"
#include "resources/demand.h"
#include "resources/text.h"

static Reply *first_reply(const Child *child, const Accept *accept)
{
    return &child->framework->replies.at[accept->reply];
}

static bool join(Child *child, Accept *accept, Ticket *ticket, GError **error)
{
    Offer *offer = ticket->offer;

    if (ticket->accept)
        return fail_work(error, "it has used offer %" G_GINT64_FORMAT " already", ticket->id);
    if (offer->agent != accept->slot.offer->agent || offer->role != accept->slot.offer->role)
        return fail_work(error, "offers that are used together must be of one agent and one role");
    ticket->accept = accept;
    offer->state = OFFER_DONE;
    accept->slot.left = resources_add(child->cluster->pool, accept->slot.left, offer->resources);
    *vec_add(child->framework->replies) = (Reply){.offer = offer, .refuse = child->framework->spec->refuse_launch};
    first_reply(child, accept)->pooled = child->framework->replies.count - 1 - accept->reply;
    return true;
}

static Accept *accept_open(Child *child, Offer *first, const json_t *ids, GError **error)
{
    Accept *accept = g_new(Accept, 1);

    *accept = (Accept){.slot = {.offer = first, .left = NO_RESOURCES}, .reply = child->framework->replies.count};
    g_ptr_array_add(child->accepts, accept);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        Ticket *ticket = tickets_find(child, json_array_get(ids, i), error);

        if (!ticket || !join(child, accept, ticket, error))
            return NULL;
    }
    return accept;
}

static bool check_same_offers(const Child *child, const Accept *accept, const json_t *ids, GError **error)
{
    const Reply *replies = first_reply(child, accept);
    bool is_same = json_array_size(ids) == replies->pooled + 1;

    for (size_t i = 0; is_same && i < json_array_size(ids); i++) {
        const Ticket *ticket = tickets_find(child, json_array_get(ids, i), error);

        if (!ticket)
            return false;
        is_same = ticket->offer == replies[i].offer;
    }
    return is_same || fail_work(error, "an earlier call used one of these offers in another list; repeat that list");
}

Accept *accept_find_or_open(Child *child, const json_t *ids, GError **error)
{
    if (json_array_size(ids) == 0) {
        (void)fail_work(error, "'offers' must be a list of one or more offers");
        return NULL;
    }

    const Ticket *first = tickets_find(child, json_array_get(ids, 0), error);
    if (!first)
        return NULL;
    if (!first->accept)
        return accept_open(child, first->offer, ids, error);
    return check_same_offers(child, first->accept, ids, error) ? first->accept : NULL;
}

static bool fail_too_much(const Child *child, const Accept *accept, const Resources *needed, GError **error)
{
    const char *need = resources_get_text(child->cluster->pool, needed);
    const char *left = resources_get_text(child->cluster->pool, accept->slot.left);

    return fail_work(error, "that is more than it was offered: it needs %s, and %s is left", need,
                     *left ? left : "nothing");
}

static const char *item_objection(ConversionType type, const Item *item, const RolePath *role)
{
    if (item->traits & TRAIT_REVOCABLE)
        return "revocable resources cannot be converted";
    if (type == CONVERT_RESERVE && item->kind->reservation->role != role)
        return "a reservation must be for the role of the offer";
    if ((type == CONVERT_RESERVE || type == CONVERT_UNRESERVE) && item->traits & TRAIT_VOLUME)
        return "a volume can be neither reserved nor unreserved";
    if (type == CONVERT_CREATE_VOLUME && !(item->traits & TRAIT_RESERVED))
        return "a volume must be made of reserved disk";
    return NULL;
}

bool accept_convert(Child *child, Accept *accept, Operation operation, GError **error)
{
    ResourcePool *pool = child->cluster->pool;
    const char *objection = conversion_objection(operation.type, operation.named);

    ITEMS_EACH (item, operation.named)
        if (!objection)
            objection = item_objection(operation.type, item, accept->slot.offer->role);
    if (objection)
        return fail_work(error, "%s", objection);
    if (operation.type == CONVERT_CREATE_VOLUME &&
        operation.named->names != vocabulary_find_name(&pool->vocabulary, "disk"))
        return fail_work(error, "only disk can be made a volume");

    Conversion conversion = conversion_of(pool, operation.type, operation.named);
    if (!resources_contain(accept->slot.left, conversion.consumed))
        return fail_too_much(child, accept, conversion.consumed, error);
    accept->slot.left = conversion_apply(pool, conversion, accept->slot.left);
    *vec_add(accept->operations) = operation;
    return true;
}

static bool check_place(const Child *child, const Offer *offer, const Job *job, GError **error)
{
    const AgentInfo *told = g_hash_table_lookup(child->agents, GUINT_TO_POINTER(offer->agent));

    if (job->spec->role && job->spec->role != offer->role)
        return fail_work(error, "the job is in the role %s, and the offer is for %s", job->spec->role->text,
                         offer->role->text);
    if (!constraints_admit(job->spec->constraints, told->attributes))
        return fail_work(error, "%s does not meet the job's constraints", told->name);
    return true;
}

static bool check_enough(ResourcePool *pool, const Resources *demand, const Resources *resources, GError **error)
{
    /* A volume counts as the disk that it was made of. */
    if (demand_fits(demand, conversion_of(pool, CONVERT_CREATE_VOLUME, resources).consumed))
        return true;

    const char *text = resources_get_text(pool, demand);
    return fail_work(error, "a task of that job needs %s", text);
}

bool accept_launch(Child *child, Accept *accept, Job *job, const Resources *resources, GError **error)
{
    Cluster *cluster = child->cluster;
    const Resources *demand = job_whole_demand(cluster->pool, job);

    if (!check_place(child, accept->slot.offer, job, error) ||
        (resources && !check_enough(cluster->pool, demand, resources, error)))
        return false;

    const Resources *taken = resources ? resources : demand_take(cluster->pool, demand, accept->slot.left);
    if (!taken || !resources_contain(accept->slot.left, taken))
        return fail_too_much(child, accept, taken ? taken : demand, error);

    Task *task = job_take_task(cluster, job);
    task->resources = taken;
    slot_add(cluster, &accept->slot, task, taken);
    if (job_waiting_tasks(job) == 0)
        g_hash_table_remove(child->jobs, GUINT_TO_POINTER(job->number));
    return true;
}

/* The master converts first. That changes nothing, since what a launch took, no later conversion could have. */
void accepts_close(Child *child)
{
    for (guint i = 0; i < child->accepts->len; i++) {
        const Accept *accept = child->accepts->pdata[i];
        Reply *replies = first_reply(child, accept);

        replies->tasks = accept->slot.first;
        replies->operations = accept->operations.count;
        VEC_EACH (operation, accept->operations)
            *fifo_add(child->framework->operations) = *operation;
        for (uint32_t j = 0; j <= replies->pooled; j++)
            tickets_remove(child, replies[j].offer);
    }
    g_ptr_array_set_size(child->accepts, 0);
}

void accept_free(void *object)
{
    Accept *accept = object;

    vec_free(accept->operations);
    g_free(accept);
}
