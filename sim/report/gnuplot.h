/* Drawing with gnuplot. A figure NAME is a script NAME.gp, with its data in NAME.dat, that makes NAME.svg. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends @text as a gnuplot string that can be nothing but text. */
void gnuplot_append_text(GString *script, const char *text);

/* Runs the script @name in @folder. */
bool gnuplot_draw(const char *folder, const char *name, GError **error);
