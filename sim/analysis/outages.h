/* How long the master went without word from agents, and what that held up. */
#pragma once

#include "events/state.h"

typedef struct {
    double silent_seconds, unregistered_seconds; /* summed over agents */
    SimTime paused;
    uint64_t silent_launches;
    SimTime counted_until;
} Outages;

/* Before @event is applied to @state. */
void outages_see(Outages *outages, const ClusterState *state, const Event *event, SimTime warmup);
