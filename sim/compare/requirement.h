/* One --require: a bound on a metric, either absolute or relative to its value in a reference run. */
#pragma once

#include "compare/metric.h"

/* The limit is @bound, plus @factor times the reference's value. @factor is 0 unless @is_relative, and a relative bound
 * has either a @bound of 0 or a @factor of 1. */
typedef struct {
    const char *text;
    Metric *metric;
    double bound, factor;
    bool is_upper, allows_equal, is_relative;
} Requirement;

typedef VEC(Requirement) Requirements;

/* Reads each of @texts, which may be NULL: "PATH<VALUE", or the same with <=, > or >=. A value with a sign is relative.
 * Borrows @catalog and @texts. Clear @requirements afterwards, even on failure. */
bool requirements_parse(Requirements *requirements, const Catalog *catalog, const char *const *texts, GError **error);
void requirements_clear(Requirements *requirements);

/* The first that is relative, or NULL. */
const Requirement *requirements_find_relative(const Requirements *requirements);

/* What is held against the bound: as metric_read() gives it, and INFINITY if the run was stuck. */
double requirement_read(const Requirement *requirement, const json_t *summary);

static inline double requirement_limit(const Requirement *requirement, double reference)
{
    return requirement->is_relative ? requirement->bound + requirement->factor * reference : requirement->bound;
}

/* Whether a relative bound is kept by a value that does not change. */
bool requirement_allows_no_change(const Requirement *requirement);

/* For finite values. */
bool requirement_allows(const Requirement *requirement, double value, double reference);

/* In one run. Only a relative bound uses @reference, which is requirement_read() of the reference's run. A stuck run
 * meets none, since its measures stop short. */
bool requirement_is_met(const Requirement *requirement, const json_t *summary, double reference);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Requirements, requirements_clear)
