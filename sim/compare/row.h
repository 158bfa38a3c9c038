/* Which values of a --vary pass. A row is the variants that differ in one parameter alone. */
#pragma once

#include "compare/comparison.h"

/* A value is given by its index in the parameter. */
typedef struct {
    const Parameter *parameter;
    uint32_t first, stride; /* the variant of a value is first + value * stride */
    bool *passes;           /* by value */

    /* If the numbers up to some point fail and the rest pass, or the other way round: the value that just passes, and
     * its neighbour that fails. Otherwise NO_ID. */
    uint32_t edge, past_edge;
    bool edge_is_least;
} Row;

/* The first numeric parameter, or else the first, or NULL. */
const Parameter *rows_choose_parameter(const Plan *plan);

/* Of Row; empty if nothing is varied or required. A @requirement of NULL stands for all of them. */
GArray *rows_new(const Comparison *comparison, const Requirement *requirement, const Parameter *parameter);

/* Those that pass, or those that fail, in the parameter's order. Free the array only. */
const char **row_dup_values(const Row *row, bool passing);

/* A line for each row of the chosen parameter. */
void rows_append_sentences(GString *out, const Comparison *comparison, const Requirement *requirement);
