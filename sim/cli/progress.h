/* One line of progress on a terminal. It uses no escape sequence, so it suits every terminal and NO_COLOR. */
#pragma once

#include <stdio.h>

static inline void progress_show(const char *line)
{
    fprintf(stderr, "%-48s\r", line);
}

static inline void progress_clear(void)
{
    progress_show("");
}
