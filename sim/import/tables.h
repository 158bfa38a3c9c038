/* What has been read from tables of jobs and of nodes. */
#pragma once

#include "import/workload.h"
#include "resources/quantities.h"

typedef enum { SIZE_CPUS, SIZE_MEM, SIZE_GPUS, SIZE_DISK, SIZE_COUNT } SizePart;

typedef struct {
    Amount of[SIZE_COUNT];
} Size;

/* A job that is kept has 0 <= @submitted <= @started, a duration of 0 or more, some size, and @tasks and @nodes of at
 * least 1. */
typedef struct {
    const char *framework, *role; /* the workload's */
    const char *models;           /* of GPU that it accepts, joined by '|'; or NULL */
    SimTime submitted, started, duration;
    Size size;             /* of each of its tasks */
    uint32_t tasks, nodes; /* each task is spread over @nodes */
    const char *file;
    uint32_t line;
    bool began_before, outlasts; /* the log, whose edge then stands for its start or end */
} TableJob;

/* So many equal nodes: at least one, with some cpus. */
typedef struct {
    Size size;
    const char *model; /* or NULL */
    const char *name;  /* or NULL */
    uint32_t count;
} TableNode;

typedef struct {
    VEC(TableJob) jobs;
    VEC(TableNode) nodes;
    GHashTable *jobs_by_id; /* for sacct: an index in @jobs, plus 1 */
    SimTime first, last;    /* of all times in the tables of jobs; at first TIME_FOREVER and 0 */
} Tables;

/* @text as the value of an attribute that constraints can test. */
const char *model_name(Workload *workload, const char *text);

/* From amounts in the order of SizePart, of which the blank ones are 0. */
Size size_of_amounts(const double *amounts);
