#include "cluster/model/signals.h"

static bool wants_silence(const Framework *framework, uint32_t subscription)
{
    return framework->spec->suppress && framework->waiting_for_any_role == 0 &&
           framework->waiting_in_role[subscription] == 0;
}

void signals_start(Model *model)
{
    for (uint32_t i = 0; i < model->spec->roles.count; i++)
        model->framework->suppressed[i] = wants_silence(model->framework, i);
    model->wants_revive = false;
}

static bool concerns(const Framework *framework, uint32_t subscription, MessageType type)
{
    return type == MESSAGE_SUPPRESS ? wants_silence(framework, subscription) && !framework->suppressed[subscription]
                                    : !wants_silence(framework, subscription);
}

/* Sends the signal for the roles that it concerns, as one call if that is all of them. Returns whether it sent any. */
static bool send_signal(Framework *framework, MessageType type)
{
    const RoleList *roles = &framework->spec->roles;
    uint32_t count = 0;

    for (uint32_t i = 0; i < roles->count; i++)
        count += concerns(framework, i, type);
    if (count == roles->count)
        outbox_signal(framework, type, NULL);
    for (uint32_t i = 0; count > 0 && count < roles->count && i < roles->count; i++)
        if (concerns(framework, i, type))
            outbox_signal(framework, type, roles->at[i]);
    return count > 0;
}

/* The bucket is kept as the time at which it will be full again. Returns when it next has a token. */
static SimTime take_token(Model *model, SimTime now)
{
    const FrameworkSpec *spec = model->spec;

    model->bucket_full_at = time_add(MAX(model->bucket_full_at, now), spec->revive_refill);

    __int128_t has_one_at = model->bucket_full_at - (__int128_t)(spec->revive_burst - 1) * spec->revive_refill;
    return (SimTime)MAX(has_one_at, now);
}

static void note_revive(Model *model)
{
    SimTime now = model_now(model);
    SimTime next_token = take_token(model, now);

    model->next_revive = MAX(now + model->spec->revive_interval, next_token);
    if (!model->spec->revive_repeat)
        return;
    model->repeats_revive_at = time_add(now, model->spec->revive_repeat);
    framework_set_timer(model->framework, model->repeats_revive_at, DUE_REVIVE_REPEAT);
}

void signals_send(Model *model)
{
    Framework *framework = model->framework;

    if (model->spec->suppress) {
        send_signal(framework, MESSAGE_SUPPRESS);
        for (uint32_t i = 0; i < model->spec->roles.count; i++)
            model->wants_revive |= framework->suppressed[i] && !wants_silence(framework, i);
    }
    if (!model->wants_revive)
        return;
    if (model_now(model) >= model->next_revive) {
        model->wants_revive = false;
        if (send_signal(framework, MESSAGE_REVIVE))
            note_revive(model);
    } else if (!model->revive_timer_is_set) {
        model->revive_timer_is_set = true;
        framework_set_timer(framework, model->next_revive, DUE_REVIVE);
    }
}

void signals_repeat_revive(Model *model)
{
    Framework *framework = model->framework;

    if (model->repeats_revive_at == model_now(model) && framework->waiting > 0 &&
        network_is_connected(&framework->run->network, framework->id))
        send_signal(framework, MESSAGE_REVIVE);
}
