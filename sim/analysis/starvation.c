#include "analysis/starvation.h"

#include "analysis/confines.h"
#include "analysis/room.h"

enum { ROOMS_REMEMBERED = 64, ROOMS_AT_A_TIME = 128, MOST_JOBS_TRIED = 16 };

static void drop_old_releases(StarvationSearch *search, SimTime time)
{
    while (search->releases.count > 0 && fifo_first(search->releases)->until <= time)
        fifo_drop_first(search->releases);
}

void starvation_see(StarvationSearch *search, Measures *measures, const Event *event)
{
    SimTime after = measures->settings.starved_after;

    if (event->type == EVENT_FINISH || event->type == EVENT_LOST || event->type == EVENT_KILL) {
        const Account *account =
            &subscription_account(state_job(&measures->state, event->job)->subscription)->framework->account;

        drop_old_releases(search, event->time);
        *fifo_add(search->releases) = (Release){time_add(event->time, MAX(after, CHURN_TIME)), event->agent,
                                                measures->state.agents.at[event->agent].used, account, account->share};
    } else if (event->time > 0 && (event->type == EVENT_AGENT_ADDED || event->type == EVENT_AGENT_ACTIVATED)) {
        *fifo_add(search->releases) = (Release){.until = time_add(event->time, after), .agent = event->agent};
    }
}

void starvation_mark(const StarvationSearch *search)
{
    for (uint32_t i = 0; i < search->releases.count; i++)
        resources_mark(fifo_at(search->releases, i)->used);
}

void starvation_clear(StarvationSearch *search)
{
    fifo_free(search->releases);
    vec_free(search->victims);
    vec_free(search->last_releases);
    vec_free(search->earlier_releases);
}

static void add_victim(const StarvationMoment *moment, Account *account, FrameworkAccount *framework, Victim victim)
{
    FairStanding *standing = standing_of(moment, account);

    if (standing->is_starved)
        return;
    standing->is_starved = true;
    victim.account = account;
    victim.framework = framework;
    *vec_add(moment->search->victims) = victim;
}

void starve(const StarvationMoment *moment, const Demand *demand, Victim victim)
{
    add_victim(moment, &demand->subscription->framework->account, demand->subscription->framework, victim);
    add_victim(moment, &demand->subscription->role->account, NULL, victim);
}

static void starve_beside_idle_room(const StarvationMoment *moment, const Demand *demand)
{
    const ClusterAccount *cluster = &moment->measures->cluster;
    Victim victim = {.is_beside_idle_room = true};

    share_of_task(moment->measures, demand, &victim.resource);
    victim.idle = 1 - (double)gauge_level(&cluster->used, victim.resource) /
                          (double)MAX(gauge_level(&cluster->total, victim.resource), 1);
    victim.idle = MAX(victim.idle, 0);
    starve(moment, demand, victim);
}

static bool fits(const Measures *measures, const Applicant *applicant, const AgentState *agent, const Resources *used)
{
    return used && rule_bar(measures->settings.allocator, measures->state.pool, applicant, agent, used) == BAR_NONE;
}

static bool fitted_throughout(const StarvationMoment *moment, const Applicant *applicant, AgentId id)
{
    StarvationSearch *search = moment->search;

    for (uint32_t i = search->last_releases.at[id]; i > 0; i = search->earlier_releases.at[i - 1]) {
        const Release *release = fifo_at(search->releases, i - 1);

        search->work += 4;
        if (!fits(moment->measures, applicant, &moment->measures->state.agents.at[id], release->used))
            return false;
    }
    return true;
}

/* @job may be NULL, but not for a particular demand, or for tasks that have their reservation on the agent. */
static bool has_idle_room(const StarvationMoment *moment, const Demand *demand, const JobState *job, AgentId id)
{
    const Measures *measures = moment->measures;
    ResourcePool *pool = measures->state.pool;
    const AgentState *agent = &measures->state.agents.at[id];
    Applicant applicant = demand->applicant;

    applicant.job = job;
    applicant.peers = job ? job->peers : NULL;
    while (applicant_next_role(&applicant, demand->role)) {
        moment->search->work += 4;
        if (!fits(measures, &applicant, agent, agent->used))
            continue;

        Applicant whole = applicant_on(pool, &applicant, agent);
        if (!quota_book_limits(&measures->quota, &measures->state, applicant.subscription->role,
                               rule_take(pool, &whole, resources_subtract(pool, agent->total, agent->used)), false) &&
            fitted_throughout(moment, &applicant, id))
            return true;
    }
    return false;
}

