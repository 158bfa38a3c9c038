/* Reading a user's file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The whole of @path, or of standard input for "-", unpacked if it is gzipped. NULL on failure. */
GString *input_read(const char *path, GError **error);

/* The same, less a byte order mark, for a file that must be text. */
GString *input_read_text(const char *path, GError **error);

/* What messages call @path. */
const char *input_name(const char *path);

/* Whether the input that messages call @name is the file at @path, by whatever link or redirection. */
bool input_is_at(const char *name, const char *path);

/* A name for what is in the file that messages call @name: no folders or endings, and nothing but printable text. */
char *input_dup_stem(const char *name);
