/* Which variant is best for the goal, what it costs and what it takes. */
#pragma once

#include "compare/comparison.h"

typedef struct {
    uint32_t best;      /* by the goal's mean, among the variants with the fewest stuck runs */
    bool is_clear;      /* it clearly differs from the first variant; or it is the first, and beats all others */
    VEC(uint32_t) ties; /* the variants that it does not clearly beat */
    GString *text;      /* a sentence a line */
} Verdict;

Verdict *verdict_new(const Comparison *comparison);
void verdict_free(Verdict *verdict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
