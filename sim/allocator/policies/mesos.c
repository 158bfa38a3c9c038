/* What Mesos has done since 0.27, the fix for MESOS-4302. */
#include "allocator/policy.h"

static SimTime filter_length(void *state G_GNUC_UNUSED, const AllocatorConfig *config, const Decline *decline)
{
    return mesos_filter_length(config, decline->refuse);
}

const FilterPolicy mesos_policy = {
    .name = "mesos",
    .clock = CLOCK_OF_MAILBOX,
    .filter_length = filter_length,
    .goes_by_refuse = true,
};
