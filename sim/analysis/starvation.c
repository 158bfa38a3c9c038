/* Who is starved: who has a task that has waited long, and that would fit into what no task uses on some agent. */
#include "analysis/bookkeeping.h"

#include "resources/demand.h"

enum { MEMORY = 256 };

typedef struct {
    const Resources *resources;
    const Attributes *attributes;
} Room;

typedef struct {
    Measures *measures;
    VEC(Room) rooms;
    bool minds_limits;
    /* Most agents are alike, and so are most jobs. These remember the last that had each hash. */
    Room seen[MEMORY];
    const JobState *misfits[MEMORY];
} Search;

static void add_room(Search *search, Room room)
{
    Room *seen = &search->seen[(room.resources->hash + (room.attributes ? room.attributes->id : 0)) % MEMORY];

    if (seen->resources != room.resources || seen->attributes != room.attributes)
        *vec_add(search->rooms) = *seen = room;
}

/* Rooms that do not meet @least are left out. */
static void find_rooms(Search *search, const Bounds *least, bool as_if_empty)
{
    const ClusterState *state = &search->measures->state;

    VEC_EACH (agent, state->agents) {
        const Resources *unused =
            as_if_empty ? agent->total : resources_subtract(state->pool, agent->total, agent->used);

        if (agent->active && bounds_are_met(least, unused))
            add_room(search, (Room){unused, agent->info->attributes});
    }
}

static bool is_within_limit(const Measures *measures, const RolePath *role, const Resources *demand,
                            const Resources *open)
{
    const Quota *quota = state_role(&measures->state, role).quota;
    Quantities after = {0};

    if (!quota || !quota->limits.names)
        return true;
    quantities_count(&after, demand_take(measures->state.pool, demand, open), TRAITS_NOT_PLAIN, 1);
    NAMES_EACH (name, quota->limits.names) {
        Amount consumed = role->id < measures->consumed.count ? measures->consumed.at[role->id].of[name] : 0;

        if (after.of[name] > 0 && consumed + after.of[name] > quota->limits.amounts.of[name])
            return false;
    }
    return true;
}

static bool fits_in_role(const Search *search, const JobState *job, const FrameworkInfo *info,
                         const Subscription *subscription)
{
    ResourcePool *pool = search->measures->state.pool;

    VEC_EACH (room, search->rooms) {
        const Resources *open = resources_without(pool, resources_for_role(pool, room->resources, subscription->role),
                                                  traits_hidden_from(info->capabilities));

        if (!demand_fits(job->demand, open) || !constraints_admit(job->constraints, room->attributes) ||
            !constraints_admit(subscription->constraints, room->attributes))
            continue;
        if (!search->minds_limits || is_within_limit(search->measures, subscription->role, job->demand, open))
            return true;
        if (search->measures->roles_by_id.at[subscription->role->id]->reserved.of[job->demand->items[0].name] == 0)
            return false; /* the limit is the same on every agent */
    }
    return false;
}

static bool fits(Search *search, const JobState *job)
{
    const FrameworkInfo *info = search->measures->state.frameworks.at[job->framework]->info;
    const JobState **misfit = &search->misfits[job->demand->hash % MEMORY];

    if (*misfit && (*misfit)->demand == job->demand && (*misfit)->framework == job->framework &&
        (*misfit)->role == job->role && (*misfit)->constraints == job->constraints)
        return false;
    for (uint32_t i = 0; i < info->subscription_count; i++)
        if ((!job->role || job->role == info->subscriptions[i].role) &&
            fits_in_role(search, job, info, &info->subscriptions[i]))
            return true;
    *misfit = job;
    return false;
}

static NameId dominant_name(const Measures *measures, const Resources *demand)
{
    NameId dominant = demand->items[0].name;
    double most = 0;

    ITEMS_EACH (item, demand) {
        double part = (double)item->amount / (double)MAX(measures->state.total.of[item->name], 1);

        dominant = part > most ? item->name : dominant;
        most = MAX(most, part);
    }
    return dominant;
}

static void find_in_framework(Search *search, const FrameworkState *framework, SimTime waiting_before)
{
    LIST_EACH (const JobState, job, framework->waiting_jobs) {
        const Tenancy *tenancy = account_of_seat(job->seat)->tenancy;

        if (job->submitted >= waiting_before || !fits(search, job) || job_waiting_since(job) >= waiting_before)
            continue;
        if (tenancy->framework->account.starved == 0)
            tenancy->framework->starved_of = dominant_name(search->measures, job->demand);
        tenancy->framework->account.is_starved = tenancy->role->account.is_starved = true;
        return;
    }
}

/* Sets @least to what no task of the frameworks that may be starved asks less than. False if there are none. */
static bool find_least(const Measures *measures, SimTime waiting_before, Bounds *least)
{
    bool any = false;

    VEC_EACH (framework, measures->state.present) {
        const GList *oldest = (*framework)->waiting_jobs.head;
        const Bounds *own = &account_of_seat((*framework)->seats)->least;

        if (!oldest || ((const JobState *)oldest->data)->submitted >= waiting_before)
            continue;
        if (!any)
            *least = *own;
        least->names &= own->names;
        NAMES_EACH (name, least->names)
            least->amounts.of[name] = MIN(least->amounts.of[name], own->amounts.of[name]);
        any = true;
    }
    return any;
}

void starvation_find(Measures *measures, SimTime time)
{
    SimTime waiting_before = time - measures->settings.starved_after;
    Bounds least;

    if (!find_least(measures, waiting_before, &least))
        return;

    Search search = {.measures = measures, .minds_limits = true};
    find_rooms(&search, &least, false);
    VEC_EACH (framework, measures->state.present)
        if (search.rooms.count > 0)
            find_in_framework(&search, *framework, waiting_before);
    vec_free(search.rooms);
}

/* By the oldest waiting job of each framework. */
void starvation_name_obstacles(Measures *measures)
{
    Search searches[] = {{.measures = measures, .minds_limits = true}, {.measures = measures}, {.measures = measures}};

    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++)
        find_rooms(&searches[i], &(Bounds){0}, OBSTACLE_NOT_OFFERED + i == OBSTACLE_FULL);
    VEC_EACH (framework, measures->state.present) {
        FrameworkAccount *account = account_of_seat((*framework)->seats)->tenancy->framework;
        const GList *oldest = (*framework)->waiting_jobs.head;

        if (!oldest || account->obstacle)
            continue;
        account->obstacle = OBSTACLE_NOT_OFFERED;
        while (account->obstacle < OBSTACLE_TOO_LARGE &&
               !fits(&searches[account->obstacle - OBSTACLE_NOT_OFFERED], oldest->data))
            account->obstacle++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++)
        vec_free(searches[i].rooms);
}
