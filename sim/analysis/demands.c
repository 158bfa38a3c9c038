#include "analysis/demands.h"

#include "base/hash.h"

enum { LAPSE_OF_DROP, LAPSE_OF_DATA_WAIT };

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
    demands->rooms = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return demands;
}

void demands_free(Demands *demands)
{
    for (Basis basis = 0; basis < BASES; basis++)
        vec_free(demands->changed[basis]);
    supply_free(demands->supply);
    g_hash_table_unref(demands->by_hash);
    g_hash_table_unref(demands->rooms);
    vec_free(demands->lapses);
    g_free(demands);
}

void demands_mark(const Demands *demands)
{
    supply_mark(demands->supply);
    LIST_EACH (const Demand, demand, demands->all)
        resources_mark(demand->applicant.demand);
}

/* What sets the tasks of @job apart from others of their size, as a number; 0 for most. */
static uint64_t shape_of(const JobState *job)
{
    const JobInfo *info = &job->info;
    uint64_t group = info->group > 1 ? MIN(info->group, job->task_count) : 0;

    return (info->volume ? info->volume->hash + job_is_service(info) : 0) +
           (group << 3 | (uint64_t)info->has_input << 2 | (uint64_t)info->is_gang << 1);
}

static Demand *demand_of(Demands *demands, const JobState *job, const RolePath *role)
{
    const ClusterState *state = &demands->measures->state;
    uint64_t hash =
        hash_combine(hash_combine(job->demand->hash + constraints_hash(job->info.constraints), job->framework),
                     (role ? role->hash : 0) + job->info.is_stateful + shape_of(job));
    Demand *demand = g_hash_table_lookup(demands->by_hash, &hash);

    if (demand)
        return demand;
    demand = g_new(Demand, 1);
    *demand = (Demand){.hash = hash,
                       .framework = job->framework,
                       .subscription = subscription_account(state_subscription(state, job->framework, role)),
                       .role = role,
                       .applicant = applicant_of_job(state->frameworks.at[job->framework]->info, job),
                       .group = (uint16_t)MIN(job->info.group, job->task_count),
                       .is_gang = job->info.is_gang,
                       .starts_whole = job->info.is_gang || (job->info.volume && job_is_service(&job->info)),
                       .volume = job->info.volume};
    demand->is_particular = shape_of(job) || job->peers || demand->applicant.framework->executor;
    demand->applicant.job = NULL;
    demand->applicant.peers = NULL;
    supply_expect(demands->supply, job->info.constraints);
    for (Applicant each = demand->applicant; applicant_next_role(&each, role);)
        supply_expect(demands->supply, each.subscription->constraints);
    g_hash_table_add(demands->by_hash, demand);
    list_append(&demands->all, &demand->link, demand);
    return demand;
}

/* @before is how many of the job's tasks waited. */
static void change_waiting(Demands *demands, JobAccount *account, uint32_t before, int64_t change)
{
    Demand *demand = account->demand;

    if (demand->waiting == 0)
        list_append(&demands->waiting, &demand->waiting_link, demand);
    demand->waiting += (uint64_t)change;
    if (demand->waiting == 0)
        g_queue_unlink(&demands->waiting, &demand->waiting_link);
    demand->waiting_in_backlog += account->job->info.is_backlog ? (uint64_t)change : 0;
    if (before == 0) {
        account->waiting_since = demands->measures->now;
        list_append(&demand->waiting_jobs, &account->link, account);
    } else if (before + change == 0) {
        g_queue_unlink(&demand->waiting_jobs, &account->link);
    }
}

void demands_add_job(Demands *demands, JobState *job)
{
    bool has_one_role = demands->measures->state.frameworks.at[job->framework]->info->subscription_count == 1;
    JobAccount *account = job->account = g_new0(JobAccount, 1);

    account->job = job;
    account->demand = demand_of(demands, job, has_one_role ? job->subscription->role : job->role);
    account->demand->jobs++;
    if (job->info.volume || (job->peers && (job->info.peer_set || job->info.is_stateful || job->service)))
        demands->has_restless = account->demand->is_restless = true;
    if (job->peers || job->info.is_gang) {
        uint64_t tasks = job->info.peer_set ? UINT32_MAX
                         : job->service     ? job->service->waiting + job->service->running
                                            : job->task_count;

        account->demand->largest_job = MAX(account->demand->largest_job, tasks);
    }
    change_waiting(demands, account, 0, job->task_count);
    demands_touch(demands, account->demand, BASIS_PRESENT);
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
    heap_push(&demands->lapses, (HeapEntry){.time = lapse, .item = demand, .tag = LAPSE_OF_DROP});
}

void demands_see_data_wait(Demands *demands, const JobState *job, const Event *event)
{
    Demand *demand = ((const JobAccount *)job->account)->demand;

    demand->data_waits++;
    heap_push(&demands->lapses,
              (HeapEntry){.time = time_add(event->time, event->length), .item = demand, .tag = LAPSE_OF_DATA_WAIT});
    demands_touch(demands, demand, BASIS_PRESENT);
}

void demands_lapse(Demands *demands)
{
    SimTime time = demands_next_lapse(demands);

    demands->lapsed_until = time;
    while (demands_next_lapse(demands) == time) {
        HeapEntry lapse = heap_pop(&demands->lapses);
        Demand *demand = lapse.item;

        (*(lapse.tag == LAPSE_OF_DROP ? &demand->dropped : &demand->data_waits))--;
        demands_touch(demands, demand, BASIS_PRESENT);
    }
}

void demands_see_task(Demands *demands, const JobState *job, const Event *event)
{
    JobAccount *account = job->account;
    Demand *demand = account->demand;

    if (event->type != EVENT_ABANDON) {
        Demand *in_role = demand->role ? demand : demand_of(demands, job, event->role);

        in_role->running += event->type == EVENT_LAUNCH ? 1 : UINT64_MAX;
        demands_touch(demands, in_role, BASIS_PRESENT);
    } else if (event->reason == REASON_GAVE_UP) {
        drop(demands, job, demand);
    }
    demands_touch(demands, demand, BASIS_PRESENT);
    if (event->type != EVENT_FINISH && event->type != EVENT_KILL)
        change_waiting(demands, account, job->waiting, event->type == EVENT_LOST ? 1 : -1);
    demand->jobs -= job->open == 1 && event->type != EVENT_LAUNCH && event->type != EVENT_LOST;
}

void demands_forget_if_over(Demands *demands, Demand *demand)
{
    for (Basis basis = 0; basis < BASES; basis++)
        if (demand->memberships[basis].claim || demand->memberships[basis].has_changed)
            return;
    if (demand->jobs + demand->data_waits > 0)
        return;
    g_queue_unlink(&demands->all, &demand->link);
    g_hash_table_remove(demands->by_hash, demand);
}
