/* The numbers and texts of a recording, as bytes. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef VEC(uint8_t) Bytes;

enum { LONGEST_VARINT = 10 };

/* Seven bits a byte, lowest first; the top bit says that more follow. The caller has made room. */
static inline uint8_t *write_varint(uint8_t *out, uint64_t value)
{
    /* Most take one byte or two, and a branch on which would be a guess. */
    if (G_LIKELY(value < 1 << 14)) {
        uint64_t has_second = value >= 0x80;

        out[0] = (uint8_t)(value | has_second << 7);
        out[1] = (uint8_t)(value >> 7);
        return out + 1 + has_second;
    }
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

/* Differences wrap round, and small ones of either sign become small numbers. */
static inline uint64_t zigzag(uint64_t difference)
{
    return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t unzigzag(uint64_t value)
{
    return value >> 1 ^ -(value & 1);
}

static inline void put_number(Bytes *bytes, uint64_t value)
{
    vec_reserve(*bytes, bytes->count + LONGEST_VARINT);
    bytes->count = (uint32_t)(write_varint(bytes->at + bytes->count, value) - bytes->at);
}

static inline void put_bytes(Bytes *bytes, const void *data, size_t length)
{
    vec_reserve(*bytes, bytes->count + length + 1);
    if (length > 0)
        memcpy(bytes->at + bytes->count, data, length);
    bytes->count += (uint32_t)length;
}

/* With its terminator, so that a reader can use it where it lies. */
static inline void put_text(Bytes *bytes, const char *text)
{
    put_bytes(bytes, text, strlen(text) + 1);
}

/* Reading past the end gives zeros and empty texts, and sets @failed. */
typedef struct {
    const uint8_t *next, *end;
    bool failed;
} Cursor;

static inline uint8_t get_byte(Cursor *cursor)
{
    if (G_LIKELY(cursor->next < cursor->end))
        return *cursor->next++;
    cursor->failed = true;
    return 0;
}

static inline uint64_t get_number(Cursor *cursor)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = get_byte(cursor);

        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

/* The number of things that follow, each of which takes at least a byte. */
static inline uint32_t get_count(Cursor *cursor)
{
    uint64_t count = get_number(cursor);

    cursor->failed |= count > (uint64_t)(cursor->end - cursor->next);
    return cursor->failed ? 0 : (uint32_t)count;
}

static inline const char *get_text(Cursor *cursor)
{
    const char *text = (const char *)cursor->next;
    const uint8_t *end = memchr(cursor->next, 0, (size_t)(cursor->end - cursor->next));

    if (!end || !g_utf8_validate(text, -1, NULL)) {
        cursor->failed = true;
        return "";
    }
    cursor->next = end + 1;
    return text;
}
