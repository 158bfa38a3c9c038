#include "import/node_table.h"

#include "import/cells.h"
#include "import/layouts.h"
#include "import/slurm.h"
#include "import/table_read.h"

enum { CPUS, MEM, GPUS, DISK, GRES, MODEL, COUNT, NAME, PARTITION };

static const Wanted wanted[] = {
    [CPUS] = {"cpus", HOLDS_CORES, "cpus cpu cores ncpus numcpus numcpu cpunum cputot vcpus vcpu processors capcpu"},
    [MEM] = {"mem", HOLDS_SIZE, "mem memory ram realmemory memsize capmem"},
    [GPUS] = {"gpus", HOLDS_CORES, "gpus gpu ngpus numgpus numgpu gpunum capgpu gpucapacitynum"},
    [DISK] = {"disk", HOLDS_SIZE, "disk tmpdisk storage"},
    [GRES] = {"gres", HOLDS_TEXT, "gres"},
    [MODEL] = {"model", HOLDS_TEXT, "model gpumodel gputype"},
    [COUNT] = {"count", HOLDS_COUNT, "count nodes quantity"},
    [NAME] = {"name", HOLDS_TEXT, "name hostname hostnames host nodename node nodelist sn machine machineid id"},
    [PARTITION] = {"partition", HOLDS_TEXT, "partition"},
    {0},
};

typedef struct {
    const Table *table;
    Tables *tables;
    Workload *workload;
    GHashTable *seen;    /* from a node's name to its first entry in @tables, plus 1 */
    VEC(uint32_t) empty; /* the rows with no cpus */
} NodeReader;

/* sinfo lists a node once for each of its partitions. @size is that of the entry that will be added next. */
static bool is_repeated(NodeReader *reader, const char *name, const Size *size)
{
    const Tables *tables = reader->tables;
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(reader->seen, name));

    if (!earlier) {
        g_hash_table_insert(reader->seen, (char *)name, GUINT_TO_POINTER(tables->nodes.count + 1));
        lookalikes_add(reader->workload->names, "nodes", name);
    }
    return earlier > tables->nodes.count ||
           (earlier && memcmp(&tables->nodes.at[earlier - 1].size, size, sizeof *size) == 0);
}

/* Counts the hosts of a list such as n[1-4] that no earlier row has. @stated is the row's count, or CELL_BLANK. */
static bool count_new_hosts(NodeReader *reader, Cell list, double stated, TableNode *node)
{
    g_autoptr(GPtrArray) hosts = slurm_dup_hosts(list.text, MAX_AGENTS);

    if (!hosts)
        return table_fail(reader->table, list, "'%s' is not a list of at most %d nodes; write it like n[1-4,7]",
                          list.text, MAX_AGENTS);
    if (stated >= 0 && stated != hosts->len)
        return table_fail(reader->table, list,
                          "'%s' names %u nodes, but the row counts %.0f; list them one by one, with sinfo -N",
                          list.text, hosts->len, stated);
    node->count = 0;
    for (guint i = 0; i < hosts->len; i++) {
        const char *name = workload_name(reader->workload, hosts->pdata[i]);

        if (!is_repeated(reader, name, &node->size) && node->count++ == 0)
            node->name = name;
    }
    return true;
}

static bool read_size(const Table *table, uint32_t row, Size *size)
{
    double amounts[SIZE_COUNT];

    for (int part = 0; part < SIZE_COUNT; part++) {
        Cell cell = table_cell(table, row, part);

        if (g_str_has_suffix(cell.text, "+"))
            return table_fail(table, cell, "'%s' is only the least of several sizes; list each, with sinfo -N or -e",
                              cell.text);
        if (!table_read_amount(table, row, part, &amounts[part]))
            return false;
    }
    if (amounts[GPUS] < 0)
        amounts[GPUS] = slurm_count_gpus(table_cell(table, row, GRES).text).count;
    *size = size_of_amounts(amounts);
    return true;
}

static void add_node(NodeReader *reader, uint32_t row, TableNode node)
{
    Tables *tables = reader->tables;
    Cell memory = table_cell(reader->table, row, MEM);
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(reader->seen, node.name));

    if (table_has(reader->table, MEM) && cell_is_blank(memory))
        workload_tally(reader->workload, "Assumed no memory for # row(s) with no size given", memory.line);
    if (first > 0 && first <= tables->nodes.count)
        workload_tally(reader->workload, "Assumed further nodes for # with the name of an earlier one but another size",
                       memory.line);
    *vec_add(tables->nodes) = node;
}

