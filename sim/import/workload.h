/* Jobs from somebody's log, on their way to becoming a trace. */
#pragma once

#include "base/time.h"
#include "base/vec.h"

typedef struct {
    int64_t user, group; /* negative if unknown */
    SimTime submitted, duration;
    uint32_t processors;
    uint32_t order; /* in the log */
} LoggedJob;

typedef struct {
    VEC(LoggedJob) jobs;
    uint64_t processors; /* of the machine; 0 if the log does not say */
    GString *notes;      /* lines, for the terminal and the trace's comments */
} Workload;

typedef struct {
    const char *name;
    uint64_t processors; /* 0: the log's */
    uint32_t agents;     /* 0: at most 32 */
} ImportOptions;

void workload_clear(Workload *workload);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workload, workload_clear)

/* Appends the trace to @out, and adds to the workload's notes what it assumes. */
bool workload_write_trace(Workload *workload, const ImportOptions *options, GString *out, GError **error);
