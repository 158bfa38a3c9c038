/* For fair_share.c: what a claimant, or a subtree of roles, has as its parent fills its children to a rising level.
 * A curve is linear between its points. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

/* A point is a row of doubles: these two, then the amounts that it has. */
enum { POINT_LEVEL, POINT_INNER_LEVEL, POINT_AMOUNTS };

typedef struct {
    VEC(double) numbers;
    unsigned width; /* of a row */
} Curve;

static inline uint32_t curve_length(const Curve *curve)
{
    return curve->numbers.count / curve->width;
}

static inline double *curve_point(const Curve *curve, uint32_t index)
{
    return curve->numbers.at + (size_t)index * curve->width;
}

/* Appends the point that is @part of the way from @from to @to, and returns it. They must not be @curve's own. */
double *curve_add(Curve *curve, const double *from, const double *to, double part);

/* The number in @column at @level. */
double curve_value(const Curve *curve, double level, unsigned column);

/* The lowest level at which @column would pass @bound, or INFINITY if it never does. */
double curve_crossing(const Curve *curve, unsigned column, double bound);

/* Sets @sum to the sum of @parts, with their common level as both its levels. */
void curve_sum(Curve *sum, const Curve *const *parts, uint32_t count);
