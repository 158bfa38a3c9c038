/* Proposed in MESOS-4302: each further decline of an agent doubles the filter, until the framework launches a task,
 * anywhere, or revives. */
#include "allocator/policy.h"

typedef struct {
    VEC(uint8_t) doublings; /* by agent */
    VEC(AgentId) declined;  /* those whose entry is not 0 */
} History;

typedef VEC(History) Histories;

static void *state_new(void)
{
    return g_new0(Histories, 1);
}

static void state_free(void *state)
{
    Histories *histories = state;

    VEC_EACH (history, *histories) {
        vec_free(history->doublings);
        vec_free(history->declined);
    }
    vec_free(*histories);
    g_free(histories);
}

static SimTime filter_length(void *state, const AllocatorConfig *config, const Decline *decline)
{
    Histories *histories = state;
    SimTime first = mesos_filter_length(config, decline->refuse);

    if (first == 0 || first >= config->backoff_max)
        return first;
    vec_cover(*histories, decline->framework);
    History *history = &histories->at[decline->framework];
    vec_cover(history->doublings, decline->agent);
    uint8_t *doublings = &history->doublings.at[decline->agent];

    if (*doublings == 0)
        *vec_add(history->declined) = decline->agent;
    if (first > config->backoff_max >> *doublings)
        return config->backoff_max;
    return first << (*doublings)++;
}

static void on_call(void *state, const Call *call, SimTime now G_GNUC_UNUSED)
{
    Histories *histories = state;

    if ((call->type != CALL_LAUNCH && call->type != CALL_REVIVE && call->type != CALL_ADD_FRAMEWORK) ||
        call->framework >= histories->count)
        return;
    History *history = &histories->at[call->framework];
    VEC_EACH (agent, history->declined)
        history->doublings.at[*agent] = 0;
    history->declined.count = 0;
}

const FilterPolicy backoff_policy = {
    .name = "backoff",
    .clock = CLOCK_OF_MAILBOX,
    .state_new = state_new,
    .state_free = state_free,
    .filter_length = filter_length,
    .on_call = on_call,
};
