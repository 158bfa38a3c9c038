/* Why a task still waits when the run ends, in words. */
#pragma once

#include "analysis/measures.h"

/* Appends a clause about "the oldest" waiting task of @job. */
void obstacle_append(GString *out, const Measures *measures, const JobState *job);
