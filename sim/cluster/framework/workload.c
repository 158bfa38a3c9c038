/* When jobs and frameworks come. Every job spec has a random stream of its own, and each job a branch of it, so that
 * nothing else in the trace or the run can change a draw. */
#include "cluster/framework/framework.h"

static bool has_finite_job(const FrameworkSpec *spec)
{
    for (uint32_t i = 0; i < spec->jobs.count; i++)
        if (job_is_finite(&spec->jobs.at[i]))
            return true;
    return false;
}

static void set_open(Cluster *cluster, Stream *stream, bool open)
{
    bool is_finite = stream->job_spec ? job_is_finite(stream->job_spec) : has_finite_job(stream->framework_spec);

    if (stream->open != open && is_finite)
        cluster->finite_work += open ? 1 : UINT64_MAX;
    stream->open = open;
}

static void schedule_arrival(Cluster *cluster, Stream *stream, bool is_first)
{
    const Arrivals *arrivals = stream->job_spec ? stream->job_spec->arrivals : &stream->framework_spec->arrivals;
    SimTime origin = stream->framework ? stream->framework->origin : 0;
    SimTime next =
        arrivals_next(arrivals, cluster->trace->load, is_first ? origin + arrivals->from : cluster->now, &stream->gaps);

    set_open(cluster, stream, next != TIME_FOREVER && next <= time_add(origin, arrivals->until));
    if (stream->open)
        agenda_add(cluster, next, DUE_ARRIVAL, stream);
}

static Random random_of_spec(const Framework *framework, const JobSpec *spec)
{
    return random_branch(framework->random, (uint64_t)(spec - framework->spec->jobs.at));
}

static Stream *stream_new(Cluster *cluster, Framework *framework, const JobSpec *spec)
{
    Stream *stream = arena_array(cluster->pool->arena, Stream, 1);

    *stream = (Stream){.framework = framework, .job_spec = spec, .base = random_of_spec(framework, spec)};
    stream->gaps = random_branch(stream->base, UINT64_MAX);
    return *vec_add(framework->streams) = stream;
}

void workload_begin(Cluster *cluster)
{
    const Trace *trace = cluster->trace;

    for (const FrameworkSpec *spec = trace->frameworks.at; spec < trace->frameworks.at + trace->frameworks.count;
         spec++) {
        if (!spec->arrivals.repeats) {
            agenda_add(cluster, spec->start, DUE_FRAMEWORK_STARTS, framework_new(cluster, spec, 0));
            continue;
        }
        /* Copies draw the same gaps, and so arrive together. */
        Stream *stream = arena_array(cluster->pool->arena, Stream, 1);
        *stream = (Stream){.framework_spec = spec,
                           .gaps = random_branch(random_named(trace->seed, spec->entry.entry_name), 0)};
        schedule_arrival(cluster, stream, true);
    }
}

static SimTime next_listed_time(const Framework *framework)
{
    const FrameworkSpec *spec = framework->spec;

    return framework->next_listed < spec->listed.count ? framework->origin + spec->listed.at[framework->next_listed]->at
                                                       : TIME_FOREVER;
}

void workload_open(Cluster *cluster, Framework *framework)
{
    const FrameworkSpec *spec = framework->spec;

    for (const JobSpec *job = spec->jobs.at; job < spec->jobs.at + spec->jobs.count; job++)
        if (job->arrivals->repeats)
            schedule_arrival(cluster, stream_new(cluster, framework, job), true);
        else
            cluster->finite_work += job_is_finite(job) && job->at != TIME_FOREVER;
    /* Those due at its start are submitted then. */
    if (next_listed_time(framework) != framework->origin + spec->start)
        agenda_add(cluster, next_listed_time(framework), DUE_LISTED_JOBS, framework);
}

void workload_close(Cluster *cluster, Framework *framework)
{
    for (; framework->next_listed < framework->spec->listed.count; framework->next_listed++)
        cluster->finite_work -= job_is_finite(framework->spec->listed.at[framework->next_listed]);
    VEC_EACH (stream, framework->streams)
        set_open(cluster, *stream, false);
}

bool workload_is_over(const Framework *framework)
{
    VEC_EACH (stream, framework->streams)
        if ((*stream)->open)
            return false;
    return next_listed_time(framework) == TIME_FOREVER;
}

static void submit_next(Cluster *cluster, Stream *stream)
{
    job_submit(cluster, stream->framework, stream->job_spec, random_branch(stream->base, stream->count++),
               stream->job_spec->backlog ? stream : NULL);
}

static void begin_backlog(Cluster *cluster, Framework *framework, const JobSpec *spec)
{
    Stream *stream = stream_new(cluster, framework, spec);

    set_open(cluster, stream, true);
    submit_next(cluster, stream);
    agenda_add(cluster, time_add(framework->origin, spec->arrivals->until), DUE_BACKLOG_ENDS, stream);
}

void workload_submit_listed(Cluster *cluster, Framework *framework)
{
    if (next_listed_time(framework) > cluster->now)
        return;
    while (next_listed_time(framework) <= cluster->now) {
        const JobSpec *spec = framework->spec->listed.at[framework->next_listed++];

        cluster->finite_work -= job_is_finite(spec);
        if (spec->backlog)
            begin_backlog(cluster, framework, spec);
        else
            job_submit(cluster, framework, spec, random_of_spec(framework, spec), NULL);
    }
    agenda_add(cluster, next_listed_time(framework), DUE_LISTED_JOBS, framework);
    model_note_new_work(framework);
    scheduler_continue(cluster, framework);
}

void workload_arrive(Cluster *cluster, Stream *stream)
{
    if (!stream->open)
        return;
    if (stream->framework) {
        submit_next(cluster, stream);
        schedule_arrival(cluster, stream, false);
        model_note_new_work(stream->framework);
        scheduler_continue(cluster, stream->framework);
        return;
    }
    if (cluster->frameworks.count > 2 * MAX_FRAMEWORKS)
        cluster->trouble = "frameworks arrived far past the limit on their number; make them come less often";
    framework_start(cluster, framework_new(cluster, stream->framework_spec, ++stream->count));
    schedule_arrival(cluster, stream, false);
}

void workload_refill_backlog(Cluster *cluster, Stream *stream)
{
    if (stream->open)
        submit_next(cluster, stream);
}

void workload_end_backlog(Cluster *cluster, Stream *stream)
{
    set_open(cluster, stream, false);
    LIST_EACH (Job, job, stream->framework->jobs)
        if (job->backlog == stream)
            job_abandon(cluster, job, REASON_WITHDRAWN);
    scheduler_continue(cluster, stream->framework);
}
