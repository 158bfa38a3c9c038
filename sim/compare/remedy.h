/* What it takes to make a change to a trace come true on a real cluster. */
#pragma once

#include "trace/trace.h"

typedef unsigned Remedies; /* a set */

/* For a change at the dotted @path, which gave @trace. */
Remedies remedies_of_path(const char *path, const Trace *trace);

bool remedies_change_workload(Remedies remedies);

/* Phrases such as "a master flag". Free the array only. */
const char **remedies_dup_phrases(Remedies remedies);
