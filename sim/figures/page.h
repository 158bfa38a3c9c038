/* report.html: the finding, a table and the figures, in one file that needs no other and runs no script. */
#pragma once

#include "figures/figure.h"

/* Takes in those of the album's figures that have an SVG file in @folder. */
bool page_write(const char *folder, const Album *album, GError **error);
