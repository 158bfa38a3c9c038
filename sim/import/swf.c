#include "import/swf.h"

#include "base/error.h"
#include "base/words.h"

#include <math.h>

enum {
    FIELD_SUBMITTED = 1,
    FIELD_RUN_TIME = 3,
    FIELD_PROCESSORS = 4,
    FIELD_REQUESTED_PROCESSORS = 7,
    FIELD_USER = 11,
    FIELD_GROUP = 12,
    FIELDS_NEEDED = 13,
    FIELDS_STANDARD = 18,
};

typedef enum { SKIP_NO_RUN_TIME, SKIP_NO_PROCESSORS, SKIP_NO_SUBMIT_TIME, SKIP_COUNT } Skip;

typedef struct {
    const char *name;
    Workload *workload;
    GError **error;
    size_t line;
    const char *line_start;
    uint64_t records, by_request, titles, max_nodes;
    uint64_t skipped[SKIP_COUNT];
    size_t first_skipped[SKIP_COUNT];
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
    if (words_equal(g_strstrip(comment), "MaxProcs"))
        reader->workload->processors = MAX(reader->workload->processors, (uint64_t)value);
    else if (words_equal(comment, "MaxNodes"))
        reader->max_nodes = (uint64_t)value;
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

static bool skip(SwfReader *reader, Skip reason)
{
    if (reader->skipped[reason]++ == 0)
        reader->first_skipped[reason] = reader->line;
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
    if (fields[FIELD_RUN_TIME] < 0)
        return skip(reader, SKIP_NO_RUN_TIME);
    if (fields[processors] < 1)
        return skip(reader, SKIP_NO_PROCESSORS);
    if (fields[FIELD_SUBMITTED] < 0)
        return skip(reader, SKIP_NO_SUBMIT_TIME);
    if (fields[processors] > MAX_TASKS_PER_JOB || fields[processors] != floor(fields[processors]))
        return fail_at(reader, places[processors], "%g is not a number of processors; write a whole one, up to %d",
                       fields[processors], MAX_TASKS_PER_JOB);
    for (const int *field = (const int[]){FIELD_SUBMITTED, FIELD_RUN_TIME, FIELD_USER, FIELD_GROUP, 0}; *field; field++)
        if (fabs(fields[*field]) > (*field == FIELD_RUN_TIME ? time_seconds(TIME_LIMIT) : 9e9))
            return fail_at(reader, places[*field], "%g is too large for field %d; times are in seconds", fields[*field],
                           *field + 1);

    reader->by_request += processors != FIELD_PROCESSORS;
    uint32_t order = reader->workload->jobs.count;
    *vec_add(reader->workload->jobs) = (LoggedJob){
        .user = (int64_t)MAX(fields[FIELD_USER], -1),
        .group = (int64_t)MAX(fields[FIELD_GROUP], -1),
        .submitted = llround(fields[FIELD_SUBMITTED] * 1e6) * 1000,
        .duration = llround(fields[FIELD_RUN_TIME] * 1e6) * 1000,
        .processors = (uint32_t)fields[processors],
        .order = order,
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
        reader->titles++;
    else
        return read_job(reader, line);
    return true;
}

static void write_notes(const SwfReader *reader, uint32_t kept)
{
    static const char *const reasons[SKIP_COUNT] = {"no run time", "no processors", "no submit time"};
    g_autofree char *name = g_filename_display_basename(reader->name);
    GString *notes = reader->workload->notes;

    g_string_append_printf(notes, "Read %s job%s from %s and kept %s, whatever their status.\n",
                           number_grouped(reader->records).text, words_plural((double)reader->records),
                           g_strdelimit(name, "\r\n", ' '), number_grouped(kept).text);
    for (size_t i = 0; i < SKIP_COUNT; i++)
        if (reader->skipped[i])
            g_string_append_printf(notes, "Skipped %s with %s; the first is on line %zu.\n",
                                   number_grouped(reader->skipped[i]).text, reasons[i], reader->first_skipped[i]);
    if (reader->titles)
        g_string_append_printf(notes, "Skipped %s line%s of text above the first job.\n",
                               number_grouped(reader->titles).text, words_plural((double)reader->titles));
    if (reader->by_request)
        g_string_append_printf(notes, "Assumed the requested processors for %s with no allocated ones.\n",
                               number_grouped(reader->by_request).text);
}

bool swf_read(const char *name, GString *text, Workload *workload, GError **error)
{
    SwfReader reader = {.name = name, .workload = workload, .error = error};
    uint32_t before = workload->jobs.count;
    char *line = text->str + (g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0);

    if (strlen(text->str) != text->len)
        return fail_input(
            error, "%s:1:1: this is not UTF-8 or ASCII text (perhaps UTF-16, or binary); save the log as UTF-8", name);
    while (*line) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end == '\r' && end[1] == '\n') + (*end != '\0');

        *end = '\0';
        reader.line++;
        if (!read_line(&reader, line))
            return false;
        line = next;
    }
    if (workload->jobs.count == before)
        return fail_input(
            error, "%s:1:1: %s; a job is a line of %d numbers, with a run time of 0 or more and at least one processor",
            name, reader.records ? "no job can be used" : "there are no jobs", FIELDS_STANDARD);
    write_notes(&reader, workload->jobs.count - before);
    if (!workload->processors && reader.max_nodes) {
        workload->processors = reader.max_nodes;
        g_string_append(workload->notes, "Assumed one processor a node, as the header has MaxNodes but no MaxProcs.\n");
    }
    return true;
}
