/* Reading a table of jobs. */
#pragma once

#include "import/importer.h"
#include "import/tables.h"

/* Adds the rows of a file to @tables, and its notes to @workload. */
bool job_table_read(const char *path, const ImportOptions *options, Tables *tables, Workload *workload, GError **error);
