#pragma once

#include <glib.h>

/* Makes room for @length more bytes and a terminator, and returns where they go. */
static inline char *string_reserve(GString *out, size_t length)
{
    size_t before = out->len;

    if (G_UNLIKELY(before + length >= out->allocated_len))
        g_string_truncate(g_string_set_size(out, before + length), before);
    return out->str + before;
}

/* Takes in what has been written there, up to @end. */
static inline void string_extend(GString *out, char *end)
{
    *end = '\0';
    out->len = (size_t)(end - out->str);
}

/* Appends @text as a string of JSON. Bytes that are not UTF-8 become U+FFFD. */
void append_quoted(GString *out, const char *text);
