#include "cluster/framework/queues.h"

#include "cluster/framework/threshold.h"

/* To try a queue takes about as long as so many steps of a search. */
enum { QUESTIONS_PER_MISS = 8 };

static bool belongs_in(const Job *job, const JobQueue *queue)
{
    const JobSpec *a = job->spec;
    const JobSpec *b = queue->spec;

    return job->demand == queue->demand && a->role == b->role && a->constraints == b->constraints &&
           a->reserve == b->reserve && a->volume == b->volume && a->options->priority == b->options->priority &&
           !job_options_set_apart(b->options) &&
           (!a->constraints || job_get_peers(job) == job_get_peers(queue->jobs.head->data));
}

uint32_t queues_find(const JobQueues *queues, uint64_t rank)
{
    uint32_t low = 0;
    uint32_t high = queues->ready.count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (queues->ready.at[middle]->rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void unlist(JobQueues *queues, const JobQueue *queue)
{
    if (queue->rests_until) {
        vec_remove_value(queues->resting, queue);
        return;
    }

    uint32_t index = queues_find(queues, queue->rank);

    vec_remove(queues->ready, index);
    if (queues->by_size)
        queues->by_size = queues->ready.count < MANY_QUEUES / 2 ? NULL : size_tree_remove(queues->by_size, queue);
}

static void enlist(JobQueues *queues, JobQueue *queue)
{
    const Job *first = queue->jobs.head->data;

    queue->rank = job_rank(first);
    queue->shape = launch_shape_of(first);
    queue->is_picky = first->is_picky;
    queue->is_of_backlog = first->backlog != NULL;
    if (queue->rests_until) {
        *vec_add(queues->resting) = queue;
        return;
    }

    uint32_t index = queues_find(queues, queue->rank);
    vec_insert(queues->ready, index, queue);
    if (queues->by_size)
        queues->by_size = size_tree_add(queues->by_size, queue);
}

void queues_reshape(const Job *job)
{
    JobQueues *queues = &job->framework->queues;
    JobQueue *queue = job->queue;
    LaunchShape shape = launch_shape_of(queue->jobs.head->data);
    bool is_in_tree = queues->by_size && !queue->rests_until;

    if (shape.tasks == queue->shape.tasks && shape.launches == queue->shape.launches && shape.disk == queue->shape.disk)
        return;
    if (is_in_tree)
        queues->by_size = size_tree_remove(queues->by_size, queue);
    queue->shape = shape;
    if (is_in_tree)
        queues->by_size = size_tree_add(queues->by_size, queue);
}

/* The tree is built when it is first needed, and kept until the ready queues are few again. */
static const JobQueue *get_size_tree(JobQueues *queues)
{
    if (!queues->by_size)
        VEC_EACH (queue, queues->ready)
            queues->by_size = size_tree_add(queues->by_size, *queue);
    return queues->by_size;
}

uint32_t queues_search_on(JobQueues *queues, QueueWalk *walk, uint32_t from)
{
    SizeSearch search = {walk->may_meet, walk->data, .from = queues->ready.at[from]->rank};

    size_tree_search(get_size_tree(queues), &search);

    uint32_t next = search.found ? queues_find(queues, search.found->rank) : queues->ready.count;
    /* Where many pass their threshold, a search costs more than it saves. */
    walk->patience = next - from < search.questions / QUESTIONS_PER_MISS + 1 ? 2 * walk->patience + 1 : 0;
    walk->misses = 0;
    return next;
}

static JobQueue *find_match(const Job *job, JobQueue *const *among, uint32_t count)
{
    const Framework *framework = job->framework;

    if (job_options_set_apart(job->spec->options))
        return NULL;
    /* Jobs that share a queue also share its backoff, and room that is made by preemption. But for that, sharing is
     * only a short cut. */
    if (!context_takes_short_cuts(framework->run) && !framework_backs_off(framework->spec) &&
        framework->run->trace->master.preempt == PREEMPT_NEVER)
        return NULL;
    /* Where shapes are drawn from a continuum, no older queue would match either. */
    for (uint32_t i = count, tries = 256; i-- > 0 && tries-- > 0;)
        if (belongs_in(job, among[i]))
            return among[i];
    return NULL;
}

/* The last of @jobs that is older than @job, or NULL. It looks from both ends: a new job goes last, and one that has
 * lost a task near the front. */
static inline GList *find_place(const GQueue *jobs, const Job *job)
{
    GList *back = jobs->tail;

    for (GList *front = jobs->head; back && ((Job *)back->data)->id > job->id; front = front->next, back = back->prev)
        if (((Job *)front->data)->id > job->id)
            return front->prev;
    return back;
}

static int32_t priority_of(const Job *job)
{
    return job->spec->options->priority;
}

/* Where the end of the job's priority is among the line's ends, or would be. */
static uint32_t find_line_end(const JobQueues *queues, const Job *job)
{
    uint32_t index = 0;

    while (index < queues->line_ends.count && priority_of(queues->line_ends.at[index]) > priority_of(job))
        index++;
    return index;
}

static void join_line(JobQueues *queues, Job *job)
{
    uint32_t index = find_line_end(queues, job);
    bool has_equals = index < queues->line_ends.count && priority_of(queues->line_ends.at[index]) == priority_of(job);
    Job *ahead = has_equals || index > 0 ? queues->line_ends.at[index - !has_equals] : NULL;

    job->line_link = (GList){.data = job};
    g_queue_insert_after_link(&queues->line, ahead ? &ahead->line_link : NULL, &job->line_link);
    if (has_equals)
        queues->line_ends.at[index] = job;
    else
        vec_insert(queues->line_ends, index, job);
}

static void leave_line(JobQueues *queues, Job *job)
{
    uint32_t index = find_line_end(queues, job);
    Job *ahead = job->line_link.prev ? job->line_link.prev->data : NULL;

    g_queue_unlink(&queues->line, &job->line_link);
    if (queues->line_ends.at[index] != job)
        return;
    if (ahead && priority_of(ahead) == priority_of(job))
        queues->line_ends.at[index] = ahead;
    else
        vec_remove(queues->line_ends, index);
}

void queues_put_last_in_line(Job *job)
{
    leave_line(&job->framework->queues, job);
    join_line(&job->framework->queues, job);
}

static void count_job(JobQueues *queues, const Job *job, int change)
{
    queues->job_count += (uint32_t)change;
    if (G_LIKELY(!job->is_picky))
        return;
    queues->picky_count += (uint32_t)change;
    queues->gang_count += job->spec->options->gang ? (uint32_t)change : 0;
}

/* A new job is tried at once, so it ends the rest of its queue. */
void queues_add(Job *job)
{
    JobQueues *queues = &job->framework->queues;
    JobQueue *queue = find_match(job, queues->ready.at, queues->ready.count);

    if (!queue) {
        queues->least = queues->least ? queues->least : g_new0(Bounds, 1);
        bounds_lower(queues->least, job->demand, queues->ready.count == 0);
        queue = find_match(job, queues->resting.at, queues->resting.count);
    }
    if (queue) {
        unlist(queues, queue);
        queue->backoff = queue->rests_until = 0;
    } else {
        queue = g_new0(JobQueue, 1);
        *queue = (JobQueue){.demand = job->demand, .spec = job->spec};
    }

    job->queue = queue;
    job->queue_link = (GList){.data = job};
    g_queue_insert_after_link(&queue->jobs, find_place(&queue->jobs, job), &job->queue_link);
    enlist(queues, queue);
    count_job(queues, job, 1);
    if (job->framework->spec->misfit == MISFIT_STOP)
        join_line(queues, job);
}

void queues_remove(Job *job)
{
    JobQueues *queues = &job->framework->queues;
    JobQueue *queue = g_steal_pointer(&job->queue);

    unlist(queues, queue);
    g_queue_unlink(&queue->jobs, &job->queue_link);
    if (queue->jobs.length > 0)
        enlist(queues, queue);
    else
        g_free(queue);
    count_job(queues, job, -1);
    if (job->framework->spec->misfit == MISFIT_STOP)
        leave_line(queues, job);
}

SimTime queues_rest(JobQueues *queues, SimTime now, SimTime longest)
{
    SimTime first_end = TIME_FOREVER;
    uint32_t kept = 0;

    VEC_EACH (each, queues->ready) {
        JobQueue *queue = *each;

        if (queue->spec->options->gang || queue->spec->options->input.replicas) {
            queues->ready.at[kept++] = queue;
            continue;
        }
        queue->backoff = CLAMP(2 * queue->backoff, FIRST_RETRY_BACKOFF, longest);
        queue->rests_until = time_add(now, queue->backoff);
        first_end = MIN(first_end, queue->rests_until);
        enlist(queues, queue);
    }
    queues->ready.count = kept;
    queues->by_size = NULL;
    return first_end;
}

SimTime queues_wake(JobQueues *queues, SimTime now)
{
    SimTime first_end = TIME_FOREVER;
    uint32_t kept = 0;

    VEC_EACH (each, queues->resting) {
        JobQueue *queue = *each;

        if (queue->rests_until > now) {
            first_end = MIN(first_end, queue->rests_until);
            queues->resting.at[kept++] = queue;
        } else {
            queue->rests_until = 0;
            bounds_lower(queues->least, queue->demand, queues->ready.count == 0);
            enlist(queues, queue);
        }
    }
    queues->resting.count = kept;
    return first_end;
}

uint32_t queues_count_before(const JobQueues *queues, uint64_t end)
{
    uint32_t count = 0;

    for (uint32_t i = queues_find(queues, end); i-- > 0;)
        for (const GList *link = queues->ready.at[i]->jobs.head; link && job_rank(link->data) < end; link = link->next)
            count++;
    return count;
}

void queues_clear(JobQueues *queues)
{
    VEC_EACH (queue, queues->ready)
        g_free(*queue);
    VEC_EACH (queue, queues->resting)
        g_free(*queue);
    vec_free(queues->ready);
    vec_free(queues->resting);
    vec_free(queues->line_ends);
    g_clear_pointer(&queues->least, g_free);
}

static void check_line(const JobQueues *queues)
{
    uint32_t ends = 0;

    LIST_EACH (Job, job, queues->line) {
        const Job *next = job->line_link.next ? job->line_link.next->data : NULL;

        if (next && priority_of(next) == priority_of(job))
            continue;
        g_assert(!next || priority_of(next) < priority_of(job));
        g_assert(ends < queues->line_ends.count && queues->line_ends.at[ends] == job);
        ends++;
    }
    g_assert(ends == queues->line_ends.count);
}

void queues_check(const JobQueues *queues)
{
    const JobQueue *queue;
    uint32_t count = 0;
    uint32_t picky = 0;

    for (uint32_t i = 0; (queue = queues_at(queues, i)); i++) {
        bool is_ready = i < queues->ready.count;
        LaunchShape shape = launch_shape_of(queue->jobs.head->data);

        g_assert(queue->shape.tasks == shape.tasks && queue->shape.launches == shape.launches);
        g_assert(!queue->shape.disk || queue->shape.disk == shape.disk); /* its shared volume may have been lost */
        g_assert(is_ready == (queue->rests_until == 0) && queue->rank == job_rank(queue->jobs.head->data));
        g_assert(!is_ready || i == 0 || queues->ready.at[i - 1]->rank < queue->rank);
        g_assert(!is_ready || bounds_are_met(queues->least, queue->demand));
        LIST_EACH (Job, job, queue->jobs) {
            const GList *next = job->queue_link.next;

            g_assert(job->queue == queue && (queue->jobs.length == 1 || belongs_in(job, queue)) &&
                     (!next || ((Job *)next->data)->id > job->id));
            count++;
            picky += job->is_picky;
        }
    }
    g_assert(count == queues->job_count && picky == queues->picky_count);
    check_line(queues);
}
