#include "cluster/master/room_making.h"

#include "allocator/mechanisms/earmarks.h"
#include "base/heap.h"
#include "cluster/master/offers.h"
#include "cluster/master/roles.h"
#include "cluster/master/tasks.h"
#include "cluster/master/victims.h"

typedef struct {
    AgentId agent;
    uint32_t size;
    const Resources *taken;
} PlannedLaunch;

struct RoomMaker {
    Master *master;
    Sites sites;           /* but for its entitlements, it is made only when it is needed */
    VEC(Holder *) waiting; /* but for some that have been found to have their part */

    /* Of the need in hand */
    Heap options; /* agents, by what their option cost when it was last worked out. That seldom falls. */
    VEC(PlannedLaunch) steps;
    TaskList victims;
};

static Allocator *allocator_of(const Master *master)
{
    return actor_get_allocator(master->actor);
}

static Holder *holder_of(RoomMaker *maker, Asker asker)
{
    return entitlements_get(&maker->sites.entitlements, asker.framework, asker.role);
}

RoomMaker *room_maker_new(Master *master)
{
    if (!master->actor || master->recovery.unregistered > 0 || master->recovery.needed > 0 ||
        (master->run->trace->master.preempt == PREEMPT_FOR_GUARANTEE && !master_has_quota(master)))
        return NULL;

    RoomMaker *maker = g_new0(RoomMaker, 1);
    EarmarkList earmarks = earmarks_get(allocator_of(master));
    maker->master = master;
    entitlements_init(&maker->sites.entitlements, master);
    VEC_EACH (earmark, earmarks)
        entitlements_charge(holder_of(maker, (Asker){earmark->room.framework, earmark->room.role}),
                            earmark->room.resources, 1);
    return maker;
}

/* A pass that was under way when an agent was earmarked may have made more. */
static void rescind_earmarked(Master *master)
{
    if (earmarks_get(allocator_of(master)).count == 0)
        return;
    OPEN_OFFERS_EACH (offer, master)
        if (earmarks_find(allocator_of(master), offer->agent))
            master_rescind(master, offer_id, REASON_PREEMPTED, 0);
}

void room_maker_free(RoomMaker *maker)
{
    rescind_earmarked(maker->master);
    if (maker->sites.sites)
        sites_clear(&maker->sites);
    entitlements_clear(&maker->sites.entitlements);
    vec_free(maker->waiting);
    vec_free(maker->options);
    vec_free(maker->steps);
    vec_free(maker->victims);
    g_free(maker);
}

void room_maker_note_waiting(RoomMaker *maker, Asker asker)
{
    *vec_add(maker->waiting) = holder_of(maker, asker);
}

double room_maker_rank(RoomMaker *maker, Asker asker)
{
    const Holder *holder = holder_of(maker, asker);
    double fill = entitlements_fill(&maker->sites.entitlements, holder);

    return holder->quota && holder->quota->guarantees.names ? -1 / (1 + fill) : fill;
}

uint32_t room_maker_most_tasks(const RoomMaker *maker, const Resources *demand)
{
    const Quantities *total = allocator_cluster_total(allocator_of(maker->master));
    Amount most = UINT32_MAX;

    ITEMS_EACH (item, demand)
        if (total->of[item->name] > 0)
            most = MIN(most, total->of[item->name] / item->amount);
    return (uint32_t)most;
}

/* Or it would take room that the other must then take from it. */
static bool must_leave_rest(RoomMaker *maker, const Holder *taker)
{
    const Entitlements *entitlements = &maker->sites.entitlements;

    if (entitlements_fill(entitlements, taker) < 1)
        return false;
    while (maker->waiting.count > 0 && entitlements_fill(entitlements, vec_last(maker->waiting)) >= 1)
        maker->waiting.count--;
    return maker->waiting.count > 0;
}

/* It is 0 only if no task must go. */
static SimTime price_of(RoomMaker *maker, uint32_t first)
{
    return maker->victims.count > first ? 1 + time_round(victims_cost(&maker->sites, &maker->victims, first)) : 0;
}

static void find_options(RoomMaker *maker, const Launch *launch)
{
    Master *master = maker->master;

    if (!maker->sites.sites)
        sites_init(&maker->sites, master);
    for (AgentId agent = 0; agent < master->agents.count; agent++)
        if (master_may_offer(master, launch->need->asker.framework, agent) &&
            victims_choose(launch, agent, &maker->victims)) {
            heap_push(&maker->options, (HeapEntry){.time = price_of(maker, 0), .order = agent});
            victims_undo(&maker->sites, &maker->victims, 0);
        }
}

