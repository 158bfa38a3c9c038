/* Fairness and utilization over time, with the variants side by side, from series.csv. */
#pragma once

#include "figures/variants.h"

bool comparison_add_fairness(const ComparisonSource *source, Window window, GError **error);
