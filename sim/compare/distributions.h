/* The distributions of wait and slowdown: the percentiles of one run, and those of a variant's seeds together. */
#pragma once

#include "analysis/measures.h"

#include <jansson.h>

enum { DISTRIBUTIONS = 2, PERCENTILES = 100 };

/* "wait" and "slowdown" */
extern const char *const distribution_names[DISTRIBUTIONS];

/* {NAME: {"count": N, "percentiles": [the 1st, ..., the 100th]}, ...}, in billionths. */
json_t *distributions_of(const Measures *measures);

/* Of all the tasks or jobs of some runs. It starts as zeros. */
typedef struct {
    Histogram of[DISTRIBUTIONS];
} Distributions;

typedef struct {
    bool has_any[DISTRIBUTIONS];
    int64_t of[DISTRIBUTIONS][PERCENTILES];
} Percentiles;

/* @result may be NULL. */
void distributions_add(Distributions *pooled, const json_t *result);

/* Clears @pooled. */
Percentiles distributions_take_percentiles(Distributions *pooled);
