#include "record/set_numbers.h"

enum { LEAST_BITS = 8 };

void set_numbers_add(SetNumbers *numbers, const Resources *set, uint32_t number)
{
    size_t size = (size_t)1 << numbers->bits;

    *set_numbers_find(numbers, set) = (SetNumber){set, number};
    if (++numbers->count < size / 2)
        return;

    g_autofree SetNumber *old = numbers->slots;
    numbers->slots = g_new0(SetNumber, 2 * size);
    numbers->bits++;
    for (size_t i = 0; i < size; i++)
        if (old[i].set)
            *set_numbers_find(numbers, old[i].set) = old[i];
}

void set_numbers_empty(SetNumbers *numbers)
{
    g_free(numbers->slots);
    *numbers = (SetNumbers){g_new0(SetNumber, (size_t)1 << LEAST_BITS), LEAST_BITS, 0};
}

void set_numbers_clear(SetNumbers *numbers)
{
    g_clear_pointer(&numbers->slots, g_free);
}
