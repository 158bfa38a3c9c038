/* The ways to look at a recording. Each plays it once. */
#pragma once

#include "record/recording.h"

#include <stdio.h>

typedef struct {
    SimTime from, until;           /* both included */
    const char *framework, *agent; /* NULL: any */
    uint64_t types;                /* a bit for each EventType */
} Selection;

/* listing.c: one line an event */
bool replay_list(Recording *recording, const Selection *selection, bool as_json, FILE *out, GError **error);

/* moment.c: the state just after the events at @time. Only the selection's framework and agent apply. */
bool replay_moment(Recording *recording, SimTime time, const Selection *selection, FILE *out, GError **error);

/* export.c: the run's allocator calls, as a script */
bool replay_export(Recording *recording, FILE *out, GError **error);

/* verify.c: checks the blocks, the invariants, and that the events give @summary, which may be NULL */
bool replay_verify(Recording *recording, const char *summary, FILE *out, GError **error);
