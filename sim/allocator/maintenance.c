#include "allocator/maintenance.h"

#include "allocator/holdings.h"

void maintenance_reset(Allocator *allocator, AgentId id, bool under_maintenance)
{
    AgentDetails *details = details_of(allocator, id);

    if (details->maintenance) {
        vec_remove_value(allocator->maintenances, details->maintenance);
        vec_free(details->maintenance->frameworks);
        g_clear_pointer(&details->maintenance, g_free);
    }
    if (under_maintenance) {
        *vec_add(allocator->maintenances) = details->maintenance = g_new0(Maintenance, 1);
        details->maintenance->agent = id;
    }
}

static InverseState *find_state(const Maintenance *maintenance, FrameworkId framework)
{
    VEC_EACH (state, maintenance->frameworks)
        if (state->framework == framework)
            return state;
    return NULL;
}

void maintenance_answer(Allocator *allocator, AgentId id, FrameworkId framework, SimTime filtered_until)
{
    const Maintenance *maintenance = details_of(allocator, id)->maintenance;
    InverseState *state = maintenance ? find_state(maintenance, framework) : NULL;

    if (state)
        *state = (InverseState){framework, false, MAX(state->filtered_until, filtered_until)};
}

/* NO_ID stands for every agent, or every framework. */
void maintenance_clear_filters(Allocator *allocator, AgentId agent, FrameworkId framework)
{
    VEC_EACH (maintenance, allocator->maintenances)
        if (agent == NO_ID || agent == (*maintenance)->agent)
            VEC_EACH (state, (*maintenance)->frameworks)
                if (framework == NO_ID || framework == state->framework)
                    state->filtered_until = 0;
}

/* Returns the time at which the first inverse filter that held one back ends. */
SimTime maintenance_make_inverse_offers(Allocator *allocator, SimTime now)
{
    SimTime next = TIME_FOREVER;

    VEC_EACH (entry, allocator->maintenances) {
        Maintenance *maintenance = *entry;

        if (!allocator->result.was_full && !agent_of(allocator, maintenance->agent)->candidate)
            continue;

        const AgentDetails *details = holdings_of(allocator, maintenance->agent);
        VEC_EACH (holding, details->holdings) {
            FrameworkId framework = holding->subscription->framework_id;
            InverseState *state = find_state(maintenance, framework);

            if (!state)
                *(state = vec_add(maintenance->frameworks)) = (InverseState){framework, false, 0};
            if (!holding->subscription->framework->active || state->outstanding)
                continue;
            if (now < state->filtered_until) {
                next = MIN(next, state->filtered_until);
                continue;
            }
            state->outstanding = true;
            *vec_add(allocator->result.inverse_offers) = (InverseOffer){framework, maintenance->agent};
        }
    }
    return next;
}
