/* What became of the tasks of a cluster, framework or role, as a run's summary tells it. */
#pragma once

#include <jansson.h>

typedef struct {
    unsigned accounts; /* how many were summed */
    double submitted, started;
    double dropped; /* given up or withdrawn */
    double undone;  /* dropped, or still waiting at the end */
} Work;

Work work_of(const json_t *account);
void work_add(Work *sum, Work work);

/* As parts of the tasks that started or are undone, so that workloads of different sizes compare. NAN if none did. */
double work_dropped_part(Work work);
double work_undone_part(Work work);
