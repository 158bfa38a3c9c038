#include "allocator/plugins.h"

SimTime plugins_longest_filter(const AllocatorConfig *config)
{
    return MAX(config->interval, g_str_equal(config->policy->name, "backoff") ? config->backoff_max : 0);
}

bool plugins_need_patch(const AllocatorConfig *config, const char *key)
{
    return g_str_equal(key, "backoff_max") ||
           (g_str_equal(key, "filter_policy") && !g_str_equal(config->policy->name, "mesos"));
}

const char *plugins_order_caveat(const AllocatorConfig *config)
{
    if (config->role_sorter == SORTER_RANDOM || config->framework_sorter == SORTER_RANDOM)
        return "a random sorter draws its own order anew for each agent";
    return g_str_equal(config->policy->name, "adaptive") ? "the filter policy may put a framework ahead of it" : NULL;
}
