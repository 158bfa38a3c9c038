#include "base/quote.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Whether all eight bytes are from ' ' to '~', and none is a quote or a backslash. */
static bool are_plain(uint64_t bytes)
{
    const uint64_t ones = 0x0101010101010101;

    return !((bytes | (bytes - ones * ' ') | (bytes + ones) | ((bytes ^ ones * '"') - ones) |
              ((bytes ^ ones * '\\') - ones)) &
             ones * 0x80);
}

static void append_escaped(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    g_string_append_c(out, '"');
    for (const char *c = valid; *c; c++)
        if (*c == '\n')
            g_string_append(out, "\\n");
        else if (*c == '"' || *c == '\\' || g_ascii_iscntrl(*c))
            g_string_append_printf(out, g_ascii_iscntrl(*c) ? "\\u%04x" : "\\%c", *c);
        else
            g_string_append_c(out, *c);
    g_string_append_c(out, '"');
}

/* Nearly all texts need no escapes, so they are copied and checked eight bytes at a time. */
void append_quoted(GString *out, const char *text)
{
    size_t length = strlen(text);
    char *copy = string_reserve(out, length + 2 + sizeof(uint64_t)) + 1;
    uint64_t bytes;

    memcpy(copy, text, length + 1);
    memset(copy + length, ' ', sizeof bytes);
    for (size_t i = 0; i < length; i += sizeof bytes) {
        memcpy(&bytes, copy + i, sizeof bytes);
        if (!are_plain(bytes)) {
            append_escaped(out, text);
            return;
        }
    }
    copy[-1] = copy[length] = '"';
    string_extend(out, copy + length + 1);
}
