/* Finding a table's columns, by the user's word, by a well-known layout or by their usual names. */
#pragma once

#include "import/table.h"
#include "import/workload.h"

bool table_find_columns(Table *table, const TableForm *form, Workload *workload);
