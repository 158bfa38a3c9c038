/* When a logged job came, and how long it ran. */
#include "import/job_row.h"

#include "base/words.h"

#include <math.h>

#define NEVER_STARTED "Skipped # that never started, and so have no run time"

typedef enum { IS_UNKNOWN, IS_WAITING, IS_RUNNING, IS_OVER } Progress;

/* As a row gives them. Each may be CELL_BLANK. */
typedef struct {
    SimTime submit, start, end, duration;
    Progress progress;
} Times;

static Progress progress_of(Cell state)
{
    static const char *const waiting[] = {"pending", "pd", "waiting", "queued", "ready", "held", NULL};
    static const char *const running[] = {"running", "r", "active", "started", "suspended", "completing", NULL};

    if (cell_is_blank(state))
        return IS_UNKNOWN;
    return words_find(running, state.text) >= 0   ? IS_RUNNING
           : words_find(waiting, state.text) >= 0 ? IS_WAITING
                                                  : IS_OVER;
}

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
    if (*time > 0)
        reader->tables->first = MIN(reader->tables->first, *time);
    reader->tables->last = MAX(reader->tables->last, *time);
    return true;
}

static bool read_row(JobReader *reader, Times *times)
{
    double seconds;

    if (!read_instant(reader, SUBMIT, &times->submit) || !read_instant(reader, START, &times->start) ||
        !read_instant(reader, END, &times->end) || !table_read_amount(reader->table, reader->row, DURATION, &seconds))
        return false;
    times->duration = seconds < 0 ? CELL_BLANK : llround(seconds * 1e6) * 1000;
    times->progress = progress_of(table_cell(reader->table, reader->row, STATE));
    /* Databases write 0 for what has not happened yet. */
    if (times->start == 0 && times->submit > 0)
        times->start = CELL_BLANK;
    if (times->end == 0 && (times->progress == IS_WAITING || times->progress == IS_RUNNING))
        times->end = CELL_BLANK;
    return true;
}

/* A spreadsheet's subtotals and averages have no times either, and would pass for jobs that span the log. */
static bool is_summary(const Table *table, uint32_t row)
{
    static const char *const labels[] = {"total", "totals", "subtotal", "sum", "average", "mean", NULL};
    g_auto(GStrv) words = g_strsplit_set(table->cells.at[(size_t)row * table->width].text, " :", -1);

    for (char **word = words; *word; word++)
        if (words_find(labels, *word) >= 0)
            return true;
    return false;
}

/* Returns why the job has to be skipped, or NULL. If it began before the log, its start is 0 for now. */
static const char *find_start(const Table *table, uint32_t row, const Times *times, TableJob *job)
{
    bool has_run = times->duration > 0;

    job->submitted = times->submit != CELL_BLANK ? times->submit : times->start;
    job->started = times->start != CELL_BLANK ? times->start : times->submit;
    if (times->progress == IS_WAITING && !has_run && (times->start == CELL_BLANK || times->end == CELL_BLANK) &&
        (table_has(table, START) || times->duration == CELL_BLANK))
        return NEVER_STARTED;
    if (times->start != CELL_BLANK)
        return NULL;
    if (table_has(table, START) && !has_run && (times->submit != CELL_BLANK || !table_has(table, SUBMIT)))
        return NEVER_STARTED;
    if (times->submit != CELL_BLANK)
        return NULL;
    if (has_run && times->end != CELL_BLANK) {
        job->submitted = job->started = times->end - times->duration;
        return NULL;
    }
    job->submitted = job->started = 0;
    job->began_before = times->duration == CELL_BLANK && table_has(table, END) && !is_summary(table, row);
    return job->began_before ? NULL : "Skipped # with no submit time";
}

static const char *find_duration(const Table *table, const Times *times, TableJob *job)
{
    if (times->duration != CELL_BLANK)
        return NULL;
    if (times->end == CELL_BLANK) {
        job->outlasts = times->progress == IS_RUNNING || (times->progress == IS_UNKNOWN && table_has(table, END));
        return job->outlasts ? NULL : "Skipped # with no run time";
    }
    if (times->end < job->started)
        return "Skipped # that end before they start";
    /* Two times that are far apart could overflow, and anything past the limit is refused. */
    job->duration =
        job->started < 0 && times->end > TIME_FOREVER + job->started ? TIME_FOREVER : times->end - job->started;
    return NULL;
}

/* A negative time is before the log, and only what falls within the log is kept. */
static const char *cut_at_zero(TableJob *job)
{
    if (job->started < 0 && !job->outlasts && job->started + job->duration <= 0)
        return "Skipped # that ended before the log began";
    if (job->started < 0) {
        job->duration += job->outlasts ? 0 : job->started;
        job->started = 0;
        job->began_before = true;
    }
    job->submitted = MAX(job->submitted, 0);
    return NULL;
}

/* A column such as walltime may hold the time that was asked for. Times are seldom finer than a second. */
static bool contradicts_span(const Times *times)
{
    if (times->duration == CELL_BLANK || times->start == CELL_BLANK || times->end == CELL_BLANK)
        return false;

    double span = time_seconds(times->end) - time_seconds(times->start);
    return fabs(time_seconds(times->duration) - span) > 1 + span / 100;
}

static bool fail_too_long(const Table *table, Cell cell)
{
    return table_fail(table, cell, "this job runs past the limit of %d years; check its start and end", MAX_YEARS);
}

bool job_row_read_times(JobReader *reader, TableJob *job, const char **why)
{
    const Table *table = reader->table;
    Times times;

    if (!read_row(reader, &times))
        return false;
    *why = find_start(table, reader->row, &times, job);
    job->duration = times.duration == 0 && *why ? CELL_BLANK : times.duration;
    *why = *why ? *why : find_duration(table, &times, job);
    if (!*why && job->started < 0)
        reader->tables->first = 0;
    *why = *why ? *why : cut_at_zero(job);
    if (*why)
        return true;
    if (job->duration > TIME_LIMIT && !job->began_before)
        return fail_too_long(table, table_cell(table, reader->row, END));
    if (contradicts_span(&times))
        workload_tally(
            reader->workload,
            "Assumed the duration of # job(s) for which end less start is another (--column duration= takes that)",
            job->line);
    if (!job->outlasts)
        reader->tables->last = MAX(reader->tables->last, time_add(job->started, job->duration));
    job->started = MAX(job->started, job->submitted);
    return true;
}

bool job_times_close(const JobReader *reader)
{
    const Table *table = reader->table;
    Tables *tables = reader->tables;
    /* Small numbers count from the log's start. Dates show only that it had begun by the first of them. */
    SimTime begin = tables->first < 10 * 365 * TIME_DAY ? 0 : MIN(tables->first, tables->last);

    if (!reader->has_times && tables->last == 0 && tables->jobs.count > 0)
        return table_fail(table, table_cell(table, 1, SUBMIT),
                          "no row has a time; a job needs a submit time and a run time");
    VEC_EACH (job, tables->jobs) {
        if (!job->began_before && !job->outlasts)
            continue;

        SimTime end = job->outlasts ? tables->last : time_add(job->started, job->duration);
        if (job->began_before)
            job->submitted = job->started = MIN(begin, end);
        job->duration = end - job->started;
        if (job->duration > TIME_LIMIT)
            return fail_too_long(table, (Cell){"", job->line, 1});
    }
    return true;
}
