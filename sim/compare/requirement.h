/* One --require: a bound that a metric must keep in every run. */
#pragma once

#include "compare/metric.h"

typedef struct {
    const char *text;
    Metric *metric;
    double bound;
    bool is_upper, allows_equal;
    Observations *observed; /* what is held against the bound, once the runs are there */
} Requirement;

/* Reads "PATH<VALUE", or the same with <=, > or >=. Borrows @text. Free the metric afterwards, if there is one. */
bool requirement_parse(Requirement *requirement, const Plan *plan, const char *text, GError **error);

bool requirement_is_met(const Requirement *requirement, const json_t *summary);
