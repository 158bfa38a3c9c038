/* The CSV files of a result folder (docs/results.md). */
#pragma once

#include "analysis/measures.h"
#include "report/csv.h"

Csv *tables_create_tasks(const char *folder, GError **error);

/* A TaskReader for that file. */
void tables_write_task(void *csv, const TaskRow *row);

/* All that have a row for each sample. */
bool tables_write_series(const char *folder, const Measures *measures, GError **error);
