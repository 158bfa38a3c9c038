/* What Mesos has done since 0.27, the fix for MESOS-4302. */
#include "allocator/filter_policy.h"

const FilterPolicy mesos_policy = {.plugin = {.name = "mesos", .is_in_mesos = true}};
