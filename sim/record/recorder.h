/* Writes a run's events to a recording as they come, in bounded memory. */
#pragma once

#include "record/facts.h"

#define RECORDING_FILE "recording"

typedef struct Recorder Recorder;

/* @measures must see each batch before the recorder does: snapshots are of its state. NULL on failure. */
Recorder *recorder_new(const char *folder, const Trace *trace, const Measures *measures, GError **error);
void recorder_free(Recorder *recorder);

/* Takes a batch of the run's EventLog. */
bool recorder_add(Recorder *recorder, const Event *events, size_t count, GError **error);

/* Writes what it holds. With an @outcome the recording is complete; with NULL, the run was interrupted. */
bool recorder_close(Recorder *recorder, const char *outcome, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)
