#include "analysis/deadlocks.h"

#include "analysis/demands.h"
#include "analysis/room.h"

enum { LOOKS_PER_LONG_WAIT = 4, MOST_LOOKS = 500 };

/* The smallest waiting gang of each framework that holds offers. */
typedef struct {
    const ClusterState *state;
    uint32_t count;
    const JobState *jobs[MOST_DEADLOCKED];
    FrameworkId asked; /* for whom the others' offers count as taken */
} Holders;

static bool holds_offers(const ClusterState *state, FrameworkId framework)
{
    SUBSCRIPTIONS_EACH (subscription, state->frameworks.at[framework])
        NAMES_EACH (name, state->names)
            if (subscription->offered.of[name] > 0)
                return true;
    return false;
}

static uint32_t place_of(const Holders *holders, FrameworkId framework)
{
    uint32_t place = 0;

    while (place < holders->count && holders->jobs[place]->framework != framework)
        place++;
    return place;
}

/* Returns whether any gang waits. */
static bool find_holders(const Demands *demands, Holders *holders)
{
    bool any = false;

    LIST_EACH (const Demand, demand, demands->waiting) {
        uint32_t place = place_of(holders, demand->framework);

        any |= demand->is_gang;
        if (!demand->is_gang || place == MOST_DEADLOCKED || !holds_offers(holders->state, demand->framework))
            continue;
        LIST_EACH (const JobAccount, account, demand->waiting_jobs)
            if (place == holders->count || account->job->waiting < holders->jobs[place]->waiting) {
                holders->jobs[place] = account->job;
                holders->count = MAX(holders->count, place + 1);
            }
    }
    return any;
}

static const Resources *used_or_held(const void *context, AgentId agent)
{
    const Holders *holders = context;
    const Resources *taken = holders->state->agents.at[agent].used;

    for (uint32_t i = 0; i < state_offer_count(holders->state, agent); i++) {
        const OfferState *offer = state_offer(holders->state, agent, i);

        if (offer->framework != holders->asked && place_of(holders, offer->framework) < holders->count)
            taken = resources_add(holders->state->pool, taken, offer->resources);
    }
    return taken;
}

static bool are_deadlocked(const Measures *measures, Holders *holders, Deadlock *deadlock)
{
    bool one_could_start = false;
    uint64_t work = 0;

    for (uint32_t i = 0; i < holders->count; i++) {
        const JobState *job = holders->jobs[i];
        GangQuestion question = {holders->state, measures->settings.allocator, job, used_or_held, holders};

        holders->asked = job->framework;
        deadlock->gangs[deadlock->count++] = (DeadlockedGang){subscription_account(job->subscription)->framework,
                                                              job->waiting, room_for_gang(&question, &work)};
        if (deadlock->gangs[i].room == job->waiting)
            return false;
        question.taken_on = NULL;
        one_could_start = one_could_start || room_for_gang(&question, &work) == job->waiting;
    }
    return one_could_start;
}

static void end_deadlock(const Measures *measures, bool lasts)
{
    Deadlocks *deadlocks = measures->deadlocks;
    Deadlock *present = &deadlocks->present;
    SimTime measured = present->from + present->length - MAX(present->from, measures->settings.warmup);

    if (present->count > 0 && measured > 0 &&
        present->length >= (lasts ? measures_long_wait_at_end(measures) : measures_long_wait(measures))) {
        present->lasts = lasts;
        deadlocks->total += measured;
        if (lasts || present->length > deadlocks->longest.length)
            deadlocks->longest = *present;
    }
    present->count = 0;
}

static SimTime look_after(const Measures *measures, SimTime time)
{
    SimTime length = measures->settings.duration == TIME_FOREVER ? time : measures->settings.duration;

    return time + MAX(MAX(measures_long_wait(measures) / LOOKS_PER_LONG_WAIT, length / MOST_LOOKS), 1);
}

void deadlocks_see_gang(Measures *measures, bool waits)
{
    if (!waits)
        end_deadlock(measures, false);
    else if (measures->deadlocks->next_look == TIME_FOREVER)
        measures->deadlocks->next_look = look_after(measures, measures->now);
}

/* The state is the same from @first to @last. Returns whether any gang waits. */
static bool look(const Measures *measures, SimTime first, SimTime last)
{
    Deadlock *present = &measures->deadlocks->present;
    Holders holders = {.state = &measures->state};
    Deadlock found = {.from = present->count > 0 ? present->from : first};
    bool any_waits = find_holders(measures->demands, &holders);

    found.length = last - found.from;
    if (holders.count > 1 && are_deadlocked(measures, &holders, &found))
        *present = found;
    else
        end_deadlock(measures, false);
    return any_waits;
}

void deadlocks_look(Measures *measures, SimTime next)
{
    SimTime last = measures->deadlocks->next_look;

    while (look_after(measures, last) <= next)
        last = look_after(measures, last);
    measures->deadlocks->next_look =
        look(measures, measures->deadlocks->next_look, last) ? look_after(measures, last) : TIME_FOREVER;
}

void deadlocks_close(Measures *measures)
{
    const Deadlock *longest = &measures->deadlocks->longest;

    look(measures, measures->now, measures->now);
    end_deadlock(measures, true);
    for (uint32_t i = 0; longest->lasts && i < longest->count; i++)
        framework_harm(longest->gangs[i].framework)->tasks_told += longest->gangs[i].tasks;
}
