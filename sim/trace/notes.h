/* Notes on settings that are valid, but can have no effect, or not the one that they seem to have (docs/traces.md). */
#pragma once

#include "trace/trace.h"

typedef struct {
    bool of_options;   /* only those on what --set gave */
    bool has_programs; /* --scheduler decides for some frameworks, and may do what the model would not */
    SimTime end;       /* of the run, if that is known; else 0 */
} NoteScope;

/* Whole sentences, each beginning with the setting's path. What presets and built-in policies set gets none. */
GStrv trace_dup_notes(const Trace *trace, NoteScope scope);

/* Appends a line for each. */
void trace_append_notes(GString *out, const Trace *trace, NoteScope scope);
