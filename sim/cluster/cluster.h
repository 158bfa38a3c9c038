/* A run: the clock, the master and the frameworks of a trace around the allocator (docs/simulation.md). All that it
 * has to tell goes into the event log. It has no global state, but it works in its trace's resource pool. */
#pragma once

#include "cluster/external/programs.h"
#include "events/log.h"
#include "trace/trace.h"

typedef enum {
    RUN_FINISHED,
    RUN_STUCK,            /* with no duration, tasks wait that nothing will ever launch */
    RUN_RUNAWAY,          /* time stood still, or a limit was passed */
    RUN_SCHEDULER_FAILED, /* an external scheduler broke the protocol */
    RUN_CANCELLED,
} RunOutcome;

typedef struct {
    /* Marks the resource sets that the log's reader holds. */
    void (*mark)(void *reader);
    const Programs *programs; /* those that decide for frameworks, or NULL */
    /* If not NULL, it is asked every few steps, on the run's thread, whether the run should stop. */
    bool (*is_cancelled)(void *canceller);
    void *canceller;
} RunHooks;

/* If the run was stuck or stopped, @trouble is set to a text that says why, and that lives as long as @trace. Else to
 * NULL. */
RunOutcome cluster_run(const Trace *trace, EventLog *log, const RunHooks *hooks, const char **trouble);
