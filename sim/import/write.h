/* From a workload to the text of a trace. */
#pragma once

#include "import/workload.h"

/* Appends the trace to @out. It puts the jobs in order, and notes how many things it made. */
bool workload_write_trace(Workload *workload, GString *out, GError **error);
