#pragma once

#include <glib.h>

/* Appends @text as a string of JSON. Bytes that are not UTF-8 become U+FFFD. */
void append_quoted(GString *out, const char *text);
