#include "base/quote.h"

void append_quoted(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (; *text; text++)
        if (g_ascii_iscntrl(*text))
            g_string_append_printf(out, "\\u%04x", (unsigned)*text);
        else
            g_string_append_c(*text == '"' || *text == '\\' ? g_string_append_c(out, '\\') : out, *text);
    g_string_append_c(out, '"');
}
