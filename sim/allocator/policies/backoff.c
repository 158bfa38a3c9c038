/* Proposed in MESOS-4302: each further decline of an agent doubles the filter, until the framework launches a task,
 * anywhere, or revives. */
#include "allocator/filter_policy.h"

enum { SETTING_MAX };

typedef struct {
    VEC(uint8_t) doublings; /* by agent */
    VEC(AgentId) declined;  /* those whose entry is not 0 */
} History;

typedef VEC(History) Histories; /* by framework */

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

static SimTime longest_filter(const PluginContext *context)
{
    return context->settings[SETTING_MAX].duration;
}

static SimTime filter_length(const PluginContext *context, const Decline *decline)
{
    Histories *histories = context->state;
    SimTime first = mesos_filter_length(context, decline);
    SimTime longest = longest_filter(context);

    if (first == 0 || first >= longest)
        return first;
    vec_cover(*histories, decline->framework);
    History *history = &histories->at[decline->framework];
    vec_cover(history->doublings, decline->agent);
    uint8_t *doublings = &history->doublings.at[decline->agent];

    if (*doublings == 0)
        *vec_add(history->declined) = decline->agent;
    if (first > longest >> *doublings)
        return longest;
    return first << (*doublings)++;
}

static void on_call(const PluginContext *context, const Call *call, SimTime now G_GNUC_UNUSED)
{
    Histories *histories = context->state;

    if ((call->type != CALL_LAUNCH && call->type != CALL_REVIVE && call->type != CALL_ADD_FRAMEWORK) ||
        call->framework >= histories->count)
        return;
    History *history = &histories->at[call->framework];
    VEC_EACH (agent, history->declined)
        history->doublings.at[*agent] = 0;
    history->declined.count = 0;
}

const FilterPolicy backoff_policy = {
    .plugin.name = "backoff",
    .plugin.settings[SETTING_MAX] = {"max", SETTING_DURATION, "10m", "The longest filter that `backoff` doubles to"},
    .plugin.state_new = state_new,
    .plugin.state_free = state_free,
    .plugin.on_call = on_call,
    .filter_length = filter_length,
    .longest_filter = longest_filter,
};
