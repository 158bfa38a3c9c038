#include "analysis/starvation.h"

#include "analysis/bookkeeping.h"
#include "analysis/division.h"

enum { ROOMS_REMEMBERED = 64 };

/* Any packing that leaves no room for a waiting task fills at least this much. */
#define WORST_PACKING 0.5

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
            &account_of_seat(state_job(&measures->state, event->job)->seat)->tenancy->framework->account;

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

/* What is known of a framework or a role, at its place among the fair shares. */
typedef struct {
    double peak_share; /* within the time of churn */
    bool waits, is_starved;
    uint32_t counted_in; /* the last group whose sums have it, from 1 */
} Standing;

typedef struct {
    StarvationSearch *search;
    const Measures *measures;
    SimTime time;
    VEC(const Demand *) suspects; /* they have waited long enough, and are not yet known to be starved */
    Standing *standings;
} Moment;

static Standing *standing_of(const Moment *moment, const Account *account)
{
    const Demands *demands = moment->measures->demands;
    const FairShare *share = division_share_of(demands, BASIS_PRESENT, account);

    return share ? &moment->standings[share - demands->divisions[BASIS_PRESENT].shares.at] : NULL;
}

/* Its dominant share of the cluster, and in @name of what. */
static double share_of_task(const Measures *measures, const Demand *demand, NameId *name)
{
    double most = 0;

    *name = demand->applicant.demand->items->name;
    ITEMS_EACH (item, demand->applicant.demand) {
        double share = (double)item->amount / (double)MAX(measures->state.total.of[item->name], 1);

        if (measures->state.scalar_names & NAME_BIT(item->name) && share > most) {
            most = share;
            *name = item->name;
        }
    }
    return most;
}

static void add_victim(const Moment *moment, Account *account, FrameworkAccount *framework, Victim victim)
{
    Standing *standing = standing_of(moment, account);

    if (standing->is_starved)
        return;
    standing->is_starved = true;
    victim.account = account;
    victim.framework = framework;
    *vec_add(moment->search->victims) = victim;
}

static void starve(const Moment *moment, const Demand *demand, Victim victim)
{
    add_victim(moment, &demand->tenancy->framework->account, demand->tenancy->framework, victim);
    add_victim(moment, &demand->tenancy->role->account, NULL, victim);
}

static void starve_beside_idle_room(const Moment *moment, const Demand *demand)
{
    const ClusterAccount *cluster = &moment->measures->cluster;
    Victim victim = {.is_beside_idle_room = true};

    share_of_task(moment->measures, demand, &victim.resource);
    victim.idle =
        1 - (double)cluster->used.level.of[victim.resource] / (double)MAX(cluster->total.level.of[victim.resource], 1);
    victim.idle = MAX(victim.idle, 0);
    starve(moment, demand, victim);
}

static bool is_settled(const Moment *moment, const Demand *demand)
{
    return standing_of(moment, &demand->tenancy->framework->account)->is_starved &&
           standing_of(moment, &demand->tenancy->role->account)->is_starved;
}

static bool fits(const Measures *measures, const Applicant *applicant, const AgentState *agent, const Resources *used)
{
    return used && rule_bar(measures->settings.allocator, measures->state.pool, applicant, agent, used) == BAR_NONE;
}

static bool fitted_throughout(const Moment *moment, const Applicant *applicant, AgentId id)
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

/* @job is NULL but for the tasks that have their reservation on the agent. */
static bool has_idle_room(const Moment *moment, const Demand *demand, const JobState *job, AgentId id)
{
    const Measures *measures = moment->measures;
    ResourcePool *pool = measures->state.pool;
    const AgentState *agent = &measures->state.agents.at[id];
    Applicant applicant = demand->applicant;

    applicant.job = job;
    while (applicant_next_role(&applicant, demand->role)) {
        moment->search->work += 4;
        if (fits(measures, &applicant, agent, agent->used) &&
            !quota_book_limits(&measures->quota, &measures->state, applicant.subscription->role,
                               rule_take(pool, &applicant, resources_subtract(pool, agent->total, agent->used)),
                               false) &&
            fitted_throughout(moment, &applicant, id))
            return true;
    }
    return false;
}