static bool read_node(NodeReader *reader, uint32_t row)
{
    const Table *table = reader->table;
    Cell name = table_cell(table, row, NAME);
    const char *model = table_read_text(table, row, MODEL);
    TableNode node = {.name = *name.text ? workload_name(reader->workload, name.text) : NULL};
    double count;

    if (!model || !read_size(table, row, &node.size) ||
        (!slurm_parse_count(table_cell(table, row, COUNT).text, &count) &&
         !table_read_amount(table, row, COUNT, &count)))
        return false;
    if (node.size.of[SIZE_CPUS] == 0 && count != 0) {
        *vec_add(reader->empty) = row;
        return true;
    }
    node.model = cell_is_blank((Cell){.text = model}) ? NULL : model_name(reader->workload, model);
    node.count = count < 0 ? 1 : (uint32_t)count;
    if (node.count > 0 && slurm_is_host_list(table_cell(table, 0, NAME).text, name.text)) {
        if (!count_new_hosts(reader, name, count, &node))
            return false;
    } else if (node.count == 1 && node.name && is_repeated(reader, node.name, &node.size)) {
        node.count = 0;
    }
    if (node.count == 0)
        workload_tally(reader->workload, "Skipped # with a count of 0, or the name and size of an earlier one",
                       name.line);
    else
        add_node(reader, row, node);
    return true;
}

/* A log of events gives a node's size only where the node is added. */
static bool check_empty_rows(const NodeReader *reader)
{
    VEC_EACH (row, reader->empty) {
        Cell name = table_cell(reader->table, *row, NAME);

        if (!*name.text || !g_hash_table_contains(reader->seen, workload_name(reader->workload, name.text)))
            return table_fail(reader->table, table_cell(reader->table, *row, CPUS),
                              "this node has no cpus; give it some, or remove it");
        workload_tally(reader->workload, "Skipped # with no cpus, and the name of another that has some", name.line);
    }
    return true;
}

/* With no names, like rows of two partitions may be the same nodes or others. */
static bool check_partitions(const Table *table)
{
    g_autoptr(GHashTable) by_size = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (uint32_t row = 1; table_has(table, PARTITION) && !table_has(table, NAME) && row <= table_rows(table); row++) {
        Cell partition = table_cell(table, row, PARTITION);
        char *size = g_strjoin("|", table_cell(table, row, CPUS).text, table_cell(table, row, MEM).text,
                               table_cell(table, row, GPUS).text, table_cell(table, row, GRES).text, NULL);
        const char *other = g_hash_table_lookup(by_size, size);

        g_hash_table_insert(by_size, size, (char *)partition.text);
        if (other && !g_str_equal(other, partition.text))
            return table_fail(
                table, partition,
                "the partitions '%s' and '%s' may share their nodes; add the nodes' names (sinfo's %%N), or "
                "--agent-column partition= if they share none",
                other, partition.text);
    }
    return true;
}

bool node_table_read(const char *path, const ImportOptions *options, Tables *tables, Workload *workload, GError **error)
{
    g_autoptr(Table) table =
        table_read(path, &(TableForm){wanted, node_layouts, "--agent-column", options->agent_columns}, workload, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    NodeReader reader = {.table = table, .tables = tables, .workload = workload, .seen = seen};

    if (!table || !cells_settle_notation(table, options->decimal, options->dates))
        return false;
    if (!table_has(table, CPUS))
        return table_fail(table, table->cells.at[0],
                          "no column holds the nodes' cpus; name one cpus, or add --agent-column cpus=NAME");

    bool done = check_partitions(table);
    for (uint32_t row = 1; done && row <= table_rows(table); row++)
        done = read_node(&reader, row);
    done = done && check_empty_rows(&reader);
    vec_free(reader.empty);
    if (!done)
        return false;
    workload_note_read(workload, table->name, "row", table_rows(table), tables->nodes.count);
    return tables->nodes.count > 0 || table_fail(table, table->cells.at[0], "there are no nodes; list one");
}
