#include "base/vec.h"

void *vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = MAX(needed, (size_t)MAX(*capacity, 2) * 2);

    g_assert(needed <= UINT32_MAX);
    *capacity = (uint32_t)MIN(wanted, UINT32_MAX);
    return g_realloc_n(items, *capacity, item_size);
}
