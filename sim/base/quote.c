#include "base/quote.h"

void append_quoted(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    while (*text) {
        const char *end = text;

        while (*end != '"' && *end != '\\' && !g_ascii_iscntrl(*end))
            end++;
        g_string_append_len(out, text, end - text);
        if (*end)
            g_string_append_printf(out, g_ascii_iscntrl(*end) ? "\\u%04x" : "\\%c", *end);
        text = end + (*end != '\0');
    }
    g_string_append_c(out, '"');
}
