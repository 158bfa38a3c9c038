/* Shares within one step count as equal, so those that have them take turns. */
#include "allocator/sorter.h"

#include <math.h>

static double key(const PluginContext *context, const Standing *standing)
{
    double step = context->settings[0].number;

    return step > 0 ? floor(standing->share / step) : standing->share;
}

const Sorter coarse_sorter = {
    .plugin.name = "coarse",
    .plugin.settings = {{"step", SETTING_NUMBER, "0.1", "The difference in shares that `coarse` sees"}},
    .key = key,
};
