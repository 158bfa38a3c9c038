/* Which frameworks a variant treats worst, by their mean waits. */
#pragma once

#include "compare/comparison.h"

typedef struct {
    const char *framework; /* borrowed from the results; NULL if there is none */
    Estimate wait;         /* against the first variant */
} Treatment;

typedef struct {
    Treatment worst;       /* waits longest, if any waits */
    Treatment most_harmed; /* its wait grows most, if any clearly grows */
} Treatments;

Treatments treatments_of(const Comparison *comparison, uint32_t variant);
