/* Loading a trace. spec.h has what it then is. */
#pragma once

#include "trace/spec.h"

/* Takes @document, applies the overrides to it, and reads and checks it. NULL on failure. */
Trace *trace_take_document(Document *document, const Overrides *overrides, GError **error);
Trace *trace_load(const char *path, const Overrides *overrides, GError **error);
void trace_free(Trace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)
