/* The core's life, and the way from a call to the code that handles it. */
#include "allocator/allocator.h"

#include "allocator/agents.h"
#include "allocator/filters.h"
#include "allocator/frameworks.h"
#include "allocator/holdings.h"
#include "allocator/maintenance.h"
#include "allocator/quota.h"
#include "allocator/tree.h"

Allocator *allocator_new(const AllocatorConfig *config, ResourcePool *pool, Random random, EventLog *log)
{
    Allocator *allocator = g_new0(Allocator, 1);

    allocator->config = config;
    allocator->pool = pool;
    allocator->random = random;
    allocator->log = log;
    allocator->policy_state = config->policy->state_new ? config->policy->state_new() : NULL;
    allocator->open_group = NO_ID;
    expiry_queue_init(&allocator->expiries);
    if (log)
        log->filters = (FilterSource){filters_describe, allocator};
    return allocator;
}

void allocator_free(Allocator *allocator)
{
    if (allocator->log)
        allocator->log->filters = (FilterSource){0};
    while (allocator->maintenances.count > 0)
        maintenance_reset(allocator, allocator->maintenances.at[0]->agent, false);
    VEC_EACH (agent, allocator->agents)
        vec_free(agent->filters);
    VEC_EACH (details, allocator->details)
        vec_free(details->holdings);
    VEC_EACH (framework, allocator->frameworks)
        g_clear_pointer(framework, frameworks_free_one);
    if (allocator->config->policy->state_free)
        allocator->config->policy->state_free(allocator->policy_state);
    tree_free(allocator);
    expiry_queue_clear(&allocator->expiries);
    lottery_clear(&allocator->lottery);
    free(allocator->agents.at);
    vec_free(allocator->details);
    vec_free(allocator->awake);
    vec_free(allocator->candidates);
    vec_free(allocator->by_name);
    vec_free(allocator->earlier_grants);
    vec_free(allocator->frameworks);
    vec_free(allocator->clients);
    vec_free(allocator->groups);
    vec_free(allocator->spare_groups);
    vec_free(allocator->chains);
    vec_free(allocator->quota_roles);
    vec_free(allocator->amounts);
    vec_free(allocator->maintenances);
    vec_free(allocator->visits);
    vec_free(allocator->result.grants);
    vec_free(allocator->result.inverse_offers);
    vec_free(allocator->next_filter);
    vec_free(allocator->lottery_roles);
    g_free(allocator);
}

void allocator_mark(const Allocator *allocator)
{
    VEC_EACH (agent, allocator->agents) {
        resources_mark(agent->free.open);
        resources_mark(agent->free.reserved);
        resources_mark(agent->last_client ? agent->last_grant : NULL);
        VEC_EACH (filter, agent->filters)
            resources_mark(filter->resources);
    }
    VEC_EACH (details, allocator->details) {
        resources_mark(details->total);
        VEC_EACH (holding, details->holdings) {
            resources_mark(holding->offered);
            resources_mark(holding->used);
        }
    }
    VEC_EACH (grant, allocator->result.grants)
        resources_mark(grant->resources);
}

static SimTime bounded_refuse(SimTime refuse)
{
    return refuse < 0 ? 5 * TIME_SECOND : MIN(refuse, 365 * TIME_DAY);
}

static inline void decline(Allocator *allocator, Client *client, AgentResourcesList per_agent, SimTime refuse,
                           SimTime now)
{
    bool are_first = holdings_decline(allocator, client, per_agent);

    filters_add(allocator, client, per_agent, are_first, bounded_refuse(refuse), now);
}

void allocator_decline(Allocator *allocator, const Call *call, AgentResourcesList per_agent, SimTime now)
{
    allocator->idle_until = 0;
    decline(allocator, frameworks_client(allocator, call->framework, call->role), per_agent, call->refuse, now);
}

void allocator_handle_at_place(Allocator *allocator, Client *client, const Call *call, SimTime now)
{
    if (call->resources == NO_RESOURCES)
        return;
    if (call->type == CALL_DECLINE)
        decline(allocator, client, (AgentResourcesList){&(AgentResources){call->resources, call->agent}, 1},
                call->refuse, now);
    else if (call->type == CALL_LAUNCH)
        holdings_launch(allocator, call->agent, client, call->resources);
    else if (call->type == CALL_FINISH)
        holdings_release(allocator, call->agent, client, NO_RESOURCES, call->resources);
    else
        holdings_add_used(allocator, call->agent, client, call->resources);
}

bool allocator_handle(Allocator *allocator, const Call *call, SimTime now)
{
    allocator->idle_until = 0;
    allocator_show_policy(allocator, call, now);
    switch (call->type) {
    case CALL_DECLINE:
    case CALL_LAUNCH:
    case CALL_FINISH:
    case CALL_ADD_USED:
        allocator_handle_at_place(allocator, frameworks_client(allocator, call->framework, call->role), call, now);
        break;
    case CALL_CONVERT:
        return holdings_convert(allocator, call->agent,
                                call->framework == NO_ID ? NULL
                                                         : frameworks_client(allocator, call->framework, call->role),
                                conversion_of(allocator->pool, call->conversion, call->resources));
    case CALL_SUPPRESS:
    case CALL_REVIVE:
        frameworks_set_suppressed(allocator, call->framework, call->role, call->type == CALL_SUPPRESS);
        break;
    case CALL_ANSWER_INVERSE_OFFER:
        maintenance_answer(allocator, call->agent, call->framework, now + bounded_refuse(call->refuse));
        break;
    case CALL_ADD_AGENT:
        agents_add(allocator, call->agent, call->agent_info, call->resources);
        break;
    case CALL_UPDATE_AGENT:
        agents_update(allocator, call->agent, call->agent_info, call->resources);
        break;
    case CALL_REMOVE_AGENT:
        agents_remove(allocator, call->agent);
        break;
    case CALL_ACTIVATE_AGENT:
    case CALL_DEACTIVATE_AGENT:
        agents_set_active(allocator, call->agent, call->type == CALL_ACTIVATE_AGENT);
        break;
    case CALL_START_MAINTENANCE:
    case CALL_STOP_MAINTENANCE:
        maintenance_reset(allocator, call->agent, call->type == CALL_START_MAINTENANCE);
        agents_request_pass(allocator, call->agent);
        break;
    case CALL_ADD_FRAMEWORK:
        frameworks_add(allocator, call->framework, call->framework_info);
        break;
    case CALL_UPDATE_FRAMEWORK:
        frameworks_update(allocator, call->framework, call->framework_info);
        break;
    case CALL_REMOVE_FRAMEWORK:
        frameworks_remove(allocator, call->framework);
        break;
    case CALL_ACTIVATE_FRAMEWORK:
    case CALL_DEACTIVATE_FRAMEWORK:
        frameworks_set_active(allocator, call->framework, call->type == CALL_ACTIVATE_FRAMEWORK);
        break;
    case CALL_SET_QUOTA:
        quota_set(allocator, call->role, call->quota);
        break;
    case CALL_SET_WEIGHT:
        tree_set_weight(allocator, call->role, call->weight);
        break;
    case CALL_PAUSE:
    case CALL_RESUME:
        break; /* the actor starts passes, or does not */
    case CALL_TYPES:
        g_assert_not_reached();
    }
    return true;
}
