#include "rules/placement.h"

#include "resources/demand.h"

static bool has_own_reservation(const Applicant *applicant, const Resources *set)
{
    const JobState *job = applicant->job;

    if (G_LIKELY(!job || job->waiting_for_home == 0 || !(set->traits & TRAIT_CLAIMED)))
        return false;
    ITEMS_EACH (item, set)
        if (item->kind->claim_job == job->id && item->kind->claim_task < job->task_count &&
            job_task(job, item->kind->claim_task).is == TASK_IS_WAITING &&
            item->kind->reservation->role == applicant->subscription->role)
            return true;
    return false;
}

static bool is_bound_to_home(const Applicant *applicant)
{
    return applicant->job && job_waits_only_for_homes(applicant->job);
}

static const Resources *usable_with(ResourcePool *pool, const Applicant *applicant, const Resources *set,
                                    unsigned capabilities)
{
    const RolePath *role = applicant->subscription->role;

    return applicant->is_stateful ? rule_reservable(pool, set, role)
                                  : rule_open_to(pool, resources_parts(pool, set), role, capabilities);
}

const Resources *rule_usable(ResourcePool *pool, const Applicant *applicant, const Resources *set)
{
    return usable_with(pool, applicant, set, applicant->framework->capabilities);
}

/* What it takes of @set beside its own reservation. NULL if that is not there, or its executor has no room. */
static const Resources *take_at_home(ResourcePool *pool, const Applicant *applicant, const Resources *set)
{
    if (!has_own_reservation(applicant, set))
        return NULL;
    if (!applicant->executor)
        return NO_RESOURCES;
    return demand_take(pool, applicant->executor,
                       rule_open_to(pool, resources_parts(pool, set), applicant->subscription->role,
                                    applicant->framework->capabilities));
}

const Resources *rule_take(ResourcePool *pool, const Applicant *applicant, const Resources *set)
{
    const Resources *at_home = take_at_home(pool, applicant, set);

    if (at_home)
        return at_home;
    return is_bound_to_home(applicant) ? NULL : demand_take(pool, applicant->demand, rule_usable(pool, applicant, set));
}

static Bar bar_of_room(ResourcePool *pool, const Applicant *applicant, const Resources *total, const Resources *unused)
{
    const Resources *demand = applicant->demand;

    if (is_bound_to_home(applicant))
        return has_own_reservation(applicant, total) ? BAR_FULL : BAR_VOLUME;
    if (!demand_fits(demand, unused))
        return demand_fits(demand, total) ||
                       (total->traits & TRAIT_CLAIMED && !resources_are_plainly_short(total, demand))
                   ? BAR_FULL
                   : BAR_TOO_LARGE;

    const Resources *usable = rule_usable(pool, applicant, unused);
    if (usable == unused || demand_fits(demand, usable))
        return BAR_NONE;
    return demand_fits(demand, usable_with(pool, applicant, unused, UINT_MAX)) ? BAR_CAPABILITY : BAR_RESERVED;
}

static bool takes_more_than_a_task(const Applicant *applicant)
{
    const JobState *job = applicant->job;

    return !applicant->is_whole &&
           (applicant->framework->executor || (job && (job->info.group > 1 || job->info.volume)));
}

Applicant applicant_on(ResourcePool *pool, const Applicant *applicant, const AgentState *agent)
{
    const JobState *job = applicant->job;
    Applicant whole = *applicant;

    whole.is_whole = true;
    if (!takes_more_than_a_task(applicant))
        return whole;
    for (uint32_t i = 1; job && i < job_tasks_together(job); i++)
        whole.demand = resources_add(pool, whole.demand, applicant->demand);
    if (job && job->info.volume && job->volume_agent == NO_ID)
        whole.demand = resources_add(pool, whole.demand, job->info.volume);
    if (applicant->framework->executor &&
        !(job && agent_executor(agent, job->framework, applicant->subscription->role))) {
        whole.executor = applicant->framework->executor;
        whole.demand = resources_add(pool, whole.demand, whole.executor);
    }
    return whole;
}

/* A volume shows in its agent's total, and that of an agent that is away in what it last had. */
static bool lacks_shared_volume(const JobState *job, const Resources *total)
{
    if (G_LIKELY(!job || job->volume_agent == NO_ID))
        return false;
    ITEMS_EACH (item, total)
        if (item->kind->claim_job == job->id)
            return false;
    return true;
}

/* For an agent that has room. With @is_home, the task has passed its job's constraints before. */
static Bar bar_of_agent(const AllocatorConfig *config, ResourcePool *pool, const Applicant *applicant,
                        const AgentState *agent, bool is_home)
{
    unsigned needed = rule_capabilities_needed(config, pool, agent->info, agent->total);
    unsigned capabilities = applicant->framework->capabilities;

    if (!rule_admits(needed, capabilities, applicant->subscription->constraints, &agent->info))
        return rule_admits(needed, capabilities, NULL, NULL) ? BAR_CONSTRAINTS : BAR_CAPABILITY;
    if (!is_home && !constraints_admit(applicant->constraints, agent->info->attributes))
        return BAR_CONSTRAINTS;
    if (!is_home && applicant->peers && peers_objection(applicant->peers, agent->info))
        return BAR_PEERS;
    return rule_avoids(applicant->framework, agent->under_maintenance) ? BAR_MAINTENANCE : BAR_NONE;
}

Bar rule_bar(const AllocatorConfig *config, ResourcePool *pool, const Applicant *applicant, const AgentState *agent,
             const Resources *used)
{
    Applicant whole;

    if (!agent->active)
        return BAR_INACTIVE;
    if (lacks_shared_volume(applicant->job, agent->total))
        return BAR_VOLUME;
    if (G_UNLIKELY(takes_more_than_a_task(applicant))) {
        /* An agent on which nothing is used has no executor either. */
        whole = applicant_on(pool, applicant, used == NO_RESOURCES ? &(AgentState){0} : agent);
        applicant = &whole;
    }

    bool is_shut = rule_shuts_agent(config, true) && !resources_contain(agent->total, used);
    const Resources *unused = is_shut ? NO_RESOURCES : resources_subtract(pool, agent->total, used);
    bool is_home = take_at_home(pool, applicant, unused) != NULL;
    Bar bar = is_home ? BAR_NONE : bar_of_room(pool, applicant, agent->total, unused);
    return bar == BAR_NONE ? bar_of_agent(config, pool, applicant, agent, is_home) : bar;
}
