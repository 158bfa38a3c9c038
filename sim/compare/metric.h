/* A number in a run's summary, named by a path: wait.p95, frameworks.web.starved_seconds, roles.prod.mean_share. */
#pragma once

#include "compare/plan.h"
#include "compare/result.h"

typedef struct {
    char *name;        /* the path, in its usual spelling */
    const char *scope; /* "cluster", "frameworks" or "roles" */
    char *who;         /* a name, an entry's name or "*"; NULL for the cluster */
    GPtrArray *keys;
    bool is_time, higher_is_better;
    const Plan *plan;
} Metric;

/* Checks @path against what the runs of @plan will report. NULL on failure. */
Metric *metric_new(const Plan *plan, const char *path, GError **error);
void metric_free(Metric *metric);

/* Of several frameworks or roles it takes the highest, or else the lowest. It is 0 for one that never joined. */
double metric_read(const Metric *metric, const json_t *summary, bool highest);

/* For people: three digits or so, and a unit. */
ShortText metric_format(const Metric *metric, double value, bool with_sign);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Metric, metric_free)
