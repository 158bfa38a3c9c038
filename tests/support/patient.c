/* No filter is short, whatever the framework asks for. */
#include "allocator/filter_policy.h"

static SimTime least(const PluginContext *context)
{
    return context->settings[0].duration;
}

static SimTime filter_length(const PluginContext *context, const Decline *decline)
{
    return MAX(decline->refuse, least(context));
}

const FilterPolicy patient_policy = {
    .plugin.name = "patient",
    .plugin.settings = {{"least", SETTING_DURATION, "1m", "The shortest filter that `patient` sets"}},
    .filter_length = filter_length,
    .longest_filter = least,
};
