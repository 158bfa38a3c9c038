/* A result folder. Its files are written in a hidden folder inside it, and moved into place when all are there,
 * summary.json last. So a run that fails harms no earlier result, and a folder with a summary is finished. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path;
    char *staging; /* where to write */
    bool is_default;
} ResultFolder;

/* The folder that the user chose. It must be empty or absent, unless @force. NULL on failure. */
ResultFolder *folder_open_chosen(const char *path, bool force, GError **error);

/* results/NAME-HASH, where the hash is of @resolved_trace. */
ResultFolder *folder_open_default(const char *name, const char *resolved_trace, GError **error);

bool folder_commit(ResultFolder *folder, GError **error);

/* Removes whatever was not committed. */
void folder_free(ResultFolder *folder);

bool folder_write(const char *folder, const char *name, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultFolder, folder_free)
