#include "cluster/stall.h"

#include "allocator/cost.h"
#include "resources/demand.h"
#include "rules/access.h"

/* Offers only repeat themselves once none has been new for so many rounds, and for so many times as long as it took to
 * get there; two rounds must do after MOST_OFFERS. An offer with a chance of 1 in 100 a round is then missed 1 time in
 * 20,000. */
enum { ROUNDS = 1000, TIMES_AS_LONG = 20, MOST_OFFERS = 5000000 };

/* What no running task uses. */
static const Resources *room_on(Cluster *cluster, const Agent *agent)
{
    const Resources *room = agent->total;

    LIST_EACH (Task, task, agent->tasks)
        room = resources_subtract(cluster->pool, room, task->resources);
    return room;
}

static bool may_be_offered(const Cluster *cluster, const Framework *framework, const Agent *agent)
{
    const FrameworkSpec *spec = framework->spec;

    return framework->connected && agent->present && agent->active &&
           rule_admits(rule_capabilities_needed(&cluster->trace->allocator, cluster->pool, agent->info, agent->total),
                       spec->capabilities, spec->constraints, &agent->info);
}

static bool has_task_for(Cluster *cluster, const Framework *framework, const Agent *agent, const Resources *room)
{
    for (uint32_t i = 0; i < framework->spec->roles.count; i++) {
        const RolePath *role = framework->spec->roles.at[i];
        const Resources *open =
            rule_open_to(cluster->pool, resources_parts(cluster->pool, room), role, framework->spec->capabilities);
        const Shelf *shelf;

        for (uint32_t index = 0; (shelf = framework_shelf(framework, index)); index++)
            if ((!shelf->spec->role || shelf->spec->role == role) && demand_fits(shelf->demand, open) &&
                constraints_admit(shelf->spec->constraints, agent->info->attributes))
                return true;
    }
    return false;
}

/* Whether a task of it is on its way, or needs only its own reservation offered back. */
static bool has_task_under_way(Cluster *cluster, const Framework *framework)
{
    LIST_EACH (Task, task, framework->tasks) {
        const Agent *agent = &cluster->agents.at[task->agent];

        if (task->phase == TASK_RESERVED || task->phase == TASK_SPENT
                ? may_be_offered(cluster, framework, agent) &&
                      (task->phase == TASK_SPENT || !rule_avoids(&framework->info, agent->under_maintenance)) &&
                      resources_contain(room_on(cluster, agent), task->resources)
                : task->phase != TASK_RUNNING && task->phase != TASK_GONE)
            return true;
    }
    return false;
}

/* False proves that nothing will launch. Quota, filters and held offers are left out: they can only take room away. */
static bool may_launch(Cluster *cluster)
{
    /* A child may make room by giving up reservations. */
    VEC_EACH (framework, cluster->frameworks)
        if ((*framework)->child || has_task_under_way(cluster, *framework))
            return true;
    VEC_EACH (agent, cluster->agents) {
        const Resources *room = agent->present ? room_on(cluster, agent) : NO_RESOURCES;

        if (room == NO_RESOURCES)
            continue;
        VEC_EACH (framework, cluster->frameworks)
            if ((*framework)->waiting_jobs > 0 && may_be_offered(cluster, *framework, agent) &&
                !rule_avoids(&(*framework)->info, agent->under_maintenance) &&
                has_task_for(cluster, *framework, agent, room))
                return true;
    }
    return false;
}

/* About the longest that an agent takes to be offered, answered and ready for the next offer. */
static double round_length(const Cluster *cluster)
{
    const CostModel *cost = &cluster->trace->allocator.cost;
    uint64_t agents = cluster->agents.count;
    uint64_t frameworks = cluster->frameworks.count;
    PassWork work = {agents, agents, agents, 1, frameworks, agents};

    return (double)cluster->longest_pause + 2 * (double)cluster->trace->master.latency +
           (double)cost_of_pass(cost, &work) +
           (double)cost_scaled(cost, cost->call + cost->expiry) * (double)(agents + frameworks);
}

/* With `misfit: stop`, each job that is ahead of another may cost it a round. */
static uint32_t longest_line(const Cluster *cluster)
{
    uint32_t longest = 0;

    VEC_EACH (framework, cluster->frameworks)
        longest = MAX(longest, (*framework)->line.length);
    return longest;
}

static bool is_watching(const Cluster *cluster)
{
    return cluster->stall.seen && cluster->stall.since > cluster->last_progress;
}

SimTime stall_next_check(const Cluster *cluster)
{
    SimTime first = cluster->last_progress + TIME_HOUR + MIN(cluster->longest_pause, TIME_LIMIT);

    return MIN(is_watching(cluster) ? cluster->stall.next_check : first, TIME_LIMIT);
}

bool stall_is_final(Cluster *cluster, SimTime now)
{
    Stall *stall = &cluster->stall;

    if (!may_launch(cluster))
        return true;
    if (!is_watching(cluster)) {
        stall_clear(stall);
        *stall = (Stall){.seen = g_hash_table_new(NULL, NULL), .since = now, .last_new = now};
    }

    /* The run so far counts, as the order of equal shares goes by the offers that each has had. */
    double round = round_length(cluster);
    double so_far = (double)MAX(cluster->last_progress, stall->last_new - stall->since);
    SimTime patience =
        time_round(longest_line(cluster) * round +
                   (stall->offers > MOST_OFFERS ? 2 * round : MAX(ROUNDS * round, TIMES_AS_LONG * so_far)));
    stall->next_check = MIN(stall->last_new + patience, now + MAX((now - stall->since) / 4, TIME_MINUTE));
    stall->only_repeats = stall->next_check <= now;
    return stall->only_repeats;
}

/* An offer is new by which resources it has, not by their amounts: quota can cut those in ever new ways. */
void stall_note_pass(Cluster *cluster, const PassResult *pass)
{
    Stall *stall = &cluster->stall;

    if (!is_watching(cluster))
        return;
    VEC_EACH (grant, pass->grants) {
        uint64_t place = hash_combine(hash_combine(grant->role->hash, grant->framework), grant->agent);

        stall->offers++;
        if (cluster->frameworks.at[grant->framework]->waiting > 0 &&
            g_hash_table_add(stall->seen, GSIZE_TO_POINTER(hash_combine(place, grant->resources->names))))
            stall->last_new = cluster->now;
    }
}

void stall_clear(Stall *stall)
{
    g_clear_pointer(&stall->seen, g_hash_table_unref);
}
