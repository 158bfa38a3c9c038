#include "import/swf.h"

#include "base/error.h"
#include "base/input.h"
#include "base/words.h"

#include <math.h>

enum {
    FIELD_NUMBER = 0,
    FIELD_SUBMITTED = 1,
    FIELD_RUN_TIME = 3,
    FIELD_PROCESSORS = 4,
    FIELD_USED_MEMORY = 6,
    FIELD_REQUESTED_PROCESSORS = 7,
    FIELD_REQUESTED_MEMORY = 9,
    FIELD_STATUS = 10,
    FIELD_USER = 11,
    FIELD_GROUP = 12,
    FIELDS_NEEDED = 13,
    FIELDS_STANDARD = 18,
};

#define NO_SUBMIT_TIME "Skipped # with no submit time"

typedef struct {
    const char *name;
    SwfLog *log;
    Workload *workload;
    GError **error;
    size_t line;
    const char *line_start;
    uint64_t records;
    VEC(LoggedJob) parts; /* the stretches in which preempted jobs ran */
} SwfReader;

#define fail_at(reader, at, format, ...)                                                                               \
    fail_input((reader)->error, "%s:%zu:%td: " format, (reader)->name, (reader)->line,                                 \
               (at) - (reader)->line_start + 1, __VA_ARGS__)

static void read_header(SwfReader *reader, char *comment)
{
    char *colon = strchr(comment, ':');
    double value;

    if (!colon)
        return;
    *colon = '\0';

    const char *number = g_strchug(colon + 1);
    if (!number_scan(&number, &value) || value < 1 || value > MAX_AMOUNT)
        return;
    g_strstrip(comment);
    uint64_t *known = words_equal(comment, "MaxProcs")    ? &reader->log->processors
                      : words_equal(comment, "MaxNodes")  ? &reader->log->nodes
                      : words_equal(comment, "MaxMemory") ? &reader->log->node_memory_kb
                                                          : NULL;
    if (known)
        *known = MAX(*known, (uint64_t)value);
}

/* A line with no blanks between its fields has been through a spreadsheet. */
static const char *separators_of(const char *line)
{
    const char *after = line + strcspn(line, " \t,;|");

    after += strspn(after, " ");
    return *after == ',' ? ", \t\"" : *after == ';' ? "; \t\"" : *after == '|' ? "| \t\"" : " \t\"";
}

static bool read_fields(SwfReader *reader, char *line, double *fields, const char **places)
{
    const char *separators = separators_of(line);
    const char *next = line;

    /* Where it does not separate, a comma can only be a decimal one. */
    if (*separators != ',')
        g_strdelimit(line, ",", '.');
    for (size_t i = 0; i < FIELDS_NEEDED; i++) {
        size_t gap = strspn(next, separators);
        const char *first = *separators == ' ' ? NULL : memchr(next, *separators, gap);

        if (!next[gap])
            return fail_at(reader, next, "this line has %zu fields; a job has %d, with -1 for what is unknown", i,
                           FIELDS_STANDARD);
        if (first && memchr(first + 1, *separators, gap - (size_t)(first + 1 - next)))
            return fail_at(reader, first + 1, "field %zu is empty; write -1 for what is unknown", i + 1);
        places[i] = next += gap;
        if (!number_scan(&next, &fields[i]) || (*next && !strchr(separators, *next))) {
            g_autofree char *word = g_utf8_make_valid(places[i], (gssize)MIN(strcspn(places[i], separators), 40));

            return fail_at(reader, places[i], "field %zu is '%s'; write a number, or -1 for what is unknown", i + 1,
                           word);
        }
    }
    return true;
}

static bool skip(SwfReader *reader, const char *why, double processors, double seconds)
{
    workload_skip(reader->workload, why, reader->line,
                  work_of(MAX(processors, 0), seconds < 0 ? -1 : time_round(seconds * 1e9)));
    return true;
}

