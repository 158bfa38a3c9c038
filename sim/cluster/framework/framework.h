/* A framework: its life, its jobs, and the built-in model of a scheduler, which the keys of its FrameworkSpec set
 * (docs/frameworks.md). */
#pragma once

#include "cluster/framework/scheduler.h"
#include "rules/access.h"

/* framework.c: its life */
Framework *framework_new(Cluster *cluster, const FrameworkSpec *spec, uint64_t arrival);
void framework_start(Cluster *cluster, Framework *framework);
void framework_stop(Cluster *cluster, Framework *framework);
void framework_mark(const Framework *framework);
void framework_free(Framework *framework);

static inline bool framework_avoids(const Cluster *cluster, const Framework *framework, AgentId agent)
{
    return framework->info.habits && rule_avoids(&framework->info, cluster->agents.at[agent].under_maintenance);
}

/* workload.c: when jobs and frameworks come */
void workload_begin(Cluster *cluster);
void workload_open(Cluster *cluster, Framework *framework);
void workload_close(Cluster *cluster, Framework *framework);
bool workload_is_over(const Framework *framework);
void workload_submit_listed(Cluster *cluster, Framework *framework);
void workload_arrive(Cluster *cluster, Stream *stream);
void workload_refill_backlog(Cluster *cluster, Stream *stream);
void workload_end_backlog(Cluster *cluster, Stream *stream);

/* arrivals.c: the time of the arrival after one at @now, or TIME_FOREVER */
SimTime arrivals_next(const Arrivals *arrivals, double load, SimTime now, Random *random);

/* jobs.c: jobs, and their tasks until they leave the shelf or after they come back */
void job_submit(Cluster *cluster, Framework *framework, const JobSpec *spec, Random random, Stream *backlog);
void job_abandon(Cluster *cluster, Job *job, Reason reason);
void job_give_up(Cluster *cluster, Job *job);
SimTime job_task_duration(const Job *job, uint32_t index);
Task *job_take_task(Cluster *cluster, Job *job);
void task_wait_again(Cluster *cluster, Task *task);
void task_log_abandoned(Cluster *cluster, const Job *job, uint32_t index);
void task_forget(Cluster *cluster, Task *task);

static inline uint32_t job_waiting_tasks(const Job *job)
{
    return job->task_count - job->next_task + job->restarts.count;
}

/* What one task asks for, with the disk for its volume. */
static inline const Resources *job_whole_demand(ResourcePool *pool, const Job *job)
{
    return job->spec->volume ? resources_add(pool, job->demand, job->spec->volume) : job->demand;
}

static inline void count_waiting(Framework *framework, const RolePath *role, int64_t change)
{
    framework->waiting += (uint64_t)change;
    *(role ? &framework_seat(framework, role)->waiting : &framework->waiting_for_any_role) += (uint64_t)change;
}

/* shelves.c: waiting jobs, grouped by what their tasks ask for */
void shelves_add(Framework *framework, Job *job);
void shelves_remove(Framework *framework, Job *job);
uint32_t shelves_count_before(const Framework *framework, JobId end);

/* Puts on @slot up to @most of the oldest tasks that fit. */
void shelves_fill(Cluster *cluster, Framework *framework, Slot *slot, uint32_t most);
void slot_add(Cluster *cluster, Slot *slot, Task *task, const Resources *taken);
void slot_add_next_of(Cluster *cluster, Slot *slot, Job *job, const Resources *taken);

/* What a task of @shelf would take of @slot, or NULL. */
const Resources *shelf_fit(Cluster *cluster, const Shelf *shelf, const Slot *slot);

/* Whether constraints keep every waiting task from @agent. */
bool shelves_rule_out(const Cluster *cluster, const Framework *framework, AgentId agent);

/* The first sets all shelves aside for their backoff, and the second takes back those whose rest is over. Each returns
 * when the first of the rests that it looked at ends, or TIME_FOREVER. */
SimTime shelves_rest(Framework *framework, SimTime now);
SimTime shelves_wake(Framework *framework, SimTime now);

/* line.c: fills the cluster's slots in the order of `misfit: stop`, and drops those that stay empty */
void line_place(Cluster *cluster, Framework *framework);

/* stateful.c: tasks that reserve */
const Resources *stateful_fit(Cluster *cluster, const Shelf *shelf, const Slot *slot);
void stateful_prepare(Cluster *cluster, Task *task, const Resources *taken);
/* Makes the reservation of a task that the trace placed, from its resources. */
void stateful_settle(Cluster *cluster, Task *task);
void stateful_use_claims(Cluster *cluster, Framework *framework, Slot *slot, uint32_t most);
void stateful_hear(Cluster *cluster, Task *task, NoticeType notice);
void stateful_abandon(Cluster *cluster, Job *job);

/* model.c: how the built-in model answers offers */
extern const Scheduler model_scheduler;
unsigned model_habits(const FrameworkSpec *spec);

static inline void model_note_new_work(Framework *framework)
{
    framework->has_new_work = true;
    framework->wants_revive |= framework->spec->revive;
}

/* pace.c: for a model that puts off launches. If it may not act or decide now, it is woken when it may. */
bool pace_may_act(Cluster *cluster, Framework *framework);
bool pace_may_decide(Cluster *cluster, Framework *framework);
void pace_hear_offers(Cluster *cluster, Framework *framework);
void pace_settle(Cluster *cluster, Framework *framework); /* once it has nothing more to decide or say */
void pace_timer(Cluster *cluster, Framework *framework);

/* After a round has launched its last task, only the next one finds that there is no work. */
static inline bool pace_lingers(const Framework *framework)
{
    return framework->in_round && framework->round_had_work && framework->waiting == 0;
}

/* held.c: offers kept for later */
OfferPool *held_add(Cluster *cluster, Framework *framework, Offer *offer);
OfferPool *held_find(const Cluster *cluster, const Framework *framework, const Offer *offer);
void held_set_timers(Cluster *cluster, Framework *framework, Offer *first, uint32_t count, SimTime from);
void held_remove(Cluster *cluster, Framework *framework, Offer *offer);
void held_release_due(Cluster *cluster, Framework *framework);
void held_release_both(Cluster *cluster, Framework *framework, Offer *second);
void held_release_all(Cluster *cluster, Framework *framework);
void held_clear(Cluster *cluster);

/* signals.c: suppress and revive */
bool signals_wants_silence(const Framework *framework, uint32_t seat);
void signals_post(Cluster *cluster, Message signal);
void signals_send(Cluster *cluster, Framework *framework);
void signals_revive_timer(Cluster *cluster, Framework *framework);
void signals_revive_now(Cluster *cluster, Framework *framework);

/* revives.c: limits on revives, and their repetition */
void revives_note_sent(Cluster *cluster, Framework *framework);
void revives_repeat(Cluster *cluster, Framework *framework);
