/* When the model acts, if that is not at once: in rounds, after it has gathered offers, or after a job's backoff. */
#include "cluster/framework/framework.h"

/* Each wake-up means a walk over all held offers, so retries that are closer than this are made together. */
#define RETRY_SPACING (TIME_SECOND / 40)

static void plan_round(Cluster *cluster, Framework *framework)
{
    SimTime period = framework->spec->decide_every;
    SimTime age = cluster->now - framework->origin - framework->spec->start;

    if (framework->next_round)
        return;
    framework->next_round = time_add(cluster->now, period - age % period);
    agenda_add(cluster, framework->next_round, DUE_PACE, framework);
}

bool pace_may_act(Cluster *cluster, Framework *framework)
{
    if (!framework->spec->decide_every || framework->in_round || framework->left)
        return true;
    plan_round(cluster, framework);
    return false;
}

void pace_hear_offers(Cluster *cluster, Framework *framework)
{
    if (!framework->spec->gather || framework->waiting == 0)
        return;
    framework->gathers_until = time_add(cluster->now, framework->spec->gather);
    agenda_add(cluster, framework->gathers_until, DUE_PACE, framework);
}

bool pace_may_decide(Cluster *cluster, Framework *framework)
{
    return pace_may_act(cluster, framework) && (cluster->now >= framework->gathers_until || framework->waiting == 0);
}

static void plan_retry(Cluster *cluster, Framework *framework, SimTime time)
{
    if (time == TIME_FOREVER || (framework->next_retry && framework->next_retry <= time))
        return;
    framework->next_retry = time;
    agenda_add(cluster, time, DUE_PACE, framework);
}

void pace_settle(Cluster *cluster, Framework *framework)
{
    if (framework_backs_off(framework->spec))
        plan_retry(cluster, framework, shelves_rest(framework, cluster->now));
    if (pace_lingers(framework))
        plan_round(cluster, framework);
    framework->in_round = false;
}

void pace_timer(Cluster *cluster, Framework *framework)
{
    if (framework->next_retry == cluster->now) {
        SimTime next = shelves_wake(framework, cluster->now);

        framework->next_retry = 0;
        plan_retry(cluster, framework, MAX(next, cluster->now + RETRY_SPACING));
        framework->has_new_work = true;
    }
    if (framework->next_round == cluster->now) {
        framework->next_round = 0;
        framework->in_round = true;
        framework->round_had_work = framework->waiting > 0;
    }
    scheduler_continue(cluster, framework);
}
