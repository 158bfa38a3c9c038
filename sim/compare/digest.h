/* What a verdict needs of a run besides its metrics. A result is slow to read back, so this is taken from it once. */
#pragma once

#include "compare/metric.h"

typedef struct {
    Work work;           /* of the cluster */
    double worst_undone; /* the largest work_undone_part() of a framework, with an entry's copies as one; or NAN */
    bool is_stuck;
} RunDigest;

/* @cluster is any metric of the cluster. @summary may be NULL. */
RunDigest run_digest_of(const Metric *cluster, const json_t *summary);