bool demand_is_at_limit(const Measures *measures, const Demand *demand, bool whatever_is_reserved)
{
    for (Applicant each = demand->applicant; applicant_next_role(&each, demand->role);) {
        const RolePath *role = each.subscription->role;
        const Quantities *reserved = measures->roles_by_id.at[role->id]->reserved;

        if (!quota_book_limits(&measures->quota, &measures->state, role, each.demand, false))
            return false;
        ITEMS_EACH (item, each.demand)
            if (!whatever_is_reserved && reserved && reserved->of[item->name] > 0)
                return false;
    }
    return true;
}

static bool has_waited(const StarvationMoment *moment, SimTime since)
{
    SimTime from = time_add(since, moment->measures->settings.starved_after);

    if (from > moment->time)
        moment->search->holds_until = MIN(moment->search->holds_until, from);
    return from <= moment->time;
}

/* Sees to the tasks that wait for their own agents, and returns whether any other has waited long enough. */
static bool search_homes(const StarvationMoment *moment, const Demand *demand)
{
    bool has_others = false;

    LIST_EACH (const JobAccount, account, demand->waiting_jobs) {
        const JobState *job = account->job;

        has_others |= !job_waits_only_for_homes(job) && has_waited(moment, account->waiting_since);
        moment->search->work += 1 + (job->waiting_for_home > 0 ? job->task_count : 0);
        for (uint32_t i = 0; job->waiting_for_home > 0 && i < job->task_count; i++) {
            const TaskState *task = &job->tasks[i];

            if (task->is == TASK_IS_WAITING && task->has_home && has_waited(moment, task->waiting_since) &&
                has_idle_room(moment, demand, job, task->agent))
                starve_beside_idle_room(moment, demand);
        }
    }
    return has_others;
}

/* Of its jobs that have yet to start, only the smallest is tried. */
static void find_suspect_jobs(StarvationMoment *moment, Demand *demand)
{
    Demands *demands = moment->measures->demands;
    bool are_alike = demand->largest_job == 0 && demand->group <= 1 && !demand->volume;
    const JobState *smallest = NULL;
    unsigned begun = 0;

    LIST_EACH (const JobAccount, account, demand->waiting_jobs) {
        const JobState *job = account->job;
        bool is_new = demand->is_gang || (job->peers ? peers_count(job->peers) == 0 : !job->tasks);

        moment->search->work += 4;
        if (!has_waited(moment, account->waiting_since) || (are_alike && smallest))
            break;
        if (confines_hold_job(demands, demand, job))
            continue;
        if (is_new || are_alike)
            smallest = !smallest || job->waiting < smallest->waiting ? job : smallest;
        else if (begun++ < MOST_JOBS_TRIED)
            *vec_add(moment->suspects) = (Suspect){demand, job};
    }
    if (smallest && demand->is_gang)
        *vec_add(moment->gangs) = (Suspect){demand, smallest};
    else if (smallest)
        *vec_add(moment->suspects) = (Suspect){demand, smallest};
    moment->has_particular_suspects = true;
}

static void find_suspects(StarvationMoment *moment)
{
    moment->search->work += 10 * moment->measures->demands->waiting.length;
    LIST_EACH (Demand, demand, moment->measures->demands->waiting) {
        const Membership *membership = &demand->memberships[BASIS_PRESENT];

        if (membership->tasks == 0)
            continue;

        bool is_due = demand->applicant.is_stateful
                          ? search_homes(moment, demand)
                          : has_waited(moment, ((const JobAccount *)demand->waiting_jobs.head->data)->waiting_since);
        if (demand_is_at_limit(moment->measures, demand, false))
            continue;
        standing_of(moment, &demand->subscription->framework->account)->wants_more |=
            membership->claim->claimant.part < 1;
        if (is_due && demand->is_particular)
            find_suspect_jobs(moment, demand);
        else if (is_due)
            *vec_add(moment->suspects) = (Suspect){demand, NULL};
    }
}

/* No less than what has stayed idle on an agent, by the sums of the commonest names. */
typedef struct {
    Amount amounts[NARROW_NAMES];
    AgentId agent;
} Room;

static inline bool is_within(const Amount *wanted, const Amount *amounts)
{
    bool fits = true;

    for (size_t name = 0; name < NARROW_NAMES; name++)
        fits &= wanted[name] <= amounts[name];
    return fits;
}

