/* Reading a log in the Standard Workload Format of the Parallel Workloads Archive. */
#pragma once

#include "import/workload.h"

/* It has at least one processor, and a duration of 0 or more. */
typedef struct {
    int64_t number;
    int64_t user, group; /* -1 if unknown */
    SimTime submitted, duration;
    double memory_kb; /* for each processor; 0 if unknown */
    uint32_t processors;
} LoggedJob;

typedef struct {
    VEC(LoggedJob) jobs;
    uint64_t processors, nodes, node_memory_kb; /* from the header; 0 if it does not say */
} SwfLog;

/* Adds the file's jobs to @log, and notes on what was read, skipped and assumed to @workload. */
bool swf_read(const char *path, SwfLog *log, Workload *workload, GError **error);
