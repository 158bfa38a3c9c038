#include "import/job_table.h"

#include "base/words.h"
#include "import/cells.h"

#include <math.h>

enum {
    CPUS,
    MEM,
    GPUS,
    DISK,
    GPU_MILLI,
    TRES,
    GRES,
    MODEL,
    TASKS,
    NODES,
    SUBMIT,
    START,
    END,
    DURATION,
    USER,
    ROLE,
    ID
};

static const Wanted wanted[] = {
    [CPUS] = {"cpus", HOLDS_CORES,
              "alloccpus ncpus cpus cpu cores numcpus numcpu cpunum numcores ncores vcpus vcpu processors procs nprocs "
              "reqcpus requestedcpus cpusrequested cpurequest cpureq cpusreq slots"},
    [MEM] = {"mem", HOLDS_SIZE,
             "mem memory ram reqmem requestedmemory memoryrequest memoryrequested memrequest memreq"},
    [GPUS] = {"gpus", HOLDS_CORES, "gpus numgpu numgpus gpunum ngpus reqgpus requestedgpus gpurequest gpu"},
    [DISK] = {"disk", HOLDS_SIZE, "disk diskrequest storage"},
    [GPU_MILLI] = {"gpu_milli", HOLDS_COUNT, "gpumilli"},
    [TRES] = {"tres", HOLDS_TEXT, "alloctres reqtres tres"},
    [GRES] = {"gres", HOLDS_TEXT, "allocgres reqgres gres"},
    [MODEL] = {"model", HOLDS_TEXT, "gpuspec gpumodel gputype"},
    [TASKS] = {"tasks", HOLDS_COUNT, "tasks numtasks taskcount instances instancenum instnum replicas"},
    [NODES] = {"nodes", HOLDS_COUNT, "nnodes allocnodes numnodes nodenum nodecount nodes reqnodes"},
    [SUBMIT] = {"submit", HOLDS_INSTANT,
                "submit submittime submitted submittedat submittedtime submissiontime submission submitdate timesubmit "
                "creationtime created createdat createtime arrival arrivaltime queued queuedat at timestamp"},
    [START] = {"start", HOLDS_INSTANT, "start starttime started startedat startdate timestart scheduledtime begin"},
    [END] = {"end", HOLDS_INSTANT,
             "end endtime ended endedat enddate timeend finish finishtime finished finishedat completiontime "
             "completed completedat deletiontime stop"},
    [DURATION] = {"duration", HOLDS_SPAN,
                  "duration runtime elapsedraw elapsed elapsedtime executiontime exectime wallclock walltime"},
    [USER] = {"framework", HOLDS_TEXT, "framework user username userid owner uid submitter"},
    [ROLE] = {"role", HOLDS_TEXT, "role account group team project tenant namespace vc queue qos partition"},
    [ID] = {"id", HOLDS_TEXT, "jobid jobidraw"},
    {0},
};

typedef struct {
    Table *table;
    Workload *workload;
    uint32_t row;
    bool has_times, has_dates; /* so far */
    const char *job_id;        /* of the last row that was not a step */
} JobReader;

static bool read_instant(JobReader *reader, int which, SimTime *time)
{
    bool is_date = false;

    if (!table_read_instant(reader->table, reader->row, which, time, &is_date))
        return false;
    if (*time == CELL_BLANK)
        return true;

    Cell cell = table_cell(reader->table, reader->row, which);
    if (reader->has_times && is_date != reader->has_dates)
        return table_fail(reader->table, cell, "'%s' is a %s, unlike the times before it; write them all one way",
                          cell.text, is_date ? "date" : "number");
    reader->has_times = true;
    reader->has_dates = is_date;
    return true;
}

/* Sets @why if the job has to be skipped. */
static bool read_times(JobReader *reader, TableJob *job, const char **why)
{
    const Table *table = reader->table;
    SimTime end;
    double seconds;

    if (!read_instant(reader, SUBMIT, &job->submitted) || !read_instant(reader, START, &job->started) ||
        !read_instant(reader, END, &end) || !table_read_amount(table, reader->row, DURATION, &seconds))
        return false;
    if (!table_has(table, SUBMIT))
        job->submitted = job->started;
    if (!table_has(table, START))
        job->started = job->submitted;
    job->duration = seconds >= 0 ? llround(seconds * 1e6) * 1000 : end - job->started;
    if (job->submitted == CELL_BLANK)
        *why = "Skipped # with no submit time";
    else if (job->started == CELL_BLANK && seconds <= 0)
        *why = "Skipped # that never started, and so have no run time";
    else if (seconds < 0 && end == CELL_BLANK)
        *why = "Skipped # with no run time";
    else if (job->duration < 0)
        *why = "Skipped # that end before they start";
    else if (job->duration > TIME_LIMIT)
        return table_fail(table, table_cell(table, reader->row, END),
                          "this job runs past the limit of %d years; check its start and end", MAX_YEARS);
    job->started = MAX(job->started, job->submitted);
    return true;
}

