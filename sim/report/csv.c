#include "report/csv.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 16, LONGEST_NUMBER = 24 };

struct Csv {
    FILE *file;
    char *path;
    int failure; /* the errno of the first write that failed */
    char *next;
    char buffer[BUFFER_SIZE];
};

static void flush(Csv *csv)
{
    size_t length = (size_t)(csv->next - csv->buffer);

    if (!csv->failure && fwrite(csv->buffer, 1, length, csv->file) != length)
        csv->failure = errno;
    csv->next = csv->buffer;
}

static inline void make_room(Csv *csv, size_t length)
{
    if (csv->next + length > csv->buffer + BUFFER_SIZE)
        flush(csv);
}

Csv *csv_create(const char *path, const char *header, GError **error)
{
    FILE *file = fopen(path, "we");

    if (!file) {
        (void)fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
        return NULL;
    }
    Csv *csv = g_new(Csv, 1);
    csv->file = file;
    csv->path = g_strdup(path);
    csv->failure = 0;
    csv->next = g_stpcpy(g_stpcpy(csv->buffer, header), "\n");
    return csv;
}

bool csv_close(Csv *csv, GError **error)
{
    flush(csv);
    if (fclose(csv->file) != 0 && !csv->failure)
        csv->failure = errno;

    bool done = !csv->failure || fail_work(error, "cannot write %s: %s", csv->path, g_strerror(csv->failure));
    g_free(csv->path);
    g_free(csv);
    return done;
}

static inline void put(Csv *csv, char c)
{
    make_room(csv, 1);
    *csv->next++ = c;
}

void csv_text(Csv *csv, const char *text)
{
    size_t plain = strcspn(text, ",\"\r\n;");
    bool is_formula = *text == '=' || *text == '+' || *text == '-' || *text == '@';

    if (!text[plain] && !is_formula && plain < BUFFER_SIZE / 2) {
        make_room(csv, plain + 1);
        csv->next = (char *)memcpy(csv->next, text, plain) + plain;
    } else {
        put(csv, '"');
        if (is_formula)
            put(csv, '\'');
        for (; *text; put(csv, *text++))
            if (*text == '"')
                put(csv, '"');
        put(csv, '"');
    }
    put(csv, ',');
}

void csv_fixed(Csv *csv, int64_t value, unsigned decimals)
{
    make_room(csv, LONGEST_NUMBER);
    csv->next = number_write_fixed(csv->next, value, decimals);
    *csv->next++ = ',';
}

void csv_end_row(Csv *csv)
{
    csv->next[-1] = '\n';
}
