/* The offers that a child has, under the numbers by which it knows them. */
#include "base/error.h"
#include "cluster/child/turn.h"

void tickets_issue(Child *child, Batch *batch)
{
    news_offers(child, batch, child->last_id + 1);
    for (Offer *offer = batch->offers; offer < batch->offers + batch->count; offer++) {
        Ticket *ticket = g_new(Ticket, 1);

        *ticket = (Ticket){++child->last_id, offer, NULL};
        g_hash_table_insert(child->tickets, &ticket->id, ticket);
        g_hash_table_insert(child->tickets_by_offer, offer, ticket);
    }
    batch_release(child->cluster, batch);
}

/* The child is not told of an offer that it has answered. */
void tickets_rescind(Child *child, Offer *offer)
{
    const Ticket *ticket = g_hash_table_lookup(child->tickets_by_offer, offer);

    if (ticket) {
        news_rescind(child, ticket->id);
        *vec_add(child->rescinded) = offer;
    } else {
        scheduler_drop_offer(child->cluster, child->framework, offer);
    }
}

Ticket *tickets_find(const Child *child, const json_t *id, GError **error)
{
    int64_t number = json_integer_value(id);
    Ticket *ticket = g_hash_table_lookup(child->tickets, &number);

    if (!json_is_integer(id))
        (void)fail_work(error, "'offers' must hold whole numbers");
    else if (number < 1 || number > child->last_id)
        (void)fail_work(error, "it never had offer %" G_GINT64_FORMAT, number);
    else if (!ticket)
        (void)fail_work(error, "offer %" G_GINT64_FORMAT " has been answered or rescinded", number);
    return ticket;
}

void tickets_remove(Child *child, const Offer *offer)
{
    void *ticket;

    if (g_hash_table_steal_extended(child->tickets_by_offer, offer, NULL, &ticket))
        g_hash_table_remove(child->tickets, &((Ticket *)ticket)->id);
}

void tickets_drop_rescinded(Child *child)
{
    VEC_EACH (offer, child->rescinded) {
        tickets_remove(child, *offer);
        scheduler_drop_offer(child->cluster, child->framework, *offer);
    }
    child->rescinded.count = 0;
}
