#include "cluster/preemption.h"

#include "cluster/framework/blocks.h"
#include "cluster/framework/extras.h"
#include "cluster/framework/fit.h"
#include "cluster/framework/jobs.h"
#include "cluster/framework/queues.h"
#include "cluster/framework/task_groups.h"
#include "cluster/master/room_making.h"

/* Each queue that is served costs a walk over all tasks. So one look serves only so many of a subscription, gives up
 * after so many for which it made no room, and takes only so many jobs of each. */
enum { MOST_SERVED = 64, MOST_FAILURES = 16, MOST_JOBS = 4096 };
enum { LOOKS_IN_A_WAIT = 4, MOST_DOUBLINGS = 16 };

#define LEAST_PERIOD (100 * TIME_MILLISECOND)

/* What is known of one subscription. */
typedef struct {
    SimTime waits_since;     /* at every look since then, and it counts anew after a preemption; or TIME_FOREVER */
    SimTime earmarked_until; /* the room that was last made for it */
    uint64_t tasks_taken;    /* by its framework when that was made */
    uint32_t wasted;         /* times in a row that it has launched nothing since */
} Watch;

typedef struct {
    SimTime time;
    JobId next_job;
} Look;

typedef struct {
    const Framework *framework;
    uint32_t subscription;
    double rank;
} Starved;

struct Preemptor {
    RunContext *run;
    Master *master;
    const Frameworks *frameworks;
    VEC(Watch *) watches; /* by framework, and then by subscription */
    FIFO(Look) looks;     /* those since the last that is `preempt_after` ago */
    VEC(Starved) starved;
};

Preemptor *preemptor_new(RunContext *run, Master *master, const Frameworks *frameworks)
{
    const MasterSpec *spec = &run->trace->master;

    if (spec->preempt == PREEMPT_NEVER)
        return NULL;

    Preemptor *preemptor = g_new(Preemptor, 1);
    *preemptor = (Preemptor){.run = run, .master = master, .frameworks = frameworks};
    context_note_pause(run, 2 * spec->preempt_after + spec->preempt_grace);
    agenda_add(&run->agenda, 0, DUE_PREEMPTION, NULL);
    return preemptor;
}

void preemptor_free(Preemptor *preemptor)
{
    vec_free(preemptor->watches);
    fifo_free(preemptor->looks);
    vec_free(preemptor->starved);
    g_free(preemptor);
}

static Watch *watch_of(Preemptor *preemptor, const Framework *framework, uint32_t subscription)
{
    uint32_t count = framework->spec->roles.count;

    vec_cover(preemptor->watches, framework->id);
    if (!preemptor->watches.at[framework->id]) {
        preemptor->watches.at[framework->id] = arena_array(preemptor->run->pool->arena, Watch, count);
        for (uint32_t i = 0; i < count; i++)
            preemptor->watches.at[framework->id][i] = (Watch){.waits_since = TIME_FOREVER, .tasks_taken = UINT64_MAX};
    }
    return &preemptor->watches.at[framework->id][subscription];
}

static Asker asker_of(const Framework *framework, uint32_t subscription)
{
    return (Asker){framework->id, framework->spec->roles.at[subscription]};
}

static bool waits(const Framework *framework, uint32_t subscription)
{
    return (framework->waiting_for_any_role > 0 || framework->waiting_in_role[subscription] > 0) &&
           network_is_online(&framework->run->network, framework->id);
}

static bool keeps_earmark(void *object, Asker asker)
{
    Preemptor *preemptor = object;
    const Framework *framework = frameworks_get(preemptor->frameworks, asker.framework);
    uint32_t subscription = framework_subscription(framework, asker.role);

    return (waits(framework, subscription) || framework->thinking) &&
           framework_now(framework) < watch_of(preemptor, framework, subscription)->earmarked_until;
}

/* One that lets the room go by waits twice as long each time. */
static bool starves(Preemptor *preemptor, const Framework *framework, uint32_t subscription)
{
    Watch *watch = watch_of(preemptor, framework, subscription);
    SimTime now = framework_now(framework);

    watch->waits_since = !waits(framework, subscription)      ? TIME_FOREVER
                         : watch->waits_since == TIME_FOREVER ? now
                                                              : watch->waits_since;
    if (framework->tasks_taken != watch->tasks_taken)
        watch->wasted = 0;
    return watch->waits_since <= now && !framework->suppressed[subscription] &&
           (now - watch->waits_since) >> MIN(watch->wasted, MOST_DOUBLINGS) >=
               preemptor->run->trace->master.preempt_after;
}

static uint32_t size_of_launch(const Need *need, uint32_t planned)
{
    const Job *job = need->job;

    return job_lacks_shared_volume(job) && !job_is_finite(job->spec) ? need->tasks : job_next_group(job, planned);
}

/* A job that would pass over the room for lack of its input gets none. */
static const Resources *take_for_launch(const Need *need, AgentId agent, const Resources *left, uint32_t size,
                                        bool is_first)
{
    const Job *job = need->job;
    const Framework *framework = job->framework;
    ResourcePool *pool = framework->run->pool;
    Room room = {agent, need->asker.role, left};
    const Resources *taken = is_first ? fit_executor(framework, room) : NO_RESOURCES;

    if (!taken || rule_avoids(&framework->info, framework_public_agent(framework, agent)->under_maintenance) ||
        (job->spec->options->input.replicas && !blocks_wait_is_over(job) && blocks_find_local(job, agent) == NO_ID))
        return NULL;
    room.left = resources_deduct(pool, room.left, taken);
    if (job_lacks_shared_volume(job)) {
        if (!(taken = fit_volume(job, room)))
            return NULL;
        room.left = resources_deduct(pool, room.left, taken);
    }
    if (fit_count(job, room, size) < size)
        return NULL;
    for (uint32_t i = 0; i < size; i++)
        room.left = resources_deduct(pool, room.left, fit_take(framework, job->spec, job->demand, room));
    return resources_deduct(pool, left, room.left);
}

