#include "record/plugin_facts.h"

void plugin_facts_put(json_t *facts, const AllocatorConfig *config)
{
    json_object_update_new(facts,
                           json_pack("{ss si si si sI}", "filter_policy", config->policy->name, "filter_clock",
                                     config->policy->clock, "role_sorter", config->role_sorter, "framework_sorter",
                                     config->framework_sorter, "backoff_max", (json_int_t)config->backoff_max));
}

bool plugin_facts_get(const json_t *facts, Arena *arena, AllocatorConfig *config)
{
    FilterPolicy *policy = arena_array(arena, FilterPolicy, 1);

    config->policy = policy;
    return json_unpack((json_t *)facts, "{ss si si si sI}", "filter_policy", &policy->name, "filter_clock",
                       &policy->clock, "role_sorter", &config->role_sorter, "framework_sorter",
                       &config->framework_sorter, "backoff_max", &config->backoff_max) == 0 &&
           policy->clock <= CLOCK_BETWEEN_PASSES && config->role_sorter <= SORTER_RANDOM &&
           config->framework_sorter <= SORTER_RANDOM && config->backoff_max >= 0 &&
           config->backoff_max <= TIME_LIMIT + 1;
}
