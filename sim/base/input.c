#include "base/input.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK = 1 << 16, LONGEST_STEM = 80, MOST_BYTES = MAX_INPUT_MB << 20 };

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static bool stat_input(const char *name, struct stat *status)
{
    return (strcmp(name, input_name("-")) == 0 ? fstat(STDIN_FILENO, status) : stat(name, status)) == 0;
}

bool input_is_at(const char *name, const char *path)
{
    struct stat input;
    struct stat other;

    return stat_input(name, &input) && stat(path, &other) == 0 && input.st_dev == other.st_dev &&
           input.st_ino == other.st_ino;
}

char *input_dup_stem(const char *name)
{
    static const char *const endings[] = {".gz", ".yaml", ".yml", ".swf", ".csv", ".tsv", ".txt", ".json"};
    g_autofree char *file = g_path_get_basename(strcmp(name, input_name("-")) == 0 ? "stdin" : name);
    size_t length = strlen(file);

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (length > strlen(endings[i]) &&
            g_ascii_strncasecmp(file + length - strlen(endings[i]), endings[i], strlen(endings[i])) == 0)
            length -= strlen(endings[i]);
    for (char *c = file; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return g_utf8_make_valid(file, (gssize)MIN(length, LONGEST_STEM));
}

/* Knowing spares the memory. A gzipped file tells its size only by being unpacked, if it can be read twice. */
static bool is_known_to_be_too_large(gzFile file, off_t stored_size)
{
    if (gzdirect(file))
        return stored_size > MOST_BYTES;
    if (gzrewind(file) != 0)
        return false;

    bool goes_on = gzseek(file, MOST_BYTES, SEEK_SET) >= 0 && gzgetc(file) >= 0;
    gzrewind(file);
    return goes_on;
}

static bool read_all(gzFile file, off_t stored_size, const char *name, GString *text, GError **error)
{
    bool is_too_large = is_known_to_be_too_large(file, stored_size);
    int got;
    int status;

    do {
        size_t length = text->len;

        if (is_too_large || length > MOST_BYTES)
            return fail_input(error, "%s: larger than the limit of %d MB; use a part of it", name, MAX_INPUT_MB);
        got = gzread(file, g_string_set_size(text, length + CHUNK)->str + length, CHUNK);
        g_string_truncate(text, length + (size_t)MAX(got, 0));
    } while (got > 0);
    gzerror(file, &status);
    if (status == Z_ERRNO)
        return fail_input(error, "%s: %s", name, g_strerror(errno));
    return status == Z_OK || fail_input(error, "%s: the gzip data is damaged or cut short; get the file again", name);
}

GString *input_read(const char *path, GError **error)
{
    /* zlib passes data that is not gzipped through. */
    gzFile file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    g_autoptr(GString) text = g_string_new(NULL);

    if (!file) {
        (void)fail_input(error, "%s: %s", input_name(path), g_strerror(errno));
        return NULL;
    }

    struct stat stored;
    bool is_regular = stat_input(input_name(path), &stored) && S_ISREG(stored.st_mode);
    bool done = read_all(file, is_regular ? stored.st_size : 0, input_name(path), text, error);
    gzclose(file);
    return done ? g_steal_pointer(&text) : NULL;
}

GString *input_read_text(const char *path, GError **error)
{
    static const char mark[] = "\xef\xbb\xbf";
    g_autoptr(GString) text = input_read(path, error);

    if (text && strlen(text->str) != text->len) {
        (void)fail_input(error, "%s:1:1: this is not UTF-8 or ASCII text (perhaps UTF-16, or binary); save it as UTF-8",
                         input_name(path));
        return NULL;
    }
    if (text && g_str_has_prefix(text->str, mark))
        g_string_erase(text, 0, sizeof mark - 1);
    return g_steal_pointer(&text);
}
