/* Hashes that are the same on every machine, so that they may reach a result. */
#pragma once

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

static inline uint64_t hash_text(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

/* For a GHashTable of long texts: g_str_hash() takes them byte by byte. */
static inline unsigned hash_text_key(const void *text)
{
    return (unsigned)hash_text(text);
}

/* SplitMix64's finalizer: every bit of the result depends on every bit of @x. */
static inline uint64_t hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

#define HASH_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t hash_combine(uint64_t hash, uint64_t value)
{
    return hash_mix(hash + HASH_GOLDEN * (value + 1));
}
