#include "import/job_table.h"

#include "import/cells.h"

#include <math.h>

enum { CPUS, MEM, GPUS, DISK, GRES, MODEL, COUNT, NAME };

static const Wanted wanted[] = {
    [CPUS] = {"cpus", HOLDS_CORES, "cpus cpu cores ncpus numcpus numcpu cpunum cputot vcpus vcpu processors capcpu"},
    [MEM] = {"mem", HOLDS_SIZE, "mem memory ram realmemory memsize capmem"},
    [GPUS] = {"gpus", HOLDS_CORES, "gpus gpu ngpus numgpus numgpu gpunum capgpu"},
    [DISK] = {"disk", HOLDS_SIZE, "disk tmpdisk storage"},
    [GRES] = {"gres", HOLDS_TEXT, "gres"},
    [MODEL] = {"model", HOLDS_TEXT, "model gpumodel gputype"},
    [COUNT] = {"count", HOLDS_COUNT, "count nodes quantity"},
    [NAME] = {"name", HOLDS_TEXT, "name hostname host nodename node nodelist sn machine machineid id"},
    {0},
};

double gres_count_gpus(const char *gres)
{
    g_auto(GStrv) items = g_strsplit(gres, ",", -1);
    double gpus = 0;

    for (char **item = items; *item; item++) {
        double count;

        (*item)[strcspn(*item, "(")] = '\0';
        if (g_str_has_prefix(*item, "gpu:"))
            gpus += number_parse(strrchr(*item, ':') + 1, &count) ? CLAMP(count, 0, 1e6) : 1;
    }
    return gpus;
}

Size size_of_amounts(const double *amounts)
{
    Size size;

    /* Something too small to be kept to thousandths is still something. */
    for (size_t i = 0; i < SIZE_COUNT; i++)
        size.of[i] = amounts[i] > 0 ? MAX(llround(MIN(amounts[i], MAX_AMOUNT) * AMOUNT_UNIT), 1) : 0;
    return size;
}

/* With `sinfo -N`, a node has a row for each of its partitions. */
static bool is_repeated(GHashTable *seen, const TableNode *node, const Tables *tables)
{
    guint earlier = node->name ? GPOINTER_TO_UINT(g_hash_table_lookup(seen, node->name)) : 0;

    if (node->name && !earlier)
        g_hash_table_insert(seen, (char *)node->name, GUINT_TO_POINTER(tables->nodes.count + 1));
    return earlier && memcmp(&tables->nodes.at[earlier - 1].size, &node->size, sizeof(Size)) == 0;
}

static bool read_node(const Table *table, uint32_t row, GHashTable *seen, Tables *tables, Workload *workload)
{
    double amounts[SIZE_COUNT];
    double count;
    Cell name = table_cell(table, row, NAME);
    const char *model = table_read_text(table, row, MODEL);

    for (int part = 0; part < SIZE_COUNT; part++)
        if (!model || !table_read_amount(table, row, part, &amounts[part]))
            return false;
    if (!table_read_amount(table, row, COUNT, &count))
        return false;
    if (amounts[CPUS] <= 0)
        return table_fail(table, table_cell(table, row, CPUS), "this node has no cpus; give it some, or remove it");
    if (amounts[GPUS] < 0)
        amounts[GPUS] = gres_count_gpus(table_cell(table, row, GRES).text);

    TableNode node = {size_of_amounts(amounts), *model ? workload_name(workload, model) : NULL,
                      *name.text ? workload_name(workload, name.text) : NULL, count < 0 ? 1 : (uint32_t)count};
    if (node.count == 0 || (node.count == 1 && is_repeated(seen, &node, tables)))
        workload_tally(workload, "Skipped # with a count of 0, or the name and size of an earlier one", name.line);
    else
        *vec_add(tables->nodes) = node;
    return true;
}

bool node_table_read(const char *path, const ImportOptions *options, Tables *tables, Workload *workload, GError **error)
{
    g_autoptr(Table) table = table_read(path, wanted, "--agent-column", options->agent_columns, workload, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    if (!table || !cells_settle_notation(table, options->decimal, options->dates))
        return false;
    if (!table_has(table, CPUS))
        return table_fail(table, table->cells.at[0],
                          "no column holds the nodes' cpus; name one cpus, or add --agent-column cpus=NAME");
    for (uint32_t row = 1; row <= table_rows(table); row++)
        if (!read_node(table, row, seen, tables, workload))
            return false;
    workload_note_read(workload, table->name, "node", table_rows(table), tables->nodes.count);
    return tables->nodes.count > 0 || table_fail(table, table->cells.at[0], "there are no nodes; list one");
}
