/* What a tuning found: as text, as JSON, and as files (docs/tuning.md). */
#pragma once

#include "tune/tuning.h"

/* Each needs tuning_run() to have succeeded. */
void answer_append_table(GString *out, const Tuning *tuning);

/* A sentence a line. */
void answer_append_sentences(GString *out, const Tuning *tuning);

char *answer_dup_json(const Tuning *tuning);

#define TUNED_FILE "tuned.yaml"

/* trace.yaml, tuned.yaml if there is a best, and last tuning.json, which is @json. */
bool answer_write_files(const Tuning *tuning, const char *json, GError **error);
