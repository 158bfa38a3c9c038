#include "analysis/demands.h"

#include "analysis/bookkeeping.h"
#include "base/hash.h"

#include <stdlib.h>

static void demand_free(void *object)
{
    Demand *demand = object;

    fifo_free(demand->ideal_jobs);
    g_free(demand);
}

Demands *demands_new(Measures *measures)
{
    Demands *demands = g_new0(Demands, 1);

    demands->measures = measures;
    demands->supply = supply_new(&measures->state, measures->settings.allocator);
    demands->by_hash = g_hash_table_new_full(g_int64_hash, g_int64_equal, demand_free, NULL);
    return demands;
}

void demands_free(Demands *demands)
{
    for (Basis basis = 0; basis < BASES; basis++)
        vec_free(demands->divisions[basis].shares);
    supply_free(demands->supply);
    g_hash_table_unref(demands->by_hash);
    vec_free(demands->all);
    vec_free(demands->lapses);
    g_free(demands);
}

void demands_mark(const Demands *demands)
{
    supply_mark(demands->supply);
    VEC_EACH (demand, demands->all)
        resources_mark((*demand)->applicant.demand);
}

static Demand *demand_of(Demands *demands, const JobState *job, const RolePath *role)
{
    const ClusterState *state = &demands->measures->state;
    uint64_t hash =
        hash_combine(hash_combine(job->demand->hash + constraints_hash(job->info.constraints), job->framework),
                     (role ? role->hash : 0) + job->info.is_stateful);
    Demand *demand = g_hash_table_lookup(demands->by_hash, &hash);

    if (demand)
        return demand;
    demand = g_new(Demand, 1);
    *demand = (Demand){.hash = hash,
                       .framework = job->framework,
                       .tenancy = account_of_seat(state_seat(state, job->framework, role))->tenancy,
                       .role = role,
                       .applicant = applicant_of_job(state->frameworks.at[job->framework]->info, job)};
    demand->applicant.job = NULL;
    supply_expect(demands->supply, job->info.constraints);
    for (Applicant each = demand->applicant; applicant_next_role(&each, role);)
        supply_expect(demands->supply, each.subscription->constraints);
    g_hash_table_add(demands->by_hash, demand);
    demands->is_sorted = false;
    return *vec_add(demands->all) = demand;
}

/* @before is how many of the job's tasks waited. */
static void change_waiting(const Demands *demands, JobAccount *account, uint32_t before, int64_t change)
{
    Demand *demand = account->demand;

    demand->waiting += (uint64_t)change;
    demand->waiting_in_backlog += account->job->info.is_backlog ? (uint64_t)change : 0;
    if (before == 0) {
        account->waiting_since = demands->measures->now;
        list_append(&demand->waiting_jobs, &account->link, account);
    } else if (before + change == 0) {
        list_remove(&demand->waiting_jobs, &account->link);
    }
}

void demands_add_job(Demands *demands, JobState *job)
{
    bool has_one_role = demands->measures->state.frameworks.at[job->framework]->info->subscription_count == 1;
    JobAccount *account = job->account = g_new0(JobAccount, 1);

    account->job = job;
    account->demand = demand_of(demands, job, has_one_role ? job->seat->role : job->role);
    account->demand->jobs++;
    change_waiting(demands, account, 0, job->task_count);
}

/* A task that is given up goes on claiming its share for as long as it would have run, or else giving up would look
 * fair. */
static void drop(Demands *demands, const JobState *job, Demand *demand)
{
    SimTime now = demands->measures->now;
    SimTime lapse = MIN(time_add(now, job->info.mean), job->info.until);

    if (lapse <= now)
        return;
    demand->dropped++;
    heap_push(&demands->lapses, (HeapEntry){.time = lapse, .item = demand});
}

void demands_lapse(Demands *demands)
{
    SimTime time = demands_next_lapse(demands);

    while (demands_next_lapse(demands) == time)
        ((Demand *)heap_pop(&demands->lapses).item)->dropped--;
}

void demands_see_task(Demands *demands, const JobState *job, const Event *event)
{
    JobAccount *account = job->account;
    Demand *demand = account->demand;

    if (event->type != EVENT_ABANDON)
        (demand->role ? demand : demand_of(demands, job, event->role))->running +=
            event->type == EVENT_LAUNCH ? 1 : UINT64_MAX;
    else if (event->reason == REASON_GAVE_UP)
        drop(demands, job, demand);
    if (event->type != EVENT_FINISH && event->type != EVENT_KILL)
        change_waiting(demands, account, job->waiting, event->type == EVENT_LOST ? 1 : -1);
    demand->jobs -= job->open == 1 && event->type != EVENT_LAUNCH && event->type != EVENT_LOST;
}

void demands_touch(Demands *demands)
{
    for (Basis basis = 0; basis < BASES; basis++)
        demands->divisions[basis].is_stale = true;
}

static int compare_demands(const void *a, const void *b)
{
    const Demand *left = *(const Demand *const *)a;
    const Demand *right = *(const Demand *const *)b;

    if (left->tenancy->role != right->tenancy->role)
        return COMPARE(left->tenancy->role->account.index, right->tenancy->role->account.index);
    if (left->framework != right->framework)
        return COMPARE(left->framework, right->framework);
    if (left->site != right->site)
        return COMPARE(left->site ? left->site->hash : 0, right->site ? right->site->hash : 0);
    if (left->applicant.demand->names != right->applicant.demand->names)
        return COMPARE(left->applicant.demand->names, right->applicant.demand->names);
    return COMPARE(left->hash, right->hash);
}

/* One that still has a portion is kept until its division has seen that it wants nothing. */
static bool is_over(const Demand *demand)
{
    return demand->jobs + demand->running + demand->dropped + demand->ideal_jobs.count == 0 &&
           demand->backlog_until == 0 && demand->portions[BASIS_PRESENT].wanted == 0 &&
           demand->portions[BASIS_IDEAL].wanted == 0;
}

void demands_refresh(Demands *demands)
{
    uint64_t version = supply_refresh(demands->supply);
    uint32_t kept = 0;

    if (version != demands->supply_version) {
        demands->supply_version = version;
        demands->is_sorted = false;
        demands_touch(demands);
    }
    VEC_EACH (entry, demands->all) {
        Demand *demand = *entry;

        if (is_over(demand)) {
            g_hash_table_remove(demands->by_hash, demand);
            continue;
        }
        if (demand->site_version != version)
            demand->site = supply_site(demands->supply, demand->applicant, demand->role);
        demand->site_version = version;
        demands->all.at[kept++] = demand;
    }
    demands->all.count = kept;
    if (!demands->is_sorted)
        vec_sort(demands->all, compare_demands);
    demands->is_sorted = true;
}
