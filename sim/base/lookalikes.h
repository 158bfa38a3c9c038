/* Finds names that differ only in letter case or Unicode form, which are mostly one name typed in two ways. */
#pragma once

#include <glib.h>

typedef struct Lookalikes Lookalikes;

Lookalikes *lookalikes_new(void);
void lookalikes_free(Lookalikes *lookalikes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookalikes, lookalikes_free)

/* Adds @name, in UTF-8, to the names of its @kind, a plural such as "roles". It borrows both. */
void lookalikes_add(Lookalikes *lookalikes, const char *kind, const char *name);

/* A sentence for each kind that has such names. */
GStrv lookalikes_dup_sentences(const Lookalikes *lookalikes);