/* Sums tell nothing where an agent has shrunk below what is used of one kind. */
static inline void narrow_room(Room *room, const AgentState *agent, const Resources *used)
{
    Amount left[NARROW_NAMES];

    for (size_t name = 0; name < NARROW_NAMES; name++)
        left[name] = used ? agent->total->amounts[name] - used->amounts[name] : 0;
    if (used && G_UNLIKELY(agent->irregular) &&
        (is_within(room->amounts, left) || (agent->has_had_other_total && !resources_contain(agent->total, used))))
        return;
    for (size_t name = 0; name < NARROW_NAMES; name++)
        room->amounts[name] = MIN(room->amounts[name], left[name]);
}

static bool find_room(const StarvationMoment *moment, AgentId id, const Amount *least, Room *room)
{
    const StarvationSearch *search = moment->search;
    const AgentState *agent = &moment->measures->state.agents.at[id];

    room->agent = id;
    memcpy(room->amounts, agent->total->amounts, sizeof room->amounts);
    narrow_room(room, agent, agent->used);
    for (uint32_t i = search->last_releases.at[id]; i > 0 && is_within(least, room->amounts);
         i = search->earlier_releases.at[i - 1])
        narrow_room(room, agent, fifo_at(search->releases, i - 1)->used);
    return agent->active && is_within(least, room->amounts);
}

/* Returns whether it is still a suspect. */
static bool try_rooms(const StarvationMoment *moment, Suspect suspect, const Room *rooms, uint32_t count)
{
    const Demand *demand = suspect.demand;
    const Supply *supply = moment->measures->demands->supply;

    if (is_settled(moment, demand))
        return false;
    moment->search->work += count;
    for (const Room *room = rooms; room < rooms + count; room++)
        if (is_within(demand->applicant.demand->amounts, room->amounts) &&
            (demand->group > 1 || supply_slots_on(supply, demand->site, room->agent) > 0) &&
            has_idle_room(moment, demand, suspect.job, room->agent)) {
            starve_beside_idle_room(moment, demand);
            return false;
        }
    return true;
}

static void search_rooms(StarvationMoment *moment, const Room *rooms, uint32_t count)
{
    Amount most[NARROW_NAMES] = {0};
    uint32_t kept = 0;

    for (uint32_t i = 0; i < count; i++)
        for (size_t name = 0; name < NARROW_NAMES; name++)
            most[name] = MAX(most[name], rooms[i].amounts[name]);
    moment->search->work += moment->suspects.count;
    VEC_EACH (suspect, moment->suspects)
        if (!is_within(suspect->demand->applicant.demand->amounts, most) || try_rooms(moment, *suspect, rooms, count))
            moment->suspects.at[kept++] = *suspect;
    moment->suspects.count = kept;
}

static void search_agents(StarvationMoment *moment)
{
    const ClusterState *state = &moment->measures->state;
    const AgentState *seen[ROOMS_REMEMBERED] = {0}; /* most agents are alike */
    Room rooms[ROOMS_AT_A_TIME];
    uint32_t count = 0;
    Amount least[NARROW_NAMES];

    for (size_t name = 0; name < NARROW_NAMES; name++)
        least[name] = INT64_MAX;
    VEC_EACH (suspect, moment->suspects)
        for (size_t name = 0; name < NARROW_NAMES; name++)
            least[name] = MIN(least[name], suspect->demand->applicant.demand->amounts[name]);
    for (AgentId id = 0; id < state->agents.count && moment->suspects.count > 0; id++) {
        const AgentState *agent = &state->agents.at[id];
        const AgentState **twin = &seen[(agent->total->hash + agent->used->hash) % ROOMS_REMEMBERED];

        moment->search->work++;
        if (!find_room(moment, id, least, &rooms[count]) ||
            (*twin && (*twin)->used == agent->used && agents_are_alike(*twin, agent)))
            continue;
        *twin = moment->search->last_releases.at[id] || moment->has_particular_suspects ? *twin : agent;
        if (++count == ROOMS_AT_A_TIME) {
            search_rooms(moment, rooms, count);
            count = 0;
        }
    }
    if (count > 0)
        search_rooms(moment, rooms, count);
}

/* With no short cuts, each suspect that is left is tried on each agent. That is not counted as work, which sets the
 * times of later observations. */
