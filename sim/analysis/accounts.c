#include "analysis/accounts.h"

const char *const tally_names[TALLY_COUNT] = {
    "offers",
    "declines",
    "rescinds",
    "inverse_offers",
    "revives",
    "filters_set",
    "filters_unseen",
    "jobs_submitted",
    "jobs_abandoned",
    "tasks_submitted",
    "tasks_started",
    "tasks_finished",
    "tasks_lost",
    "tasks_killed",
    "tasks_abandoned",
    "tasks_waiting",
    "tasks_never_started",
    "jobs_finished",
    "tasks_retired",
    "tasks_preempted",
    "conflicts",
    "local_launches",
    "remote_launches",
    "launches",
};

const char *const span_names[SPAN_COUNT] = {"wait", "job_wait", "job_time", "slowdown"};

void makespan_merge(Makespan *into, Makespan from)
{
    if (!into->has_jobs)
        *into = from;
    else if (from.has_jobs)
        *into = (Makespan){true, into->is_undone || from.is_undone, MIN(into->from, from.from),
                           MAX(into->until, from.until)};
}

void service_figures_merge(ServiceFigures *into, const ServiceFigures *from)
{
    if (into->services == 0)
        *into = *from;
    else if (from->services > 0)
        *into = (ServiceFigures){into->services + from->services,
                                 into->services_short + from->services_short,
                                 into->recoveries_unfinished + from->recoveries_unfinished,
                                 into->deployments_unfinished + from->deployments_unfinished,
                                 MIN(into->fewest_healthy, from->fewest_healthy),
                                 MIN(into->least_healthy_part, from->least_healthy_part),
                                 MAX(into->most_running, from->most_running),
                                 MAX(into->below_target, from->below_target)};
}

RareTally *tally_rare(Tally *tally)
{
    return tally->rare = tally->rare ? tally->rare : g_new0(RareTally, 1);
}

void tally_merge(Tally *into, const Tally *from)
{
    for (size_t i = 0; i < TALLY_COUNT; i++)
        into->counts[i] += from->counts[i];
    for (size_t i = 0; i < RAN_COUNT; i++)
        into->task_seconds[i] += from->task_seconds[i];
    for (size_t i = 0; i < SPAN_COUNT; i++)
        histogram_merge(&into->spans[i], &from->spans[i]);
    makespan_merge(&into->makespan, from->makespan);
    if (!from->rare)
        return;

    RareTally *rare = tally_rare(into);
    service_figures_merge(&rare->services, &from->rare->services);
    histogram_merge(&rare->recoveries, &from->rare->recoveries);
    histogram_merge(&rare->deployments, &from->rare->deployments);
    gauge_merge(&rare->executors, &from->rare->executors);
}

void tally_clear(Tally *tally)
{
    for (size_t i = 0; i < SPAN_COUNT; i++)
        histogram_clear(&tally->spans[i]);
    if (!tally->rare)
        return;
    histogram_clear(&tally->rare->recoveries);
    histogram_clear(&tally->rare->deployments);
    vec_free(tally->rare->executors);
    g_clear_pointer(&tally->rare, g_free);
}

double tally_contention(const Tally *tally)
{
    double lost = tally->task_seconds[RAN_IN_CONTENTION];

    return lost > 0 ? tally->task_seconds[RAN_IN_ALL] / MAX(tally->task_seconds[RAN_IN_ALL] - lost, 1e-9) : 1;
}

double tally_locality(const Tally *tally)
{
    uint64_t all = tally->counts[TALLY_LOCAL_LAUNCHES] + tally->counts[TALLY_REMOTE_LAUNCHES];

    return all > 0 ? (double)tally->counts[TALLY_LOCAL_LAUNCHES] / (double)all : NAN;
}

void gauge_merge(Gauge *into, const Gauge *from)
{
    for (uint32_t name = 0; name < from->count; name++) {
        vec_cover(*into, name);
        into->at[name].level += from->at[name].level;
        into->at[name].changes += from->at[name].changes;
    }
}

void waits_merge(Waits *into, Waits from)
{
    *into = (Waits){into->count + from.count, into->seconds + from.seconds, MAX(into->longest, from.longest)};
}

static const JobState *older(const JobState *a, const JobState *b)
{
    return !a || (b && b->id < a->id) ? b : a;
}

static void harm_merge(Harm *into, const Harm *from)
{
    if (from->first_loss_reason && (!into->first_loss_reason || from->first_loss < into->first_loss)) {
        into->first_loss = from->first_loss;
        into->first_loss_reason = from->first_loss_reason;
        into->first_incident = from->first_incident;
    }
    if (from->worst_service_weight > into->worst_service_weight) {
        into->worst_service_weight = from->worst_service_weight;
        into->worst_service = from->worst_service;
    }
    into->tasks_told += from->tasks_told;
    waits_merge(&into->given_up, from->given_up);
    waits_merge(&into->torn_down, from->torn_down);
    waits_merge(&into->overdue, from->overdue);
    waits_merge(&into->restarted, from->restarted);
    waits_merge(&into->not_restarted, from->not_restarted);
    waits_merge(&into->late, from->late);
    into->oldest_overdue = older(into->oldest_overdue, from->oldest_overdue);
    into->oldest_not_restarted = older(into->oldest_not_restarted, from->oldest_not_restarted);
    into->missing = from->missing.total > into->missing.total ? from->missing : into->missing;
    into->longest_served = MAX(into->longest_served, from->longest_served);
    into->has_backlog |= from->has_backlog;
}

void framework_account_pool(FrameworkAccount *entry, const FrameworkAccount *copy)
{
    Account *sum = &entry->account;

    tally_merge(&sum->tally, &copy->account.tally);
    gauge_merge(&sum->used, &copy->account.used);
    gauge_merge(&sum->offered, &copy->account.offered);
    sum->share_seconds += copy->account.share_seconds;
    sum->fair_seconds += copy->account.fair_seconds;
    sum->starved = MAX(sum->starved, copy->account.starved);
    sum->waited = MAX(sum->waited, copy->account.waited);
    harm_merge(framework_harm(entry), framework_get_harm(copy));
    *vec_add(entry->copies) = copy;
}

void account_clear(Account *account)
{
    tally_clear(&account->tally);
    vec_free(account->used);
    vec_free(account->offered);
}

void cluster_account_clear(ClusterAccount *cluster)
{
    tally_clear(&cluster->tally);
    vec_free(cluster->total);
    vec_free(cluster->used);
    vec_free(cluster->offered);
    vec_free(cluster->reserved_idle);
    vec_free(cluster->excess);
    histogram_clear(&cluster->pass_length);
    histogram_clear(&cluster->call_wait);
}

void framework_account_free(FrameworkAccount *framework)
{
    VEC_EACH (subscription, framework->subscriptions) {
        if (subscription != framework->subscriptions.at) {
            tally_clear((*subscription)->tally);
            g_free((*subscription)->tally);
        }
        g_free(*subscription);
    }
    account_clear(&framework->account);
    vec_free(framework->subscriptions);
    vec_free(framework->copies);
    g_free(framework->harm);
    g_free(framework);
}
