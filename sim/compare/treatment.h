/* Which frameworks a variant treats worst, by their mean waits. */
#pragma once

#include "compare/plan.h"
#include "compare/statistics.h"

typedef struct {
    const char *framework; /* borrowed from the results; NULL if there is none */
    Estimate wait;         /* against the first variant */
} Treatment;

typedef struct {
    Treatment worst;       /* waits longest, if any waits */
    Treatment most_harmed; /* its wait grows most, if any clearly grows */
} Treatments;

/* One for each variant. @results are by run. */
Treatments *treatments_new(const Plan *plan, json_t *const *results);