static void search_agents_plainly(const StarvationMoment *moment)
{
    const ClusterState *state = &moment->measures->state;
    uint64_t work = moment->search->work;

    VEC_EACH (suspect, moment->suspects)
        for (AgentId id = 0; id < state->agents.count; id++)
            if (has_idle_room(moment, suspect->demand, suspect->job, id))
                starve_beside_idle_room(moment, suspect->demand);
    moment->search->work = work;
}

/* All that tasks have used of the agent within the time of churn; NULL if it is too new to count. */
static const Resources *used_lately(const StarvationMoment *moment, AgentId id)
{
    const StarvationSearch *search = moment->search;
    ResourcePool *pool = moment->measures->state.pool;
    const Resources *used = moment->measures->state.agents.at[id].used;

    for (uint32_t i = search->last_releases.at[id]; i > 0; i = search->earlier_releases.at[i - 1]) {
        const Resources *before = fifo_at(search->releases, i - 1)->used;

        if (!before)
            return NULL;
        used = resources_add(pool, used, resources_subtract(pool, before, used));
    }
    return used;
}

/* Many gangs ask about the same agents. */
typedef struct {
    const StarvationMoment *moment;
    const Resources **used;
    bool *is_known;
} LateUse;

static const Resources *recall_used_lately(const void *context, AgentId id)
{
    const LateUse *late = context;

    if (!late->is_known[id])
        late->used[id] = used_lately(late->moment, id);
    late->is_known[id] = true;
    return late->used[id];
}

/* Whether all the waiting tasks of a gang are within the limit of one of its roles. */
static bool gang_is_within_limit(const Measures *measures, Suspect gang)
{
    for (Applicant each = gang.demand->applicant; applicant_next_role(&each, gang.demand->role);)
        if (quota_book_times_below_limit(&measures->quota, &measures->state, each.subscription->role, each.demand,
                                         false) >= gang.job->waiting)
            return true;
    return false;
}

/* Those that have no room stay suspects, of being below their fair share. */
static void search_gangs(StarvationMoment *moment)
{
    const Measures *measures = moment->measures;
    uint32_t count = moment->gangs.count > 0 ? measures->state.agents.count : 0;
    g_autofree const Resources **used = g_new(const Resources *, count);
    g_autofree bool *is_known = g_new0(bool, count);
    LateUse late = {moment, used, is_known};

    VEC_EACH (gang, moment->gangs) {
        GangQuestion question = {&measures->state, measures->settings.allocator, gang->job, recall_used_lately, &late};
        uint64_t agents = 0;

        if (is_settled(moment, gang->demand) || !gang_is_within_limit(measures, *gang))
            continue;
        if (room_for_gang(&question, &agents) == gang->job->waiting)
            starve_beside_idle_room(moment, gang->demand);
        else
            *vec_add(moment->suspects) = *gang;
        moment->search->work += 10 * agents;
    }
}

static void chain_releases(const StarvationMoment *moment)
{
    StarvationSearch *search = moment->search;

    vec_cover(search->last_releases, moment->measures->state.agents.count);
    vec_reserve(search->earlier_releases, search->releases.count);
    search->work += search->releases.count;
    for (uint32_t i = 0; i < search->releases.count; i++) {
        const Release *release = fifo_at(search->releases, i);
        FairStanding *standing = release->framework ? standing_of(moment, release->framework) : NULL;

        if (release->until <= moment->time)
            continue;
        search->holds_until = MIN(search->holds_until, release->until);
        search->earlier_releases.at[i] = search->last_releases.at[release->agent];
        search->last_releases.at[release->agent] = i + 1;
        if (standing)
            standing->peak_share = MAX(standing->peak_share, release->share);
    }
}

void starvation_find(StarvationSearch *search, const Measures *measures, SimTime time)
{
    search->victims.count = 0;
    search->holds_until = TIME_FOREVER;
    search->work = 0;
    if (measures->demands->waiting.length == 0)
        return;

    const Division *division = measures->divisions[BASIS_PRESENT];
    g_autofree FairStanding *standings = g_new0(FairStanding, division->shares.count);
    StarvationMoment moment = {search, measures, division, time, .standings = standings};
    drop_old_releases(search, time);
    chain_releases(&moment);
    find_suspects(&moment);
    search_agents(&moment);
    if (measures->state.pool->test.no_short_cuts)
        search_agents_plainly(&moment);
    search_gangs(&moment);
    search_below_shares(&moment);
    for (uint32_t i = 0; i < search->releases.count; i++)
        search->last_releases.at[fifo_at(search->releases, i)->agent] = 0;
    vec_free(moment.suspects);
    vec_free(moment.gangs);
}