/* Slurm's "cpu=8,mem=32G,node=2,gres/gpu=1". Its memory is the job's whole, so it is surer than another column's. */
static bool read_tres(const JobReader *reader, double *amounts, double *nodes)
{
    static const char *const keys[] = {"cpu", "mem", "gres/gpu", "node", NULL};
    static const int columns[] = {CPUS, MEM, GPUS, NODES};
    Cell cell = table_cell(reader->table, reader->row, TRES);
    g_auto(GStrv) items = g_strsplit(cell.text, ",", -1);

    for (char **item = items; *item; item++) {
        char *equals = strchr(*item, '=');

        if (!equals)
            continue;
        *equals = '\0';
        int key = words_find(keys, g_strstrip(*item));
        double *amount = key < 0 ? NULL : columns[key] == NODES ? nodes : &amounts[columns[key]];
        if (amount && (*amount <= 0 || columns[key] == MEM) &&
            !cell_read_amount(reader->table, (Cell){equals + 1, cell.line, cell.column},
                              &(Column){.content = wanted[columns[key]].content}, amount))
            return false;
    }
    return true;
}

/* Slurm's ReqMem may end in n or c, for each node or cpu, or in ?. That letter goes into @each. */
static bool read_memory(const JobReader *reader, double *memory, char *each)
{
    Cell cell = table_cell(reader->table, reader->row, MEM);
    size_t length = strlen(cell.text);

    if (length < 2 || !g_ascii_isdigit(*cell.text) || !strchr("nc?", cell.text[length - 1]))
        return table_read_amount(reader->table, reader->row, MEM, memory);

    g_autofree char *size = g_strndup(cell.text, length - 1);
    *each = cell.text[length - 1];
    cell.text = size;
    return cell_read_amount(reader->table, cell, &reader->table->columns[MEM], memory);
}

static bool read_size(const JobReader *reader, TableJob *job)
{
    const Table *table = reader->table;
    double values[NODES + 1] = {0};
    double memory;
    char each = 0;

    for (const int *column = (const int[]){CPUS, GPUS, DISK, GPU_MILLI, TASKS, NODES, -1}; *column >= 0; column++)
        if (!table_read_amount(table, reader->row, *column, &values[*column]))
            return false;
    if (!read_memory(reader, &memory, &each) || !read_tres(reader, values, &values[NODES]))
        return false;
    if (values[CPUS] < 0 && !table_has(table, CPUS) && !table_has(table, TRES))
        values[CPUS] = MAX(values[NODES], 1);
    if (values[CPUS] < 0)
        workload_tally(reader->workload, "Assumed no cpus for # row(s) with none given", job->line);
    if (values[MEM] <= 0)
        values[MEM] = memory * (each == 'c' ? MAX(values[CPUS], 1) : each == 'n' ? MAX(values[NODES], 1) : 1);
    if (values[GPUS] < 0)
        values[GPUS] = gres_count_gpus(table_cell(table, reader->row, GRES).text);
    if (values[GPU_MILLI] > 0 && table->columns[GPUS].index != table->columns[GPU_MILLI].index)
        values[GPUS] *= values[GPU_MILLI] / 1000;
    job->size = size_of_amounts(values);
    job->tasks = values[TASKS] < 0 ? 1 : (uint32_t)values[TASKS];
    job->nodes = (uint32_t)CLAMP(values[NODES], 1, MAX_TASKS_PER_JOB);
    return true;
}

