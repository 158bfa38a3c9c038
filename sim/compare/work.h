/* What became of the tasks of a cluster, framework or role, as a run's summary tells it. */
#pragma once

#include <jansson.h>

/* By how much the parts below must differ for it to matter. Tasks that wait at the end may only be late, so more of
 * them are let pass than of those that are dropped. One framework has fewer tasks than the cluster, and so its part is
 * coarser. */
#define DROPPED_MARGIN 0.001
#define UNDONE_MARGIN 0.05
#define ONE_FRAMEWORK_MARGIN 0.25
#define GROSS_MARGIN 0.5

/* @dropped is no more than @undone. */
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
