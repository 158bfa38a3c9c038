/* The schema put into words. */
#pragma once

#include "trace/trace.h"

/* What @trace amounts to, with its settings as resolved from presets, overrides and defaults. */
void trace_describe(GString *out, const Trace *trace);

/* reference.c: every key, as docs/trace-keys.md has them. */
void trace_describe_keys(GString *out);