static void count_step(RoomMaker *maker, const Need *need, const PlannedLaunch *step, int sign)
{
    ResourcePool *pool = maker->master->run->pool;
    Site *site = &maker->sites.sites[step->agent];

    site->room =
        sign > 0 ? resources_deduct(pool, site->room, step->taken) : resources_add(pool, site->room, step->taken);
    site->planned += (uint32_t)sign;
    need->plan(need, step->agent, sign * (int)step->size);
}

static bool plan_launch(RoomMaker *maker, const Launch *launch)
{
    while (maker->options.count > 0) {
        AgentId agent = (AgentId)maker->options.at->order;
        uint32_t first = maker->victims.count;
        const Resources *taken = victims_choose(launch, agent, &maker->victims);
        SimTime price = price_of(maker, first);

        if (!taken) {
            heap_pop(&maker->options);
        } else if (price > maker->options.at->time) {
            victims_undo(&maker->sites, &maker->victims, first);
            heap_postpone_first(&maker->options, price, agent);
        } else {
            *vec_add(maker->steps) = (PlannedLaunch){agent, launch->size, taken};
            count_step(maker, launch->need, &vec_last(maker->steps), 1);
            return true;
        }
    }
    return false;
}

/* Returns for how many tasks it has found room. The taker stays charged for those, and a gang for all. */
static uint32_t plan_need(RoomMaker *maker, const Need *need, Holder *taker)
{
    uint32_t planned = 0;

    while (planned < need->tasks) {
        Launch launch = {&maker->sites, need, taker, need->size(need, planned)};
        int64_t charged = !need->is_gang ? launch.size : planned == 0 ? need->tasks : 0;
        bool has_enough = charged > 0 && must_leave_rest(maker, taker);

        entitlements_charge(taker, need->demand, charged);
        has_enough &= !entitlements_is_guaranteed(taker, need->demand);
        if (planned == 0 && !has_enough && entitlements_may_have_loser(&maker->sites.entitlements, taker, need->demand))
            find_options(maker, &launch);
        if (has_enough || !plan_launch(maker, &launch)) {
            entitlements_charge(taker, need->demand, need->is_gang ? -(int64_t)need->tasks : -charged);
            break;
        }
        planned += launch.size;
    }
    return planned;
}

static void warn_victims(RoomMaker *maker)
{
    Master *master = maker->master;
    SimTime grace = master->run->trace->master.preempt_grace;

    VEC_EACH (each, maker->victims) {
        Victim victim = sites_victim_of(&maker->sites, each);

        for (MasterTask *const *task = victim.at; task < victim.at + victim.count; task++) {
            master_log_task(master, EVENT_PREEMPT, (*task)->framework, &(*task)->info)->length = grace;
            master_stop_task(master, *task, EVENT_LOST, REASON_PREEMPTED, grace);
        }
    }
}

/* Room that is there anyway is left to the allocator, unless a gang needs it with other room. */
static bool earmark_steps(RoomMaker *maker, const Need *need, const Holder *taker)
{
    Master *master = maker->master;
    SimTime from = need->is_gang ? master_now(master) + master->run->trace->master.preempt_grace : 0;
    bool has_earmarked = false;

    VEC_EACH (step, maker->steps) {
        Site *site = &maker->sites.sites[step->agent];

        site->planned = 0;
        need->plan(need, step->agent, -(int)step->size);
        if (maker->victims.count == 0 ? site->guest != taker : !need->is_gang && site->departures == 0)
            continue;
        site->guest = taker;
        earmarks_add(allocator_of(master),
                     &(Earmark){{need->asker.framework, step->agent, need->asker.role, step->taken}, from});
        has_earmarked = true;
    }
    return has_earmarked;
}

bool room_maker_serve(RoomMaker *maker, const Need *need)
{
    Holder *taker = holder_of(maker, need->asker);

    maker->options.count = maker->steps.count = maker->victims.count = 0;
    if (plan_need(maker, need, taker) < need->tasks && need->is_gang) {
        VEC_EACH (step, maker->steps)
            count_step(maker, need, step, -1);
        victims_undo(&maker->sites, &maker->victims, 0);
        return false;
    }
    warn_victims(maker);
    return earmark_steps(maker, need, taker);
}

void master_review_earmarks(Master *master, bool (*keeps)(void *data, Asker asker), void *data)
{
    if (!master->actor)
        return;

    Allocator *allocator = allocator_of(master);
    for (uint32_t i = earmarks_get(allocator).count; i-- > 0;) {
        Grant room = earmarks_get(allocator).at[i].room;

        if (master->agents.at[room.agent].present && keeps(data, (Asker){room.framework, room.role}))
            continue;
        earmarks_drop(allocator, room.agent);
        master->earmarks_dropped++;
        if (allocator_get_board(allocator))
            board_note_agent(allocator_get_board(allocator), room.agent, true);
    }
    rescind_earmarked(master);
}
