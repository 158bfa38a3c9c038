/* What follows from a revive: how soon the next may come, and its repetition. */
#include "cluster/framework/framework.h"

/* The bucket is kept as the time at which it will be full again. */
static SimTime take_token(Framework *framework, SimTime now)
{
    const FrameworkSpec *spec = framework->spec;

    framework->bucket_full_at = time_add(MAX(framework->bucket_full_at, now), spec->revive_refill);

    __int128_t has_one_at = framework->bucket_full_at - (__int128_t)(spec->revive_burst - 1) * spec->revive_refill;
    return (SimTime)MAX(has_one_at, now);
}

void revives_note_sent(Cluster *cluster, Framework *framework)
{
    SimTime next_token = take_token(framework, cluster->now);

    framework->next_revive = MAX(cluster->now + framework->spec->revive_interval, next_token);
    if (!framework->spec->revive_repeat)
        return;
    framework->repeats_revive_at = time_add(cluster->now, framework->spec->revive_repeat);
    agenda_add(cluster, framework->repeats_revive_at, DUE_REVIVE_REPEAT, framework);
}

void revives_repeat(Cluster *cluster, Framework *framework)
{
    if (framework->repeats_revive_at == cluster->now && framework->waiting > 0 && framework->connected)
        signals_revive_now(cluster, framework);
}
