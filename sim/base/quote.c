#include "base/quote.h"

#include <stdbool.h>

static bool is_plain_ascii(char c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

static void append_escaped(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    for (const char *c = valid; *c; c++)
        if (*c == '"' || *c == '\\' || g_ascii_iscntrl(*c))
            g_string_append_printf(out, g_ascii_iscntrl(*c) ? "\\u%04x" : "\\%c", *c);
        else
            g_string_append_c(out, *c);
}

void append_quoted(GString *out, const char *text)
{
    g_string_append_c(out, '"');

    /* Most texts are a few plain letters, for which a call would cost more than the copy. */
    char *next = out->str + out->len;
    const char *last = out->str + out->allocated_len - 1;
    while (next < last && is_plain_ascii(*text))
        *next++ = *text++;
    *next = '\0';
    out->len = (size_t)(next - out->str);
    if (*text)
        append_escaped(out, text);
    g_string_append_c(out, '"');
}
