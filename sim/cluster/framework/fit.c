#include "cluster/framework/fit.h"

#include "cluster/framework/task_groups.h"

bool fit_allows(const Job *job, AgentId agent)
{
    const AgentInfo *info = framework_public_agent(job->framework, agent)->info;
    const Peers *peers = job_get_peers(job);
    const TaskInfo *volume = job_get_shared_volume(job);

    return constraints_admit(job->spec->constraints, info->attributes) && !(peers && peers_objection(peers, info)) &&
           (!volume || volume->agent == agent);
}

const Resources *fit_executor(const Framework *framework, Room room)
{
    const Resources *executor = framework->spec->executor;

    if (!executor || network_find_executor(&framework->run->network, framework->id, room.role, room.agent))
        return NO_RESOURCES;
    return demand_take(framework->run->pool, executor, room.left);
}

const Resources *fit_volume(const Job *job, Room room)
{
    ResourcePool *pool = job->framework->run->pool;

    return demand_take(pool, job->spec->options->shared_volume, rule_reservable(pool, room.left, room.role));
}

uint32_t fit_count(const Job *job, Room room, uint32_t most)
{
    const Framework *framework = job->framework;
    const Peers *peers = job_get_peers(job);
    const Resources *taken;
    uint32_t count = 0;

    if (!fit_allows(job, room.agent))
        return 0;
    if (peers)
        most = MIN(most, peers_room(peers, framework_public_agent(framework, room.agent)->info));
    while (count < most && (taken = fit_take(framework, job->spec, job->demand, room)))
        if (++count < most)
            room.left = resources_deduct(framework->run->pool, room.left, taken);
    return count;
}

bool fit_has_room(const Job *job, Room room)
{
    ResourcePool *pool = job->framework->run->pool;
    const Resources *executor = fit_executor(job->framework, room);
    uint32_t size = job_next_group(job, 0);

    if (!executor)
        return false;
    room.left = resources_deduct(pool, room.left, executor);
    if (job_lacks_shared_volume(job)) {
        const Resources *disk = fit_volume(job, room);

        if (!disk)
            return false;
        room.left = resources_deduct(pool, room.left, disk);
    }
    return fit_count(job, room, size) == size;
}

double fit_size_of(const Framework *framework, const Resources *set)
{
    const Quantities *total = &framework->run->trace->total;
    double size = 0;

    NAMES_EACH (name, set->names)
        size += (double)resources_amount(set, (NameId)name) / (double)MAX(total->of[name], 1);
    return size;
}

bool fit_groups_peers(const Job *job)
{
    if (job_get_peers(job))
        VEC_EACH (constraint, job->spec->constraints->of_peers)
            if (constraint->test == PEERS_GROUP_BY)
                return true;
    return false;
}
