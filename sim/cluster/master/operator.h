/* A trace's events, and among them operators' conversions (MESOS-3977). */
#pragma once

#include "cluster/master/records.h"

void master_play_event(Master *master, const EventSpec *event);

/* The allocator has handled an operator's conversion, as its call of that number. */
void master_finish_operation(Master *master, const Call *operation, bool applied, uint64_t call_number);