static void count_peers(const Need *need, AgentId agent, int change)
{
    const Job *job = need->job;

    for (int i = 0; job->extras && i < ABS(change); i++)
        (change > 0 ? extras_add_peer : extras_remove_peer)(job, agent);
}

static Need need_of(Job *job, Asker asker)
{
    /* Until it has its volume, only its first launch has a known place. */
    bool is_one_launch = job_lacks_shared_volume(job) && job_is_finite(job->spec);

    return (Need){asker,
                  job->demand,
                  is_one_launch ? 1 : job_waiting_tasks(job),
                  job->spec->options->gang,
                  size_of_launch,
                  take_for_launch,
                  count_peers,
                  job};
}

/* Jobs of one queue that fit or do not fit alike make one need. */
static bool serve_queue(const Preemptor *preemptor, RoomMaker *maker, const JobQueue *queue, Asker asker)
{
    Job *first = queue->jobs.head->data;
    JobId too_young = fifo_first(preemptor->looks)->next_job;
    Need need = need_of(first, asker);

    if (first->id >= too_young || (first->spec->role && first->spec->role != asker.role) ||
        (need.is_gang && first->tasks_out > 0))
        return false;

    const GList *link = first->is_picky ? NULL : queue->jobs.head->next;
    uint32_t most = context_takes_short_cuts(preemptor->run) ? room_maker_most_tasks(maker, need.demand) : UINT32_MAX;
    for (uint32_t jobs = 1; link && need.tasks <= most && jobs < MOST_JOBS && ((Job *)link->data)->id < too_young;
         link = link->next, jobs++)
        need.tasks += MIN(job_waiting_tasks(link->data), UINT32_MAX - need.tasks);
    return room_maker_serve(maker, &need);
}

static void serve(Preemptor *preemptor, RoomMaker *maker, const Starved *starved)
{
    const Framework *framework = starved->framework;
    const MasterSpec *spec = &preemptor->run->trace->master;
    Watch *watch = watch_of(preemptor, framework, starved->subscription);
    const JobQueue *queue;
    uint32_t served = 0;

    for (uint32_t i = 0;
         served < MOST_SERVED && i < served + MOST_FAILURES && (queue = queues_at(&framework->queues, i)); i++)
        served += serve_queue(preemptor, maker, queue, asker_of(framework, starved->subscription));
    if (served == 0)
        return;
    watch->waits_since = framework_now(framework) + spec->preempt_grace;
    watch->earmarked_until =
        watch->waits_since + MAX(spec->preempt_after, 2 * preemptor->run->trace->allocator.interval);
    watch->tasks_taken = framework->tasks_taken;
    watch->wasted++;
}

static int compare_starved(const void *a, const void *b)
{
    const Starved *left = a;
    const Starved *right = b;

    if (left->rank != right->rank)
        return COMPARE(left->rank, right->rank);
    return left->framework != right->framework ? COMPARE(left->framework->id, right->framework->id)
                                               : COMPARE(left->subscription, right->subscription);
}

/* Whether room is on its way to it in any role. Its tasks might be the same in another. */
static bool is_provided_for(Preemptor *preemptor, const Framework *framework)
{
    for (uint32_t i = 0; i < framework->spec->roles.count; i++)
        if (framework_now(framework) < watch_of(preemptor, framework, i)->earmarked_until)
            return true;
    return false;
}

static void serve_all(Preemptor *preemptor, RoomMaker *maker)
{
    const Framework *framework;

    for (FrameworkId id = 0; (framework = frameworks_get(preemptor->frameworks, id)); id++)
        for (uint32_t i = 0; i < framework->spec->roles.count; i++)
            if (waits(framework, i))
                room_maker_note_waiting(maker, asker_of(framework, i));
    VEC_EACH (starved, preemptor->starved)
        starved->rank = room_maker_rank(maker, asker_of(starved->framework, starved->subscription));
    vec_sort(preemptor->starved, compare_starved);
    VEC_EACH (starved, preemptor->starved)
        if (!is_provided_for(preemptor, starved->framework))
            serve(preemptor, maker, starved);
}

void preemptor_look(Preemptor *preemptor)
{
    Agenda *agenda = &preemptor->run->agenda;
    SimTime after = preemptor->run->trace->master.preempt_after;
    const Framework *framework = frameworks_get(preemptor->frameworks, 0);

    agenda_add(agenda, agenda->now + MAX(after / LOOKS_IN_A_WAIT, LEAST_PERIOD), DUE_PREEMPTION, NULL);
    *fifo_add(preemptor->looks) = (Look){agenda->now, framework ? framework->job_table->next_id : 0};
    while (preemptor->looks.count > 1 && fifo_at(preemptor->looks, 1)->time <= agenda->now - after)
        fifo_drop_first(preemptor->looks);
    master_review_earmarks(preemptor->master, keeps_earmark, preemptor);
    preemptor->starved.count = 0;
    for (FrameworkId id = 0; (framework = frameworks_get(preemptor->frameworks, id)); id++)
        for (uint32_t i = 0; i < framework->spec->roles.count; i++)
            if (starves(preemptor, framework, i))
                *vec_add(preemptor->starved) = (Starved){framework, i, 0};

    RoomMaker *maker = preemptor->starved.count > 0 ? room_maker_new(preemptor->master) : NULL;
    if (!maker)
        return;
    serve_all(preemptor, maker);
    room_maker_free(maker);
}
