/* Which agents the master does not hear from. */
#include "events/state.h"

static void set_flag(bool *flag, uint32_t *count, bool value)
{
    *count = *count + value - *flag;
    *flag = value;
}

void state_change_contact(ClusterState *state, const Event *event)
{
    AgentState *agent = &state->agents.at[event->agent];

    if (event->type != EVENT_AGENT_UNREGISTERED && event->type != EVENT_AGENT_REREGISTERED)
        set_flag(&agent->silent, &state->silent_agents, event->type == EVENT_AGENT_SILENT);
    if (event->type != EVENT_AGENT_SILENT && event->type != EVENT_AGENT_HEARD)
        set_flag(&agent->unregistered, &state->unregistered_agents, event->type == EVENT_AGENT_UNREGISTERED);
}
