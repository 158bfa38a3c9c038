/* Random streams (SplitMix64). A stream is its key, so independent streams cost nothing to make. */
#pragma once

#include "base/hash.h"

typedef struct {
    uint64_t state;
} Random;

/* An independent stream, named by @key under @parent, which does not advance. */
static inline Random random_branch(Random parent, uint64_t key)
{
    return (Random){hash_combine(hash_mix(~parent.state), key)};
}

static inline Random random_named(uint64_t seed, const char *name)
{
    return random_branch((Random){seed}, hash_text(name));
}

static inline uint64_t random_next(Random *random)
{
    return hash_mix(random->state += HASH_GOLDEN);
}

/* In [0, @bound). The bias is below bound / 2^64. */
static inline uint64_t random_below(Random *random, uint64_t bound)
{
    return (uint64_t)(((__uint128_t)random_next(random) * bound) >> 64);
}

/* In (0, 1). */
static inline double random_unit(Random *random)
{
    return ((double)(random_next(random) >> 12) + 0.5) * 0x1p-52;
}
