#include "analysis/outages.h"

/* Time is added up only at these, so that rounding does not depend on what else happens. */
static bool ends_a_spell(const Event *event)
{
    return event_in(event, CLASS_OUTAGE) || event->type == EVENT_AGENT_REMOVED || event->type == EVENT_MASTER_FAILED ||
           event->type == EVENT_END;
}

void outages_see(Outages *outages, const ClusterState *state, const Event *event, SimTime warmup)
{
    if (event->time < warmup)
        return;
    if (state->silent_agents > 0 && event->type == EVENT_LAUNCH)
        outages->silent_launches += state->agents.at[event->agent].silent;
    if (!ends_a_spell(event))
        return;

    SimTime span = event->time - MAX(outages->counted_until, warmup);
    outages->counted_until = event->time;
    outages->silent_seconds += state->silent_agents * time_seconds(span);
    outages->unregistered_seconds += state->unregistered_agents * time_seconds(span);
    outages->paused += state->allocation_is_paused ? span : 0;
}
