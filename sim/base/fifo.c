#include "base/fifo.h"

void *fifo_make_room(void *items, uint32_t *head, uint32_t count, uint32_t more, uint32_t *capacity, size_t item_size)
{
    size_t needed = 2 * (size_t)count + more;

    if (*head > 0)
        memmove(items, (char *)items + *head * item_size, count * item_size);
    *head = 0;
    return needed > *capacity ? vec_grow(items, capacity, needed, item_size) : items;
}
