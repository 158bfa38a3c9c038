/* The fairness figure: share against fair share over time, one panel a framework. */
#pragma once

#include "report/summary.h"

/* Writes fairness.gp and fairness.dat, for gnuplot_draw(). */
bool fairness_figure_write(const char *folder, const RunLabel *label, const Measures *measures, GError **error);
