/* Means over seeds, with 95% intervals by Student's t. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* One value gives no interval: @low and @high are then NAN. */
typedef struct {
    double mean, low, high;
} Interval;

/* The t that leaves 2.5% in each tail. */
double student_t95(uint32_t freedom);

Interval interval_of(const double *values, uint32_t count);

/* Of each of @values less its partner in @references. */
Interval interval_of_differences(const double *values, const double *references, uint32_t count);

/* Whether @difference is more than chance, and large enough beside @reference to matter. */
bool difference_is_clear(Interval difference, double reference);
