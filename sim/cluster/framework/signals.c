/* When a framework suppresses and revives. It suppresses each role that no waiting task can use. */
#include "cluster/framework/framework.h"

bool signals_wants_silence(const Framework *framework, uint32_t seat)
{
    return framework->spec->suppress && framework->waiting_for_any_role == 0 && framework->seats[seat].waiting == 0;
}

/* With no connection it only remembers which roles it wants suppressed, for when it subscribes again. */
void signals_post(Cluster *cluster, Message signal)
{
    Framework *framework = signal.framework;

    for (uint32_t i = 0; i < framework->spec->roles.count; i++)
        if (!signal.role || signal.role == framework->spec->roles.at[i])
            framework->seats[i].suppressed = signal.type == TO_MASTER_SUPPRESS;
    signal.connection = framework->connection;
    if (framework_is_online(cluster, framework))
        agenda_send_message(cluster, signal);
}

static bool concerns(const Framework *framework, uint32_t seat, bool suppress)
{
    return suppress ? signals_wants_silence(framework, seat) && !framework->seats[seat].suppressed
                    : !signals_wants_silence(framework, seat);
}

/* Sends the signal for the roles that it concerns, as one call if that is all of them. Returns whether it sent any. */
static bool send_signal(Cluster *cluster, Framework *framework, bool suppress)
{
    const RoleList *roles = &framework->spec->roles;
    Message message = {.type = suppress ? TO_MASTER_SUPPRESS : TO_MASTER_REVIVE, .framework = framework};
    uint32_t count = 0;

    for (uint32_t i = 0; i < roles->count; i++)
        count += concerns(framework, i, suppress);
    if (count == roles->count)
        signals_post(cluster, message);
    for (uint32_t i = 0; count > 0 && count < roles->count && i < roles->count; i++)
        if (concerns(framework, i, suppress)) {
            message.role = roles->at[i];
            signals_post(cluster, message);
        }
    return count > 0;
}

void signals_send(Cluster *cluster, Framework *framework)
{
    if (framework->spec->suppress) {
        send_signal(cluster, framework, true);
        for (uint32_t i = 0; i < framework->spec->roles.count; i++)
            framework->wants_revive |= framework->seats[i].suppressed && !signals_wants_silence(framework, i);
    }
    if (!framework->wants_revive)
        return;
    if (cluster->now >= framework->next_revive) {
        framework->wants_revive = false;
        if (send_signal(cluster, framework, false))
            revives_note_sent(cluster, framework);
    } else if (!framework->revive_timer_is_set) {
        framework->revive_timer_is_set = true;
        agenda_add(cluster, framework->next_revive, DUE_REVIVE, framework);
    }
}

void signals_revive_now(Cluster *cluster, Framework *framework)
{
    send_signal(cluster, framework, false);
}

void signals_revive_timer(Cluster *cluster, Framework *framework)
{
    framework->revive_timer_is_set = false;
    scheduler_continue(cluster, framework);
}
