/* --gate: whether the last variant of a comparison may replace the first. */
#pragma once

#include "compare/screening.h"

/* It fails if and only if @failures has a line. */
typedef struct {
    GString *failures; /* a sentence a line */
    GString *doubts;   /* likewise: the relative bounds that more seeds might decide otherwise */
} Gate;

/* Fails if @comparison asks nothing that a gate could test. It needs no results. */
bool gate_check_question(const Comparison *comparison, GError **error);

/* How many seeds to go on to, which is the number so far if more are of no use. @comparison must have its results. */
uint32_t gate_choose_seeds(const Comparison *comparison);

Gate *gate_new(const Screening *screening);
void gate_free(Gate *gate);

static inline bool gate_passes(const Gate *gate)
{
    return gate->failures->len == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)
