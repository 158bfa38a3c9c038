/* The tables of the Alibaba Cluster Trace Program, as its schemas give them: github.com/alibaba/clusterdata. Those of
 * 2023 need no entry, since their columns' names tell their units. */
#pragma once

#include "import/table.h"

extern const Layout job_layouts[], node_layouts[];

/* The one of @layouts that has no header and rows like those from @first, or the one that has @table's header; or NULL.
 */
const Layout *layout_of_rows(const Layout *layouts, const CellRows *rows, uint32_t first);
const Layout *layout_of_header(const Layout *layouts, const Table *table);
