/* Measures against the values that were varied: curves for one, and heat maps for more. Values may be any text, so
 * they are spaced evenly, in the order given. */
#pragma once

#include "figures/variants.h"

void comparison_add_sweep(const ComparisonSource *source);
