/* Whether a variant keeps a relative bound. One seed's change is mostly noise, so the means decide (docs/comparing.md).
 */
#pragma once

#include "compare/requirement.h"

/* The means are over the seeds on which both have a finite value, and NAN if there are none. */
typedef struct {
    bool is_met;
    bool is_sure; /* more seeds are unlikely to change @is_met */
    double mean, reference_mean;
} RelativeFinding;

/* A variant and its reference on one seed, as requirement_read() and requirement_is_met() give them. */
typedef struct {
    double value, reference;
    bool is_met;
} SeedPair;

RelativeFinding relative_judge(const Requirement *requirement, const SeedPair *by_seed, uint32_t seeds);
