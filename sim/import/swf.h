/* Reading a log in the Standard Workload Format of the Parallel Workloads Archive. */
#pragma once

#include "import/workload.h"

/* Adds the log's jobs, and notes on what was read, skipped and assumed, to @workload. @text is changed. */
bool swf_read(const char *name, GString *text, Workload *workload, GError **error);
