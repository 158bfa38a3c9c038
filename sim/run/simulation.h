/* One run of a trace, with its measures. Runs of different Trace objects can go on in different threads. */
#pragma once

#include "analysis/measures.h"
#include "cluster/cluster.h"

/* Sees each batch of events after the measures have. */
typedef struct {
    EventReader read;
    void (*mark)(void *reader); /* marks the resource sets that it holds; may be NULL */
    void *reader;
} EventTap;

/* All may be zero. */
typedef struct {
    RowReader rows;
    EventTap tap;
    const char *const *schedulers; /* "FRAMEWORK=COMMAND"; NULL-terminated */
    /* Asked every few steps, on the run's thread. If it says yes, the run ends with RUN_CANCELLED. */
    bool (*is_cancelled)(void *canceller);
    void *canceller;
} SimulationOptions;

typedef struct {
    const Trace *trace;
    SimulationOptions options;
    Programs *programs;
    Measures *measures;
    RunOutcome outcome;
    char *trouble; /* why it was stopped, if it was */
} Simulation;

/* Borrows @trace, which can be run only once. NULL if the options do not suit it. */
Simulation *simulation_new(const Trace *trace, const SimulationOptions *options, GError **error);
void simulation_run(Simulation *simulation);
void simulation_free(Simulation *simulation);

MeasureSettings measure_settings_of(const Trace *trace);

/* For summary.json. */
const char *run_outcome_name(RunOutcome outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)