static bool read_names(const JobReader *reader, TableJob *job)
{
    const Table *table = reader->table;
    const char *user = table_read_text(table, reader->row, USER);
    const char *role = user ? table_read_text(table, reader->row, ROLE) : NULL;
    const char *models = role ? table_read_text(table, reader->row, MODEL) : NULL;

    if (!models)
        return false;
    job->framework = workload_name(reader->workload, table_has(table, USER)   ? user
                                                     : table_has(table, ROLE) ? role
                                                                              : "jobs");
    job->role = workload_role(reader->workload, *role ? role : "*");
    job->models = cell_is_blank((Cell){.text = models}) ? NULL : workload_intern(reader->workload, models);
    return true;
}

/* sacct follows the job 12 with its steps: 12.batch, 12.0. */
static bool is_step(JobReader *reader)
{
    const char *id = table_cell(reader->table, reader->row, ID).text;
    size_t length = strlen(reader->job_id);

    if (length > 0 && strncmp(id, reader->job_id, length) == 0 && id[length] == '.')
        return true;
    reader->job_id = id;
    return g_str_has_suffix(id, ".batch") || g_str_has_suffix(id, ".extern");
}

static bool read_job(JobReader *reader, Tables *tables)
{
    TableJob job = {.file = reader->table->name, .line = table_cell(reader->table, reader->row, ID).line};
    const char *why = NULL;

    if (is_step(reader))
        why = "Skipped # step(s) of jobs, which the jobs' own rows cover";
    else if (!read_times(reader, &job, &why) || !read_size(reader, &job) || !read_names(reader, &job))
        return false;
    if (!why && (job.tasks == 0 || memcmp(&job.size, &(Size){0}, sizeof(Size)) == 0))
        why = "Skipped # with no tasks or no resources";
    if (why)
        workload_tally(reader->workload, why, job.line);
    else
        *vec_add(tables->jobs) = job;
    return true;
}

static bool check_columns(const Table *table, Workload *workload)
{
    if (!table_has(table, SUBMIT) && !table_has(table, START))
        return table_fail(table, table->cells.at[0],
                          "no column holds the time of submission; name one submit, or add --column submit=NAME (for "
                          "sacct, add Submit,Start,End to its --format)");
    if (!table_has(table, DURATION) && !table_has(table, END))
        return table_fail(table, table->cells.at[0],
                          "no column holds the run time; name one duration or end, or add --column duration=NAME:UNIT");
    if (!table_has(table, SUBMIT))
        workload_note(workload, "Assumed that jobs are submitted when they started, as no column says otherwise.");
    if (!table_has(table, DURATION) && !table_has(table, START))
        workload_note(workload, "Assumed that jobs ran from submission to end, as no column says when they started.");
    if (!table_has(table, CPUS) && !table_has(table, TRES))
        workload_note(workload, "Assumed 1 cpu a task, as no column holds cpus; --column cpus=NAME names one.");
    return true;
}

/* A spreadsheet's dates for the years 2000 to 2050, in days, would pass for seconds. */
static bool check_not_days(const Table *table, const Tables *tables, uint32_t first)
{
    int which = table_has(table, SUBMIT) ? SUBMIT : START;

    for (uint32_t i = first; i < tables->jobs.count; i++)
        if (tables->jobs.at[i].submitted < 36526 * TIME_SECOND || tables->jobs.at[i].submitted > 55000 * TIME_SECOND)
            return true;
    return first == tables->jobs.count || table->columns[which].factor > 0 ||
           table_fail(table, table_cell(table, 1, which),
                      "these times may be seconds, or a spreadsheet's dates in days; give each column of times its "
                      "unit, as in --column submit=NAME:s or submit=NAME:d");
}

bool job_table_read(const char *path, const ImportOptions *options, Tables *tables, Workload *workload, GError **error)
{
    g_autoptr(Table) table = table_read(path, wanted, "--column", options->columns, workload, error);
    JobReader reader = {.table = table, .workload = workload, .job_id = ""};
    uint32_t before = tables->jobs.count;

    if (!table || !check_columns(table, workload) || !cells_settle_notation(table, options->decimal, options->dates))
        return false;
    for (reader.row = 1; reader.row <= table_rows(table); reader.row++)
        if (!read_job(&reader, tables))
            return false;
    if (!check_not_days(table, tables, before))
        return false;
    workload_note_read(workload, table->name, "row", table_rows(table), tables->jobs.count - before);
    if (reader.has_dates)
        workload_note(workload, "Assumed UTC for dates with no zone.");
    return tables->jobs.count > before ||
           table_fail(table, table->cells.at[table->width],
                      "no row can be used; a job needs a submit time, a run time and some resources");
}