static bool read_job(SwfReader *reader, char *line)
{
    double fields[FIELDS_NEEDED];
    const char *places[FIELDS_NEEDED];

    if (!read_fields(reader, line, fields, places))
        return false;
    reader->records++;

    int processors = fields[FIELD_PROCESSORS] >= 1 ? FIELD_PROCESSORS : FIELD_REQUESTED_PROCESSORS;
    bool is_part = fields[FIELD_STATUS] >= 2 && fields[FIELD_STATUS] <= 4;
    const char *why = fields[FIELD_RUN_TIME] < 0                ? "Skipped # with no run time"
                      : fields[processors] < 1                  ? "Skipped # with no processors"
                      : fields[FIELD_SUBMITTED] < 0 && !is_part ? NO_SUBMIT_TIME
                                                                : NULL;
    if (why)
        return skip(reader, why, fields[processors], fields[FIELD_RUN_TIME]);
    if (fields[processors] > MAX_TASKS_PER_JOB || fields[processors] != floor(fields[processors]))
        return fail_at(reader, places[processors], "%g is not a number of processors; write a whole one, up to %d",
                       fields[processors], MAX_TASKS_PER_JOB);
    for (const int *field = (const int[]){FIELD_SUBMITTED, FIELD_RUN_TIME, FIELD_USER, FIELD_GROUP, 0}; *field; field++)
        if (fabs(fields[*field]) > (*field == FIELD_RUN_TIME ? time_seconds(TIME_LIMIT) : 9e9))
            return fail_at(reader, places[*field], "%g is too large for field %d; times are in seconds", fields[*field],
                           *field + 1);

    if (processors != FIELD_PROCESSORS)
        workload_tally(reader->workload, "Assumed the requested processors for # with no allocated ones", 0);
    *(is_part ? vec_add(reader->parts) : vec_add(reader->log->jobs)) = (LoggedJob){
        .number = (int64_t)CLAMP(fields[FIELD_NUMBER], -1, 1e18),
        .user = (int64_t)MAX(fields[FIELD_USER], -1),
        .group = (int64_t)MAX(fields[FIELD_GROUP], -1),
        .submitted = llround(fields[FIELD_SUBMITTED] * 1e6) * 1000,
        .duration = llround(fields[FIELD_RUN_TIME] * 1e6) * 1000,
        .processors = (uint32_t)fields[processors],
        .memory_kb = MAX(0, fields[fields[FIELD_REQUESTED_MEMORY] > 0 ? FIELD_REQUESTED_MEMORY : FIELD_USED_MEMORY]),
    };
    return true;
}

/* Above the first job, a line with few numbers in it is a title or the columns' names. */
static bool is_title(const SwfReader *reader, const char *line)
{
    unsigned numbers = 0;

    for (const char *c = line; reader->records == 0 && *c; c++)
        numbers += g_ascii_isdigit(*c) && (c == line || strchr(" \t,;|-\"", c[-1]));
    return reader->records == 0 && numbers < FIELDS_NEEDED - 3 && (numbers == 0 || !g_ascii_isdigit(*line));
}

static bool read_line(SwfReader *reader, char *line)
{
    reader->line_start = line;
    line += strspn(line, " \t\"");
    if (!line[strspn(line, " \t,;|\"")])
        return true;
    if (*line == ';' || *line == '#')
        read_header(reader, line + strspn(line, ";# \t"));
    else if (is_title(reader, line))
        workload_tally(reader->workload, "Skipped # line(s) of text above the first job", reader->line);
    else
        return read_job(reader, line);
    return true;
}

/* A preempted job has a line for each stretch that it ran, and perhaps one that sums them up. Only the first stretch
 * has a submit time. The file's jobs begin at @first. */
static void join_parts(SwfReader *reader, uint32_t first)
{
    SwfLog *log = reader->log;
    g_autoptr(GHashTable) whole = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) joined = g_hash_table_new(g_int64_hash, g_int64_equal);

    /* The tables point into the list, which must not move. */
    vec_reserve(log->jobs, log->jobs.count + reader->parts.count);
    for (uint32_t i = first; i < log->jobs.count; i++)
        g_hash_table_add(whole, &log->jobs.at[i].number);
    VEC_EACH (part, reader->parts) {
        LoggedJob *job = g_hash_table_lookup(joined, &part->number);

        if (g_hash_table_contains(whole, &part->number)) {
            workload_tally(reader->workload, "Skipped # part(s) of preempted jobs, which the jobs' own lines cover", 0);
        } else if (job) {
            job->duration = MIN(job->duration + part->duration, TIME_LIMIT);
            workload_tally(reader->workload, "Added # later part(s) of preempted jobs to their run times", 0);
        } else if (part->submitted < 0) {
            workload_skip(reader->workload, NO_SUBMIT_TIME, 0, work_of(part->processors, part->duration));
        } else {
            *(job = vec_add(log->jobs)) = *part;
            g_hash_table_insert(joined, &job->number, job);
        }
    }
}

static bool read_lines(SwfReader *reader, char *text)
{
    for (char *line = text; *line;) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end == '\r' && end[1] == '\n') + (*end != '\0');

        *end = '\0';
        reader->line++;
        if (!read_line(reader, line))
            return false;
        line = next;
    }
    return true;
}

bool swf_read(const char *path, SwfLog *log, Workload *workload, GError **error)
{
    SwfReader reader = {.name = input_name(path), .log = log, .workload = workload, .error = error};
    uint32_t before = log->jobs.count;
    g_autoptr(GString) text = input_read_text(path, error);
    bool done = text && read_lines(&reader, text->str);

    if (done && reader.parts.count > 0)
        join_parts(&reader, before);
    vec_free(reader.parts);
    if (!done)
        return false;
    for (uint32_t i = before; i < log->jobs.count; i++)
        workload_keep(workload, work_of(log->jobs.at[i].processors, log->jobs.at[i].duration));
    if (log->jobs.count == before)
        return fail_input(
            error, "%s:1:1: %s; a job is a line of %d numbers, with a run time of 0 or more and at least one processor",
            reader.name, reader.records ? "no job can be used" : "there are no jobs", FIELDS_STANDARD);
    workload_note_read(workload, reader.name, "job", reader.records, log->jobs.count - before);
    return true;
}
