#include "analysis/confines.h"

#include "analysis/room.h"

typedef struct {
    const Supply *supply;
    const Site *site;
} SiteOfSupply;

static uint64_t slots_on(const void *context, AgentId agent)
{
    const SiteOfSupply *of = context;

    return supply_slots_on(of->supply, of->site, agent);
}

/* Demands of many sizes have few sites. */
static JobRoom *find_room(Demands *demands, const Demand *demand, uint64_t version)
{
    uint64_t hash = hash_combine(hash_combine(demand->site->hash, constraints_hash(demand->applicant.constraints)),
                                 demand->volume != NULL);

    if (demands->rooms_version != version)
        g_hash_table_remove_all(demands->rooms);
    demands->rooms_version = version;

    JobRoom *room = g_hash_table_lookup(demands->rooms, &hash);
    if (!room) {
        room = g_new(JobRoom, 1);
        *room = (JobRoom){hash, 0, true};
        g_hash_table_add(demands->rooms, room);
    }
    return room;
}

/* How many tasks of one job could run at once, or @enough if more could. */
static uint64_t most_at_once(Demands *demands, Demand *demand, uint64_t enough)
{
    uint64_t version = supply_refresh(demands->supply).version;

    if (!demand->volume && !constraints_count_peers(demand->applicant.constraints))
        return MIN((uint64_t)demand->site->slots, enough);
    if (demand->room_version != version)
        demand->room = find_room(demands, demand, version);
    demand->room_version = version;

    JobRoom *room = demand->room;
    if ((room->may_be_more && room->tasks < enough) || demands->measures->state.pool->test.no_short_cuts) {
        RoomQuestion question = {&demands->measures->state, demand->applicant.constraints, demand->volume, slots_on,
                                 &(SiteOfSupply){demands->supply, demand->site}};
        uint64_t work = 0; /* not counted, since a sample may have paid for it */

        room->tasks = room_in_cluster(&question, enough, &work);
        room->may_be_more = room->tasks >= enough;
    }
    return MIN(room->tasks, enough);
}

double confines_of_ideal(Demands *demands, Demand *demand, double tasks)
{
    double most = (double)most_at_once(demands, demand, (uint64_t)tasks);

    return demand->starts_whole && most < tasks ? 0 : most;
}

/* @ahead of it wait so many peers from other jobs. */
static uint64_t count_confined(Demands *demands, Demand *demand, const JobState *job, uint64_t ahead)
{
    uint64_t waiting = job->waiting - job->waiting_for_home;
    uint64_t placed = job->peers ? peers_count(job->peers) + ahead : job->open - job->waiting;

    if (demands_job_awaits_data(demands, job))
        return waiting;

    uint64_t most = job->volume_agent != NO_ID ? supply_slots_on(demands->supply, demand->site, job->volume_agent)
                                               : most_at_once(demands, demand, placed + waiting);
    if (most >= placed + waiting || !(job->peers || job->info.is_gang || demand->volume))
        return 0;
    return demand->starts_whole && job->volume_agent == NO_ID ? waiting : MIN(placed + waiting - most, waiting);
}

bool confines_hold_job(Demands *demands, Demand *demand, const JobState *job)
{
    return count_confined(demands, demand, job, 0) == job->waiting - job->waiting_for_home;
}

uint64_t confines_of_demand(Demands *demands, Demand *demand)
{
    const Peers *peers = NULL;
    uint64_t ahead = 0;
    uint64_t sum = 0;

    if (demand->waiting == 0 ||
        (demand->data_waits == 0 && !demand->volume &&
         (demand->largest_job == 0 || most_at_once(demands, demand, demand->largest_job) == demand->largest_job)))
        return 0;
    LIST_EACH (const JobAccount, account, demand->waiting_jobs) {
        const JobState *job = account->job;

        ahead = job->peers == peers ? ahead : 0;
        peers = job->peers;
        sum += count_confined(demands, demand, job, ahead);
        ahead += job->waiting - job->waiting_for_home;
    }
    return sum;
}

bool confines_admit_peer(const Demands *demands, const Demand *demand, const JobState *job, uint64_t *work)
{
    const ClusterState *state = &demands->measures->state;

    for (AgentId id = 0; id < state->agents.count; id++, *work += 4)
        if (supply_slots_on(demands->supply, demand->site, id) > 0 &&
            !peers_objection(job->peers, state->agents.at[id].info))
            return true;
    return false;
}
