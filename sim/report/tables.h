/* The CSV files of a result folder (docs/results.md). */
#pragma once

#include "analysis/measures.h"
#include "report/csv.h"

/* tasks.csv and jobs.csv, which are written as the run goes. */
typedef struct {
    Csv *tasks, *jobs;
} WorkTables;

/* Even if it fails, tables_close_work() must follow. */
bool tables_create_work(WorkTables *tables, const char *folder, GError **error);
RowReader tables_row_reader(WorkTables *tables);

/* @error may be NULL. */
bool tables_close_work(WorkTables *tables, GError **error);

/* All that have a row for each sample. */
bool tables_write_series(const char *folder, const Measures *measures, GError **error);
