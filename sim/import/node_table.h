/* Reading a table of nodes. */
#pragma once

#include "import/importer.h"
#include "import/tables.h"

/* Adds the rows of a file to @tables, and its notes to @workload. */
bool node_table_read(const char *path, const ImportOptions *options, Tables *tables, Workload *workload,
                     GError **error);