/* Whether its role's limit keeps it from every agent, since the role has nothing reserved to run on. */
static bool is_at_limit(const Measures *measures, const Demand *demand, bool whatever_is_reserved)
{
    for (Applicant each = demand->applicant; applicant_next_role(&each, demand->role);) {
        const RolePath *role = each.subscription->role;

        if (!quota_book_limits(&measures->quota, &measures->state, role, each.demand, false))
            return false;
        ITEMS_EACH (item, each.demand)
            if (!whatever_is_reserved && measures->roles_by_id.at[role->id]->reserved.of[item->name] > 0)
                return false;
    }
    return true;
}

static bool has_waited(const Moment *moment, SimTime since)
{
    SimTime from = time_add(since, moment->measures->settings.starved_after);

    if (from > moment->time)
        moment->search->holds_until = MIN(moment->search->holds_until, from);
    return from <= moment->time;
}

/* Sees to the tasks that wait for their own agents, and returns whether any other has waited long enough. */
static bool search_homes(const Moment *moment, const Demand *demand)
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

static void find_suspects(Moment *moment)
{
    VEC_EACH (entry, moment->measures->demands->all) {
        const Demand *demand = *entry;

        if (demand->waiting == 0 || demand->portions[BASIS_PRESENT].wanted == 0)
            continue;
        standing_of(moment, &demand->tenancy->framework->account)->waits = true;
        if ((demand->applicant.is_stateful
                 ? search_homes(moment, demand)
                 : has_waited(moment, ((const JobAccount *)demand->waiting_jobs.head->data)->waiting_since)) &&
            !is_at_limit(moment->measures, demand, false))
            *vec_add(moment->suspects) = demand;
    }
}

/* By the sums of the commonest names alone. */
static inline bool is_plainly_full(const AgentState *agent, const Amount *wanted)
{
    bool is_full = false;

    for (size_t name = 0; name < NARROW_NAMES; name++)
        is_full |= wanted[name] > MAX(agent->total->amounts[name] - agent->used->amounts[name], 0);
    return is_full && !agent->irregular;
}

static void search_agent(Moment *moment, AgentId id)
{
    const AgentState *agent = &moment->measures->state.agents.at[id];
    uint32_t kept = 0;

    moment->search->work += moment->suspects.count;
    VEC_EACH (entry, moment->suspects) {
        const Demand *demand = *entry;

        if (!is_plainly_full(agent, demand->applicant.demand->amounts)) {
            if (is_settled(moment, demand))
                continue;
            if (supply_site_has_agent(moment->measures->demands->supply, demand->site, id) &&
                has_idle_room(moment, demand, NULL, id)) {
                starve_beside_idle_room(moment, demand);
                continue;
            }
        }
        moment->suspects.at[kept++] = demand;
    }
    moment->suspects.count = kept;
}

static void search_agents(Moment *moment)
{
    const ClusterState *state = &moment->measures->state;
    const AgentState *searched[ROOMS_REMEMBERED] = {0}; /* most agents are alike */
    Amount least[NARROW_NAMES];

    for (size_t name = 0; name < NARROW_NAMES; name++) {
        least[name] = INT64_MAX;
        VEC_EACH (demand, moment->suspects)
            least[name] = MIN(least[name], (*demand)->applicant.demand->amounts[name]);
    }
    for (AgentId id = 0; id < state->agents.count && moment->suspects.count > 0; id++) {
        const AgentState *agent = &state->agents.at[id];

        moment->search->work++;
        if (!agent->active || is_plainly_full(agent, least))
            continue;

        const AgentState **twin = &searched[(agent->total->hash + agent->used->hash) % ROOMS_REMEMBERED];
        if (*twin && (*twin)->used == agent->used && agents_are_alike(*twin, agent))
            continue;
        search_agent(moment, id);
        *twin = moment->search->last_releases.at[id] ? *twin : agent;
    }
}

/* The frameworks that contend for the same agents: those that wait, and those that have more than their fair share. */
typedef struct {
    double share, fair_share;
    const FrameworkAccount *rival;
    double rival_excess;
} Contest;

static void enter_contest(const Moment *moment, Contest *contest, uint32_t group, const FrameworkAccount *framework)
{
    const FairShare *fair = division_share_of(moment->measures->demands, BASIS_PRESENT, &framework->account);
    Standing *standing = standing_of(moment, &framework->account);
    double excess = framework->account.share - fair->share;

    if (standing->counted_in == group + 1 || (!standing->waits && excess < 1e-6))
        return;
    standing->counted_in = group + 1;
    contest->share += framework->account.share;
    contest->fair_share += fair->share;
    if (excess > MAX(contest->rival_excess, 1e-6)) {
        contest->rival = framework;
        contest->rival_excess = excess;
    }
}

