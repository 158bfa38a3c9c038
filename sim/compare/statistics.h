/* Means over seeds with their intervals, and whether two variants clearly differ (docs/comparing.md).
 *
 * A value is NAN where a run has none, and INFINITY where it has none because work was left undone. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The values that a measure can take. @most may be INFINITY. */
typedef struct {
    double least, most;
} Extent;

/* A mean with its 95% interval. With fewer than two values, or an infinite one, @low and @high are NAN. */
typedef struct {
    double mean, low, high;
} Interval;

/* One measure in every run of a comparison. */
typedef struct {
    Extent extent;
    uint32_t variants, seeds;
    double *values; /* by variant, then by seed */
    double swing;   /* the logarithm of the largest ratio between two seeds of one variant */
} Readings;

/* A variant, set against a reference. */
typedef struct {
    Interval value, reference;
    Interval difference;   /* over the seeds on which both have a value */
    uint32_t measured;     /* the seeds on which the variant has a finite value */
    uint32_t rises, falls; /* the seeds on which it is above the reference, and below */
    int clear_change;      /* 1 if it is clearly above the reference, -1 if clearly below, or else 0 */
} Estimate;

/* The t that leaves 2.5% in each tail. */
double student_t95(uint32_t freedom);

/* Leaves out the values that are NAN. The interval lies within @extent. */
Interval interval_of(const double *values, uint32_t count, Extent extent);

/* Takes @values. */
Readings *readings_take(double *values, uint32_t variants, uint32_t seeds, Extent extent);
void readings_free(Readings *readings);

double readings_mean(const Readings *readings, uint32_t variant);
Estimate readings_estimate(const Readings *readings, uint32_t variant, uint32_t reference);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readings, readings_free)
