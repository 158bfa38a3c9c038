#include "cluster/framework/threshold.h"

#include "cluster/framework/task_groups.h"

static bool hoards(const Framework *framework)
{
    return framework->spec->gang_hold > 0 && framework->run->trace->allocator.mechanism_type == MECHANISM_OFFERS;
}

/* A gang that hoards has a use for the room of one task. */
LaunchShape launch_shape_of(const Job *job)
{
    if (G_LIKELY(!job->is_picky) || job->spec->volume)
        return (LaunchShape){1, 1, job->spec->volume};
    if (job_lacks_shared_volume(job))
        return (LaunchShape){1, 1, job->spec->options->shared_volume};
    if (job->spec->options->gang)
        return (LaunchShape){1, hoards(job->framework) ? 1 : MAX(job_waiting_tasks(job), 1), NULL};
    return (LaunchShape){job_next_group(job, 0), 1, NULL};
}

/* It stops at an amount that no agent has. */
static inline Amount times(Amount amount, uint32_t count)
{
    Amount product;

    return __builtin_mul_overflow(amount, (Amount)count, &product) ? INT64_MAX / 2 : MIN(product, INT64_MAX / 2);
}

void threshold_of_queue(Threshold *threshold, const JobQueue *queue)
{
    const JobSpec *spec = queue->spec;
    const Resources *demand = queue->demand;
    const Resources *disk = queue->shape.disk ? queue->shape.disk : NO_RESOURCES;
    JobId id = job_id_of_rank(queue->rank);

    *threshold = (Threshold){.names = demand->names | disk->names,
                             .launches = queue->shape.launches,
                             .role = spec->role,
                             .constraints = spec->constraints,
                             .oldest = id,
                             .newest = id,
                             .has_picky = queue->is_picky,
                             .has_backlog = queue->is_of_backlog};
    for (size_t name = 0; name < NARROW_NAMES; name++)
        threshold->amounts[name] = times(demand->amounts[name], queue->shape.tasks) + disk->amounts[name];
    if (G_UNLIKELY(resources_are_wide(demand)))
        threshold->last_amount = times(resources_amount(demand, names_last(threshold->names)), queue->shape.tasks);
}

void threshold_lower(Threshold *threshold, const Threshold *other)
{
    for (size_t name = 0; name < NARROW_NAMES; name++)
        threshold->amounts[name] = MIN(threshold->amounts[name], other->amounts[name]);
    threshold->last_amount = threshold->names == other->names ? MIN(threshold->last_amount, other->last_amount) : 0;
    threshold->names &= other->names;
    threshold->launches = MIN(threshold->launches, other->launches);
    threshold->role = threshold->role == other->role ? threshold->role : NULL;
    threshold->constraints = threshold->constraints == other->constraints ? threshold->constraints : NULL;
    threshold->oldest = MIN(threshold->oldest, other->oldest);
    threshold->newest = MAX(threshold->newest, other->newest);
    threshold->has_picky |= other->has_picky;
    threshold->has_backlog |= other->has_backlog;
}

const Resources *threshold_as_resources(const Threshold *threshold, ResourcePool *pool)
{
    Quantities amounts = {0};
    NameSet names = 0;

    for (unsigned name = 0; name < NARROW_NAMES; name++) {
        amounts.of[name] = times(threshold->amounts[name], threshold->launches);
        names |= amounts.of[name] > 0 ? NAME_BIT(name) : 0;
    }
    if (threshold->last_amount > 0) {
        amounts.of[names_last(threshold->names)] = times(threshold->last_amount, threshold->launches);
        names |= NAME_BIT(names_last(threshold->names));
    }
    return resources_of_quantities(pool, &amounts, names);
}

static inline bool admits(const Threshold *threshold, const Framework *framework, Room room)
{
    Amount signs = 0;

    for (size_t name = 0; name < NARROW_NAMES; name++)
        signs |= room.left->amounts[name] - threshold->amounts[name];
    return signs >= 0 && !(threshold->names & ~room.left->names) &&
           (!threshold->role || threshold->role == room.role) &&
           (!threshold->constraints ||
            constraints_admit(threshold->constraints, framework_public_agent(framework, room.agent)->info->attributes));
}

/* Up to @most. Volumes and claims are no room for anything new. */
static inline Amount count_in(const Resources *set, NameId name, Amount each, Amount most)
{
    Amount amount = resources_amount(set, name);

    if (G_UNLIKELY(set->traits & (TRAIT_VOLUME | TRAIT_CLAIMED)))
        ITEMS_EACH (item, set)
            amount -= item->name == name && item->traits & (TRAIT_VOLUME | TRAIT_CLAIMED) ? item->amount : 0;
    return amount < each ? 0 : most > 1 ? MIN(most, amount / each) : most;
}

uint32_t threshold_count_fits(const Threshold *threshold, const Framework *framework, Room room)
{
    Amount count = admits(threshold, framework, room) ? threshold->launches : 0;

    for (NameId name = 0; name < NARROW_NAMES && count > 0; name++)
        if (threshold->amounts[name] > 0)
            count = count_in(room.left, name, threshold->amounts[name], count);
    if (G_UNLIKELY(threshold->last_amount > 0))
        count = count_in(room.left, names_last(threshold->names), threshold->last_amount, count);
    return (uint32_t)count;
}
