/* Mesos's mechanism: in each of two stages, every agent of the pass has a turn (turn.h). Here is which agents a pass
 * visits, and in what order. It leaves out those that are asleep. */
#pragma once

#include "allocator/mechanism.h"

extern const Mechanism offer_cycle;
