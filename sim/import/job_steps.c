/* sacct follows the job 12 with its steps, such as 12.batch and 12.0, which run on the job's own resources. */
#include "import/job_row.h"

#include "base/words.h"

static bool has_any(const Table *table, const char *const *names)
{
    for (; *names; names++)
        if (table_find(table, *names) >= 0)
            return true;
    return false;
}

static const char *text_at(const Table *table, uint32_t row, int index)
{
    return table->cells.at[(size_t)row * table->width + (size_t)index].text;
}

/* With no header, a column in which 12.batch follows 12 holds the ids, whether or not the user has said so. */
static int find_ids(const Table *table)
{
    for (uint32_t row = 2; row <= table_rows(table); row++)
        for (int index = 0; index < (int)table->width; index++) {
            const char *above = text_at(table, row - 1, index);
            const char *text = text_at(table, row, index);

            if (g_ascii_isdigit(*above) && g_str_has_prefix(text, above) && text[strlen(above)] == '.' &&
                (index == 0 || g_ascii_isalpha(text[strlen(above) + 1])) && !table_is_mapped(table, index))
                return index;
        }
    return -1;
}

void job_steps_begin(JobReader *reader)
{
    static const char *const own_names[] = {"AllocTRES",  "ReqTRES", "AllocCPUS", "ReqCPUS",    "NCPUS",
                                            "AllocNodes", "NNodes",  "ReqMem",    "ElapsedRaw", NULL};
    static const char *const job_only[] = {"User", "UID",       "Partition", "Group", "GID",
                                           "QOS",  "Timelimit", "Priority",  NULL};
    Table *table = reader->table;

    reader->job_id = "";
    reader->is_from_sacct = table->has_header ? has_any(table, own_names) || (table_find(table, "Submit") >= 0 &&
                                                                              table_find(table, "Elapsed") >= 0)
                                              : strchr("| ", table->separator) != NULL;
    if (reader->is_from_sacct && !table->has_header && !table->columns[ID].is_mapped)
        table->columns[ID].index = find_ids(table);
    reader->job_only = table->has_header ? -1 : table->columns[USER].index;
    for (const char *const *name = job_only; *name && reader->job_only < 0; name++) {
        int index = table_find(table, *name);

        reader->job_only = index >= 0 && *text_at(table, 1, index) ? index : -1;
    }
}

void job_steps_end(JobReader *reader)
{
    g_clear_pointer(&reader->ids, g_hash_table_unref);
}

/* In a table that has been sorted, a step may be far from its job. */
static bool has_id(JobReader *reader, const char *id, size_t length)
{
    g_autofree char *wanted = g_strndup(id, length);

    if (!reader->ids) {
        reader->ids = g_hash_table_new(g_str_hash, g_str_equal);
        for (uint32_t row = 1; row <= table_rows(reader->table); row++)
            if (!strchr(table_cell(reader->table, row, ID).text, '.'))
                g_hash_table_add(reader->ids, (char *)table_cell(reader->table, row, ID).text);
    }
    return g_hash_table_contains(reader->ids, wanted);
}

/* A dot alone does not make a step: pandas writes the job 12 as 12.0, and PBS as 12.server. */
static bool is_id_of_step(JobReader *reader, const char *id)
{
    static const char *const names[] = {"batch", "extern", "interactive", NULL};
    const char *dot = strrchr(id, '.');
    size_t length = strlen(reader->job_id);

    if (dot && length > 0 && strncmp(id, reader->job_id, length) == 0 && id[length] == '.')
        return true;
    if (dot && (words_find(names, dot + 1) >= 0 || (reader->is_from_sacct && has_id(reader, id, (size_t)(dot - id)))))
        return true;
    reader->job_id = id;
    return false;
}

/* A step is submitted when it starts. */
static bool has_no_wait(const Table *table, uint32_t row)
{
    return !table_has(table, SUBMIT) || !table_has(table, START) ||
           g_str_equal(table_cell(table, row, SUBMIT).text, table_cell(table, row, START).text);
}

/* A job's first step starts with it. Only a job is billed, and only a job waits. */
static bool may_be_first_step(const Table *table, uint32_t row)
{
    return row > 1 && table_has(table, START) && has_no_wait(table, row) &&
           g_str_equal(table_cell(table, row, START).text, table_cell(table, row - 1, START).text) &&
           (!has_no_wait(table, row - 1) || (strstr(table_cell(table, row - 1, TRES).text, "billing=") &&
                                             !strstr(table_cell(table, row, TRES).text, "billing=")));
}

bool job_row_is_step(JobReader *reader, bool *is_step)
{
    const Table *table = reader->table;
    Cell id = table_cell(table, reader->row, ID);
    bool is_cut = table->separator == ' ' && g_str_has_suffix(id.text, "+");
    bool tells = table_has(table, ID) && !(is_cut && !strchr(id.text, '.'));

    *is_step = is_id_of_step(reader, id.text);
    if (*is_step || !reader->is_from_sacct || (tells && !strchr(id.text, '.')))
        return true;
    if (reader->job_only >= 0) {
        *is_step = !*text_at(table, reader->row, reader->job_only) && has_no_wait(table, reader->row);
        return true;
    }
    return tells || (table->columns[ID].is_mapped && !table_has(table, ID)) || !may_be_first_step(table, reader->row) ||
           table_fail(table, id,
                      "this row may be a job, or a step of the job above it; run sacct again with -P and JobID in its "
                      "--format, or add --column id= if there are no steps");
}
