/* Waiting jobs. Tasks are tried oldest first, and one that does not fit does not block those behind it. Jobs that ask
 * for the same share a shelf, so a long queue costs one test for each shape, not one for each job. */
#include "cluster/framework/framework.h"

#include "resources/demand.h"

static bool belongs_on(const Job *job, const Shelf *shelf)
{
    const JobSpec *a = job->spec;
    const JobSpec *b = shelf->spec;

    return job->demand == shelf->demand && a->role == b->role && a->constraints == b->constraints &&
           a->reserve == b->reserve && a->volume == b->volume;
}

/* The index of the first shelf whose oldest job is no older than @job. */
static uint32_t find(const Framework *framework, JobId job)
{
    uint32_t low = 0;
    uint32_t high = framework->shelves.count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (framework->shelves.at[middle]->oldest < job)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void take_down(Framework *framework, const Shelf *shelf)
{
    if (shelf->rests_until) {
        vec_remove_value(framework->resting, shelf);
        return;
    }

    uint32_t index = find(framework, shelf->oldest);

    vec_remove(framework->shelves, index);
}

static void put_up(Framework *framework, Shelf *shelf)
{
    shelf->oldest = ((Job *)shelf->jobs.head->data)->id;
    if (shelf->rests_until) {
        *vec_add(framework->resting) = shelf;
        return;
    }

    uint32_t index = find(framework, shelf->oldest);
    vec_insert(framework->shelves, index, shelf);
}

static Shelf *find_match(const Job *job, Shelf *const *shelves, uint32_t count)
{
    /* Where shapes are drawn from a continuum, no older shelf would match either. */
    for (uint32_t i = count, tries = 256; i-- > 0 && tries-- > 0;)
        if (belongs_on(job, shelves[i]))
            return shelves[i];
    return NULL;
}

/* A new job is tried at once, so it ends the rest of its shelf. */
void shelves_add(Framework *framework, Job *job)
{
    Shelf *shelf = find_match(job, framework->shelves.at, framework->shelves.count);

    if (!shelf) {
        bounds_lower(&framework->least, job->demand, framework->shelves.count == 0);
        shelf = find_match(job, framework->resting.at, framework->resting.count);
    }
    if (shelf) {
        take_down(framework, shelf);
        shelf->backoff = shelf->rests_until = 0;
    } else {
        shelf = g_new0(Shelf, 1);
        *shelf = (Shelf){.demand = job->demand, .spec = job->spec};
    }

    GList *before = shelf->jobs.tail;
    while (before && ((Job *)before->data)->id > job->id)
        before = before->prev;
    job->shelf = shelf;
    job->shelf_link = (GList){.data = job};
    g_queue_insert_after_link(&shelf->jobs, before, &job->shelf_link);
    put_up(framework, shelf);
    framework->waiting_jobs++;
    if (framework->spec->misfit == MISFIT_STOP)
        list_append(&framework->line, &job->line_link, job);
}

void shelves_remove(Framework *framework, Job *job)
{
    Shelf *shelf = g_steal_pointer(&job->shelf);

    take_down(framework, shelf);
    list_remove(&shelf->jobs, &job->shelf_link);
    if (shelf->jobs.length > 0)
        put_up(framework, shelf);
    else
        g_free(shelf);
    framework->waiting_jobs--;
    if (framework->spec->misfit == MISFIT_STOP)
        list_remove(&framework->line, &job->line_link);
}

SimTime shelves_rest(Framework *framework, SimTime now)
{
    SimTime first_end = TIME_FOREVER;

    VEC_EACH (each, framework->shelves) {
        Shelf *shelf = *each;

        shelf->backoff = CLAMP(2 * shelf->backoff, FIRST_RETRY_BACKOFF, framework->spec->retry_backoff);
        shelf->rests_until = time_add(now, shelf->backoff);
        first_end = MIN(first_end, shelf->rests_until);
        put_up(framework, shelf);
    }
    framework->shelves.count = 0;
    return first_end;
}

SimTime shelves_wake(Framework *framework, SimTime now)
{
    SimTime first_end = TIME_FOREVER;
    uint32_t kept = 0;

    VEC_EACH (each, framework->resting) {
        Shelf *shelf = *each;

        if (shelf->rests_until > now) {
            first_end = MIN(first_end, shelf->rests_until);
            framework->resting.at[kept++] = shelf;
        } else {
            shelf->rests_until = 0;
            bounds_lower(&framework->least, shelf->demand, framework->shelves.count == 0);
            put_up(framework, shelf);
        }
    }
    framework->resting.count = kept;
    return first_end;
}

bool shelves_rule_out(const Cluster *cluster, const Framework *framework, AgentId agent)
{
    const Shelf *shelf;

    for (uint32_t i = 0; (shelf = framework_shelf(framework, i)); i++)
        if (constraints_admit(shelf->spec->constraints, cluster->agents.at[agent].info->attributes))
            return false;
    VEC_EACH (task, framework->claims)
        if (constraints_admit((*task)->job->spec->constraints, cluster->agents.at[agent].info->attributes))
            return false;
    return true;
}

uint32_t shelves_count_before(const Framework *framework, JobId end)
{
    uint32_t count = 0;

    for (uint32_t i = find(framework, end); i-- > 0;)
        for (const GList *link = framework->shelves.at[i]->jobs.head; link && ((Job *)link->data)->id < end;
             link = link->next)
            count++;
    return count;
}

void slot_add(Cluster *cluster, Slot *slot, Task *task, const Resources *taken)
{
    task->agent = slot->offer->agent;
    task->role = slot->offer->role;
    task->next = NULL;
    *(slot->first ? &slot->last->next : &slot->first) = task;
    slot->last = task;
    slot->task_count++;
    slot->left = resources_subtract(cluster->pool, slot->left, taken);
}

void slot_add_next_of(Cluster *cluster, Slot *slot, Job *job, const Resources *taken)
{
    job->shelf->backoff = 0;

    Task *task = job_take_task(cluster, job);
    task->resources = taken;
    slot_add(cluster, slot, task, taken);
    if (job->spec->reserve)
        stateful_prepare(cluster, task, taken);
}

ALWAYS_INLINE const Resources *shelf_fit(Cluster *cluster, const Shelf *shelf, const Slot *slot)
{
    const JobSpec *spec = shelf->spec;

    if ((spec->role && spec->role != slot->offer->role) ||
        (spec->constraints &&
         !constraints_admit(spec->constraints, cluster->agents.at[slot->offer->agent].info->attributes)))
        return NULL;
    return spec->reserve ? stateful_fit(cluster, shelf, slot) : demand_take(cluster->pool, shelf->demand, slot->left);
}

void shelves_fill(Cluster *cluster, Framework *framework, Slot *slot, uint32_t most)
{
    /* A shelf that gives a task stays or moves back, so the index moves only past those that do not fit. */
    for (uint32_t i = 0;
         slot->task_count < most && i < framework->shelves.count && bounds_are_met(&framework->least, slot->left);) {
        const Resources *taken = NULL;

        while (i < framework->shelves.count && !(taken = shelf_fit(cluster, framework->shelves.at[i], slot)))
            i++;
        if (!taken)
            return;
        slot_add_next_of(cluster, slot, framework->shelves.at[i]->jobs.head->data, taken);
    }
}
