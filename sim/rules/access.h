/* Which agents, and which of their resources, a framework may be offered. */
#pragma once

#include "resources/demand.h"
#include "rules/config.h"

/* The capabilities that a framework must have to be offered an agent. */
static inline unsigned rule_capabilities_needed(const AllocatorConfig *config, const ResourcePool *pool,
                                                const AgentInfo *agent, const Resources *total)
{
    bool has_gpus = total->names & vocabulary_find_name(&pool->vocabulary, "gpus");
    bool is_remote = agent->region && g_strcmp0(agent->region, config->region) != 0;

    return (has_gpus && config->filter_gpu_resources ? CAPABLE_OF_GPUS : 0U) | (is_remote ? CAPABLE_OF_REGIONS : 0U);
}

/* The attributes are looked at only if there are @constraints, since most frameworks have none. */
static inline bool rule_admits(unsigned needed, unsigned capabilities, Constraints *constraints,
                               const AgentInfo *const *agent)
{
    return !(needed & ~capabilities) && (!constraints || constraints_admit(constraints, (*agent)->attributes));
}

/* Whether nothing at all is offered of an agent, given whether more is held there than it has. */
static inline bool rule_shuts_agent(const AllocatorConfig *config, bool is_overcommitted)
{
    return is_overcommitted && config->overcommit == OVERCOMMIT_WHOLE_AGENT;
}

/* Whether every framework that is admitted to the agent may have the whole of @parts. */
static inline bool rule_is_open_to_all(Parts parts)
{
    return parts.reserved == NO_RESOURCES && !(parts.open->traits & TRAIT_REVOCABLE);
}

/* Whether the framework launches nothing on an agent, although it is offered it. */
static inline bool rule_avoids(const FrameworkInfo *framework, bool is_under_maintenance)
{
    return is_under_maintenance && framework->habits & AVOIDS_MAINTENANCE;
}

/* What a framework may have of @parts in @role. */
static inline const Resources *rule_open_to(ResourcePool *pool, Parts parts, const RolePath *role,
                                            unsigned capabilities)
{
    unsigned hidden = (capabilities & CAPABLE_OF_REVOCABLE ? 0U : TRAIT_REVOCABLE) |
                      (capabilities & CAPABLE_OF_REFINEMENT ? 0U : TRAIT_REFINED);

    if (rule_is_open_to_all(parts))
        return parts.open;
    return resources_without(pool, resources_add(pool, parts.open, resources_for_role(pool, parts.reserved, role)),
                             hidden);
}

/* What a stateful task can reserve of @set for @role. */
static inline const Resources *rule_reservable(ResourcePool *pool, const Resources *set, const RolePath *role)
{
    return role_is_default(role) ? NO_RESOURCES : resources_without(pool, set, TRAIT_RESERVED | TRAIT_REVOCABLE);
}

/* What such a task takes of @set for its @demand and its @volume, which may be NULL. NULL if they do not fit. */
static inline const Resources *rule_take_to_reserve(ResourcePool *pool, const Resources *demand,
                                                    const Resources *volume, const Resources *set, const RolePath *role)
{
    const Resources *open = rule_reservable(pool, set, role);
    const Resources *own = demand_take(pool, demand, open);

    if (!own || !volume)
        return own;
    const Resources *disk = demand_take(pool, volume, resources_deduct(pool, open, own));
    return disk ? resources_add(pool, own, disk) : NULL;
}
