#include "trace/allocator_keys.h"

#include "allocator/cost.h"
#include "allocator/policy.h"
#include "base/words.h"
#include "trace/cluster_types.h"

#define TERM(key, help)                                                                                                \
    {                                                                                                                  \
#key, &type_time, offsetof(CostModel, key), "0s", help                                                         \
    }
const Schema cost_schema = {
    "a cost",
    sizeof(CostModel),
    (const Field[]){
        TERM(pass, "For each pass"),
        TERM(agent, "For each agent that a pass covers"),
        TERM(agent_role, "For each such agent, times the roles in the order"),
        TERM(agent_framework, "For each such agent with something free, times the mean number of active, "
                              "unsuppressed frameworks a role"),
        TERM(filter, "For each live filter on an agent with something free"),
        TERM(offer, "For each offer made"),
        TERM(call, "For each call handled"),
        TERM(expiry, "For each filter expiry handled"),
        {"scale", &type_factor, offsetof(CostModel, scale), "1",
         "Multiplies every term. Alone, it scales those of `mesos`"},
        {0},
    },
    NULL,
};

static bool read_cost(Reader *reader, const Yaml *node, const Field *field, void *out)
{
    CostModel *cost = out;
    int which;

    if (node->type != NODE_MAP) {
        if (!field_word(reader, node, field, &which))
            return false;
        *cost = which == 0 ? cost_of_mesos : (CostModel){0};
        return true;
    }
    if (!schema_read(reader, node, &cost_schema, cost))
        return false;
    if (node->count == 1 && yaml_get(node, "scale")) {
        double scale = cost->scale;

        *cost = cost_of_mesos;
        cost->scale = scale;
    }
    return true;
}

static bool read_filter_policy(Reader *reader, const Yaml *node, const Field *field, void *out)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int index;

    for (const FilterPolicy *const *policy = filter_policies; *policy; policy++)
        g_ptr_array_add(names, (char *)(*policy)->name);
    g_ptr_array_add(names, NULL);
    if (!field_word(reader, node,
                    &(Field){.key = field->key, .type = &(FieldType){.words = (const char *const *)names->pdata}},
                    &index))
        return false;
    *(const FilterPolicy **)out = filter_policies[index];
    return true;
}

static const FieldType type_cost = {"or a mapping of terms", read_cost, WORDS("mesos", "none"), &cost_schema};
static const FieldType type_filter_policy = {.name = "filter policy", .read = read_filter_policy};
static const FieldType type_sorter = ENUMERATION("drf", "random");
static const FieldType type_agent_order = ENUMERATION("random", "name");
static const FieldType type_accounting = ENUMERATION("all", "unreserved", "inconsistent");
static const FieldType type_overcommit = ENUMERATION("per-resource", "whole-agent");

#define KEY(key, member, type, fallback, help)                                                                         \
    {                                                                                                                  \
        key, &(type), offsetof(AllocatorConfig, member), fallback, help                                                \
    }
const Schema allocator_schema = {
    "allocator",
    sizeof(AllocatorConfig),
    (const Field[]){
        KEY("allocation_interval", interval, type_interval, "1s", "From the end of one periodic pass to the next tick"),
        KEY("min_allocatable_resources", minimum, type_minimum, "cpus:0.01|mem:32", "No smaller offer is made"),
        KEY("role_sorter", role_sorter, type_sorter, "drf", "The order of roles"),
        KEY("framework_sorter", framework_sorter, type_sorter, "drf", "The order of frameworks within a role"),
        KEY("fair_sharing_excluded_resource_names", unshared_names, type_names, NULL, "Left out of every share"),
        KEY("filter_gpu_resources", filter_gpu_resources, type_flag, "true",
            "Offer agents with GPUs only to frameworks with `gpu_resources`"),
        KEY("region", region, type_name, NULL,
            "Agents in another region are offered only to frameworks with `region_aware`"),
        KEY("agent_order", agent_order, type_agent_order, "random",
            "Mesos shuffles; `name` makes passes repeatable by hand"),
        KEY("filter_policy", policy, type_filter_policy, "mesos", "How long a filter lasts"),
        KEY("backoff_max", backoff_max, type_interval, "10m", "The longest filter that `backoff` doubles to"),
        KEY("share_accounting", share_accounting, type_accounting, "all",
            "How reserved resources count towards shares"),
        KEY("overcommit", overcommit, type_overcommit, "per-resource",
            "What an agent offers when it has shrunk below what is held"),
        KEY("cost", cost, type_cost, "mesos", "How long the allocator's work takes"),
        {0},
    },
    NULL,
};

const FieldType type_allocator = {.name = "mapping", .read = field_mapping, .schema = &allocator_schema};
