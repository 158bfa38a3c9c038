/* Each measure of each variant with its interval, and likewise its paired difference from the first. */
#pragma once

#include "figures/variants.h"

void comparison_add_intervals(const ComparisonSource *source);

/* Fits the x or y axis of @panel to its intervals; it is logarithmic if they are far apart. */
void panel_fit_intervals(Panel *panel, bool of_y);
