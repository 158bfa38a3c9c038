/* Mesos's weighted random order. */
#include "allocator/sorter.h"

const Sorter random_sorter = {.plugin = {.name = "random", .is_in_mesos = true}, .is_random = true};
