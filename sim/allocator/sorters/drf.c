/* Weighted dominant resource fairness, Mesos's default. */
#include "allocator/sorter.h"

const Sorter drf_sorter = {.plugin = {.name = "drf", .is_in_mesos = true}};
