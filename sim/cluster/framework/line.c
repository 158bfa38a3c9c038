/* Placement for `misfit: stop`. Waiting jobs stand in one line, and only its head is tried. */
#include "cluster/framework/framework.h"

/* The first slot with room for a task of @shelf, going round from @from. NULL if there is none. */
static Slot *find_slot(Cluster *cluster, const Framework *framework, const Shelf *shelf, uint32_t from,
                       const Resources **taken)
{
    for (uint32_t i = 0; i < cluster->slots.count; i++) {
        Slot *slot = &cluster->slots.at[(from + i) % cluster->slots.count];

        if (slot->task_count < framework->spec->tasks_per_offer &&
            !framework_avoids(cluster, framework, slot->offer->agent) && (*taken = shelf_fit(cluster, shelf, slot)))
            return slot;
    }
    return NULL;
}

static void fill_slots(Cluster *cluster, Framework *framework)
{
    bool spreads = framework->spec->placement == PLACE_SPREAD;
    JobId last = NO_ID;
    uint32_t from = 0;

    for (; framework->line.head && cluster->launches_left > 0; cluster->launches_left--) {
        Job *job = framework->line.head->data;
        const Resources *taken;
        Slot *slot = find_slot(cluster, framework, job->shelf, spreads || job->id == last ? from : 0, &taken);

        if (!slot) {
            list_remove(&framework->line, &job->line_link);
            list_append(&framework->line, &job->line_link, job);
            return;
        }
        last = job->id;
        from = (uint32_t)(slot - cluster->slots.at) + spreads;
        slot_add_next_of(cluster, slot, job, taken);
    }
}

void line_place(Cluster *cluster, Framework *framework)
{
    uint32_t used = 0;

    if (cluster->slots.count > 0)
        fill_slots(cluster, framework);
    VEC_EACH (slot, cluster->slots)
        if (slot->task_count > 0)
            cluster->slots.at[used++] = *slot;
    cluster->slots.count = used;
}
