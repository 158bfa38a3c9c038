/* The figures and the page of a result folder, a run's or a comparison's, made from its own files (docs/figures.md). */
#pragma once

#include "base/time.h"

/* Draws the time from @from to @until as SVG, which the page needs, and as @format, one of folder_formats. Appends to
 * @drawn the paths of what it drew, and to @remarks what it left out. */
bool figures_draw(const char *folder, const char *format, SimTime from, SimTime until, GString *drawn, GString *remarks,
                  GError **error);

/* For a result that has just been made. That gnuplot is missing, or that there is nothing to draw, is only told on
 * standard error. A figure or page that cannot be written is a failure. */
bool figures_draw_or_advise(const char *folder, GError **error);
