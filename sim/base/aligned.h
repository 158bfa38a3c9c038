/* Memory that starts on a cache line. GLib's needs version 2.72. */
#pragma once

#include <glib.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

/* @size is a multiple of CACHE_LINE. Free it with free(). */
static inline void *aligned_new0(size_t size)
{
    void *block = aligned_alloc(CACHE_LINE, size);

    g_assert(block);
    return memset(block, 0, size);
}