/* Both are by reach. */
static void find_contests(const Moment *moment, uint32_t *groups, Contest *contests)
{
    Demands *demands = moment->measures->demands;
    Network *network = supply_get_network(demands->supply);

    memset(groups, 0xff, network_count_reaches(network) * sizeof *groups);
    VEC_EACH (demand, demands->all)
        if ((*demand)->portions[BASIS_PRESENT].wanted > 0)
            groups[(*demand)->site->reach] = (*demand)->site->reach;
    network_group(network, groups);
    VEC_EACH (demand, demands->all)
        if ((*demand)->portions[BASIS_PRESENT].wanted > 0) {
            uint32_t group = groups[(*demand)->site->reach];

            enter_contest(moment, &contests[group], group, (*demand)->tenancy->framework);
        }
}

/* Tasks never fill a cluster to the brim, so its share is held against how much of theirs all in the contest have
 * @attained. */
static bool is_below_fair_share(const Moment *moment, const Demand *demand, double attained)
{
    const Account *account = &demand->tenancy->framework->account;
    double peak = MAX(standing_of(moment, account)->peak_share, account->share);
    NameId name;

    return demand->portions[BASIS_PRESENT].fair > (double)demand->running + 1e-6 &&
           peak / attained + share_of_task(moment->measures, demand, &name) <=
               division_share_of(moment->measures->demands, BASIS_PRESENT, account)->share * (1 + 1e-6) &&
           !is_at_limit(moment->measures, demand, true);
}

static void search_shares(const Moment *moment)
{
    Demands *demands = moment->measures->demands;
    g_autofree uint32_t *groups = NULL;
    g_autofree Contest *contests = NULL;

    VEC_EACH (demand, moment->suspects) {
        const Account *account = &(*demand)->tenancy->framework->account;

        if (is_settled(moment, *demand) || !is_below_fair_share(moment, *demand, 1))
            continue;
        if (!groups) {
            uint32_t reaches = network_count_reaches(supply_get_network(demands->supply));

            find_contests(moment, groups = g_new(uint32_t, reaches), contests = g_new0(Contest, reaches));
        }

        const Contest *contest = &contests[groups[(*demand)->site->reach]];
        if (is_below_fair_share(moment, *demand, CLAMP(contest->share / contest->fair_share, WORST_PACKING, 1)))
            starve(moment, *demand,
                   (Victim){.share = account->share,
                            .fair_share = division_share_of(demands, BASIS_PRESENT, account)->share,
                            .rival = contest->rival});
    }
}

static void chain_releases(const Moment *moment)
{
    StarvationSearch *search = moment->search;

    vec_cover(search->last_releases, moment->measures->state.agents.count);
    vec_reserve(search->earlier_releases, search->releases.count);
    search->work += search->releases.count;
    for (uint32_t i = 0; i < search->releases.count; i++) {
        const Release *release = fifo_at(search->releases, i);
        Standing *standing = release->framework ? standing_of(moment, release->framework) : NULL;

        if (release->until <= moment->time)
            continue;
        search->holds_until = MIN(search->holds_until, release->until);
        search->earlier_releases.at[i] = search->last_releases.at[release->agent];
        search->last_releases.at[release->agent] = i + 1;
        if (standing)
            standing->peak_share = MAX(standing->peak_share, release->share);
    }
}

static bool anyone_waits(const Demands *demands)
{
    VEC_EACH (demand, demands->all)
        if ((*demand)->waiting > 0)
            return true;
    return false;
}

void starvation_find(StarvationSearch *search, const Measures *measures, SimTime time)
{
    search->victims.count = 0;
    search->holds_until = TIME_FOREVER;
    search->work = 0;
    if (!anyone_waits(measures->demands))
        return;

    g_autofree Standing *standings = g_new0(Standing, measures->demands->divisions[BASIS_PRESENT].shares.count);
    Moment moment = {search, measures, time, .standings = standings};
    drop_old_releases(search, time);
    chain_releases(&moment);
    find_suspects(&moment);
    search_agents(&moment);
    search_shares(&moment);
    for (uint32_t i = 0; i < search->releases.count; i++)
        search->last_releases.at[fifo_at(search->releases, i)->agent] = 0;
    vec_free(moment.suspects);
}
