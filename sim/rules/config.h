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
    union {
        const FilterPolicy *policy, *filter_policy;
    };
    SimTime backoff_max;
    ShareAccounting share_accounting;
    Overcommit overcommit;
    CostModel cost;
} AllocatorConfig;
