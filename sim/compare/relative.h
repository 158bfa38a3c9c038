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

/* @results and @references have a result for each of @seeds. */
RelativeFinding relative_judge(const Requirement *requirement, json_t *const *results, json_t *const *references,
                               uint32_t seeds);
