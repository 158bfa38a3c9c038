/* What a trace has at a path. */
#pragma once

#include "trace/trace.h"

/* The value at @path, on one line: as written, or else that of the preset, or else the default. NULL if there is none,
 * or if the path picks entries that differ in it. */
char *path_dup_value(Trace *trace, const char *path);
