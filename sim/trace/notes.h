/* Notes on settings that are valid, but can have no effect, or not the one that they seem to have (docs/traces.md). */
#pragma once

#include "trace/note_scope.h"
#include "trace/trace.h"

/* Whole sentences, each beginning with the setting's path. What presets and built-in policies set gets none. */
GStrv trace_dup_notes(const Trace *trace, NoteScope scope);

/* Appends a line for each. */
void trace_append_notes(GString *out, const Trace *trace, NoteScope scope);
