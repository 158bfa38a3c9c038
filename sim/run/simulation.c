#include "run/simulation.h"

MeasureSettings measure_settings_of(const Trace *trace)
{
    return (MeasureSettings){trace->duration, trace->last_arrival,  trace->sample,
                             trace->warmup,   trace->starved_after, &trace->allocator};
}

const char *run_outcome_name(RunOutcome outcome)
{
    static const char *const names[] = {"finished", "stuck", "runaway", "scheduler_failed", "cancelled"};

    return names[outcome];
}

Simulation *simulation_new(const Trace *trace, const SimulationOptions *options, GError **error)
{
    Programs *programs = programs_new(trace, options->schedulers, error);

    if (!programs)
        return NULL;

    Simulation *simulation = g_new0(Simulation, 1);
    MeasureSettings settings = measure_settings_of(trace);

    simulation->trace = trace;
    simulation->options = *options;
    simulation->programs = programs;
    simulation->measures = measures_new(trace->pool, &settings, options->rows);
    return simulation;
}

static void read_events(void *object, const Event *events, size_t count)
{
    const Simulation *simulation = object;
    const EventTap *tap = &simulation->options.tap;

    measures_read(simulation->measures, events, count);
    if (tap->read)
        tap->read(tap->reader, events, count);
}

static void mark_resources(void *object)
{
    const Simulation *simulation = object;
    const EventTap *tap = &simulation->options.tap;

    measures_mark(simulation->measures);
    if (tap->mark)
        tap->mark(tap->reader);
}

void simulation_run(Simulation *simulation)
{
    g_autofree EventLog *log = g_new0(EventLog, 1);
    const SimulationOptions *options = &simulation->options;
    RunHooks hooks = {mark_resources, simulation->programs, options->is_cancelled, options->canceller};
    const char *trouble;

    log->read = read_events;
    log->reader = simulation;
    simulation->outcome = cluster_run(simulation->trace, log, &hooks, &trouble);
    simulation->trouble = g_strdup(trouble);
}

void simulation_free(Simulation *simulation)
{
    measures_free(simulation->measures);
    programs_free(simulation->programs);
    g_free(simulation->trouble);
    g_free(simulation);
}
