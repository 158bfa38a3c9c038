#include "base/ring.h"

#include <string.h>

void *ring_grow(void *items, uint32_t head, uint32_t *capacity, size_t item_size)
{
    size_t old = *capacity;

    g_assert(old <= UINT32_MAX / 2);
    *capacity = old ? *capacity * 2 : 4;
    char *grown = g_realloc_n(items, *capacity, item_size);
    memcpy(grown + old * item_size, grown, head * item_size);
    return grown;
}
