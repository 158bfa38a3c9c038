/* Property tests try seeds from SEED (default 1), and EFFORT times as many as they do by default. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline uint64_t setting(const char *name)
{
    return g_getenv(name) ? g_ascii_strtoull(g_getenv(name), NULL, 10) : 1;
}

/* Fails, naming the seed, at the first @objection. */
static inline void for_seeds(uint64_t count, const char *(*objection)(uint64_t seed))
{
    for (uint64_t seed = setting("SEED"); seed < setting("SEED") + count * setting("EFFORT"); seed++) {
        const char *problem = objection(seed);

        if (problem)
            g_error("with SEED=%" G_GUINT64_FORMAT ": %s", seed, problem);
    }
}
