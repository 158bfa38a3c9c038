/* From a file to a table. */
#pragma once

#include "import/table.h"
#include "import/workload.h"

/* It tallies the rows that it leaves out, and notes the columns that it uses. NULL on failure. @error serves for later
 * failures too. */
Table *table_read(const char *path, const TableForm *form, Workload *workload, GError **error);
