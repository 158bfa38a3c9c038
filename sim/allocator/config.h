/* The allocator's settings. */
#pragma once

#include "base/time.h"
#include "events/members.h"

typedef enum { SORTER_DRF, SORTER_RANDOM } Sorter;
typedef enum { AGENT_ORDER_RANDOM, AGENT_ORDER_NAME } AgentOrder;
typedef enum { ACCOUNT_ALL, ACCOUNT_UNRESERVED, ACCOUNT_INCONSISTENT } ShareAccounting;
typedef enum { OVERCOMMIT_PER_RESOURCE, OVERCOMMIT_WHOLE_AGENT } Overcommit;

typedef struct {
    SimTime pass, agent, agent_role, agent_framework, filter, offer, call, expiry;
    double scale;
} CostModel;

typedef struct FilterPolicy FilterPolicy;

typedef struct {
    SimTime interval;
    const Minimum *minimum;
    Sorter role_sorter, framework_sorter;
    NameSet unshared_names;
    bool filter_gpu_resources;
    const char *region; /* or NULL */
    AgentOrder agent_order;
    const FilterPolicy *policy;
    SimTime backoff_max;
    ShareAccounting share_accounting;
    Overcommit overcommit;
    CostModel cost;
} AllocatorConfig;

/* The capabilities that a framework must have to be offered an agent. */
static inline unsigned config_capabilities_needed(const AllocatorConfig *config, const ResourcePool *pool,
                                                  const AgentInfo *agent, const Resources *total)
{
    bool has_gpus = total->names & vocabulary_find_name(&pool->vocabulary, "gpus");
    bool is_remote = agent->region && g_strcmp0(agent->region, config->region) != 0;

    return (has_gpus && config->filter_gpu_resources ? CAPABLE_OF_GPUS : 0U) | (is_remote ? CAPABLE_OF_REGIONS : 0U);
}
