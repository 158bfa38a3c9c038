#pragma once

#include <glib.h>

/* Appends @text in double quotes, as both JSON and YAML read it. */
void append_quoted(GString *out, const char *text);
