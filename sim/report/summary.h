/* summary.json (docs/results.md). */
#pragma once

#include "analysis/measures.h"

typedef struct {
    const char *name;
    uint64_t seed;
    const char *outcome; /* from run_outcome_name() */
} RunLabel;

char *summary_dup_text(const RunLabel *label, const Measures *measures);

/* Where @fresh lacks or contradicts something of @stored, in words; NULL if nowhere. It may have more. */
char *summary_dup_difference(const char *stored, const char *fresh);
