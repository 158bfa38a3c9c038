#include "analysis/readings.h"

#include "analysis/division.h"

#include <math.h>

/* Work is in steps of a few nanoseconds. It follows from the events alone, so that a replay reads at the same times. */
enum {
    FREE_WORK = 2000000,
    EVENTS_PER_WORK = 64,
    WORK_PER_READING = 20,
    WORK_PER_CLAIM = 10,
    WORK_PER_CONTENDED_CLAIM = 150,
    PROBE_ALLOWANCE = 16,   /* probes may take so many times the work of exact readings, */
    STRETCHES = 2000,       /* and then a run has so many stretches, */
    FEWEST_STRETCHES = 250, /* or else so many */
};

Readings *readings_new(Measures *measures)
{
    Readings *readings = g_new(Readings, 1);
    SimTime start = measures->settings.warmup;

    *readings = (Readings){measures, start, start, start, .random = {HASH_GOLDEN}, .jain = NAN};
    return readings;
}

void readings_free(Readings *readings)
{
    starvation_clear(&readings->starvation);
    g_free(readings);
}

void readings_mark(const Readings *readings)
{
    starvation_mark(&readings->starvation);
}

void readings_see(Readings *readings, const Event *event)
{
    bool matters = (event->type >= EVENT_JOB && event->type <= EVENT_AGENT_DEACTIVATED) ||
                   event->type == EVENT_CONVERT || event->type == EVENT_QUOTA || event->type == EVENT_WEIGHT;

    if (!matters)
        return;
    starvation_see(&readings->starvation, readings->measures, event);
    readings_touch(readings, event->time);
}

/* Returns the work. */
static uint64_t take(Readings *readings, SimTime time)
{
    Division *division = readings->measures->divisions[BASIS_PRESENT];
    double count = 0;
    double sum = 0;
    double squares = 0;

    division_update(division);
    readings->fair_share = readings->shortfall = 0;
    VEC_EACH (fair, division->shares)
        if (fair->framework && fair->share > 1e-12) {
            double ratio = fair->account->share / fair->share;

            readings->fair_share += fair->share;
            readings->shortfall += fmax(fair->share - fair->account->share, 0);
            count++;
            sum += ratio;
            squares += ratio * ratio;
        }
    readings->jain = count > 1 && squares > 0 ? sum * sum / (count * squares) : NAN;
    starvation_find(&readings->starvation, readings->measures, time);
    return WORK_PER_READING + readings->starvation.work +
           (uint64_t)division->claims.count * (division->is_contended ? WORK_PER_CONTENDED_CLAIM : WORK_PER_CLAIM);
}

/* A majority vote, in which each moment has a voice. */
static void vote_for_rival(Starvation *starvation, const FrameworkAccount *rival, SimTime span)
{
    starvation->rival_lead += rival == starvation->rival ? span : -span;
    if (starvation->rival_lead < 0) {
        starvation->rival = rival;
        starvation->rival_lead = -starvation->rival_lead;
    }
}

static void weigh_victim(const Victim *victim, SimTime span)
{
    Starvation *starvation = victim->framework ? &victim->framework->starvation : NULL;

    victim->account->starved += span;
    if (starvation && victim->is_beside_idle_room) {
        starvation->resource = starvation->beside_idle_room > 0 ? starvation->resource : victim->resource;
        starvation->beside_idle_room += span;
        starvation->idle_seconds += victim->idle * time_seconds(span);
    } else if (starvation) {
        starvation->below_fair_share += span;
        starvation->share_seconds += victim->share * time_seconds(span);
        starvation->fair_seconds += victim->fair_share * time_seconds(span);
        vote_for_rival(starvation, victim->rival, span);
    }
}

/* Lets the last reading stand for the time up to @time. */
static void weigh(Readings *readings, SimTime time)
{
    ClusterAccount *cluster = &readings->measures->cluster;
    SimTime span = time - readings->since;

    if (span <= 0)
        return;
    readings->since = time;
    cluster->fair_seconds += readings->fair_share * time_seconds(span);
    cluster->shortfall_seconds += readings->shortfall * time_seconds(span);
    if (!isnan(readings->jain)) {
        cluster->contested_seconds += time_seconds(span);
        cluster->jain_seconds += readings->jain * time_seconds(span);
    }
    VEC_EACH (victim, readings->starvation.victims)
        weigh_victim(victim, span);
}

static SimTime end_of_stretch(const MeasureSettings *settings, SimTime start, bool is_costly)
{
    SimTime length = settings->duration != TIME_FOREVER ? settings->duration - settings->warmup
                                                        : MAX(MAX(settings->least_length, start), TIME_MINUTE);

    return MAX(MIN(start + length / (is_costly ? FEWEST_STRETCHES : STRETCHES), settings->duration), start + 1);
}

void readings_take_due(Readings *readings)
{
    const Measures *measures = readings->measures;
    SimTime time = readings->due;
    uint64_t allowance = FREE_WORK + measures->events_read / EVENTS_PER_WORK;

    if (readings->awaits_probe) {
        readings->probe_work += take(readings, time);
        readings->awaits_probe = false;
        readings->due = readings->quiet_until;
        return;
    }
    weigh(readings, time);
    if (readings->work < allowance) {
        readings->work += take(readings, time);
        readings->due = readings->starvation.holds_until;
        return;
    }
    readings->awaits_probe = true;
    readings->quiet_until =
        end_of_stretch(&measures->settings, time, readings->probe_work > PROBE_ALLOWANCE * allowance);
    readings->due = time + (SimTime)random_below(&readings->random, (uint64_t)(readings->quiet_until - time));
}

void readings_close(Readings *readings)
{
    Measures *measures = readings->measures;

    if (readings->awaits_probe)
        take(readings, measures->now);
    weigh(readings, measures->now);

    /* An estimate may not pass what is known exactly. */
    VEC_EACH (framework, measures->frameworks) {
        Account *account = &(*framework)->account;

        account->starved = MIN(account->starved, account->waited);
        measures->cluster.starved = time_add(measures->cluster.starved, account->starved);
        measures->cluster.waited = time_add(measures->cluster.waited, account->waited);
    }
    VEC_EACH (role, measures->roles)
        (*role)->account.starved = MIN((*role)->account.starved, (*role)->account.waited);
}
