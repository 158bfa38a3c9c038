/* The numbers that resource sets have been given in one block. It is asked for each agent of each row, for which
 * GHashTable is too slow. */
#pragma once

#include "base/hash.h"
#include "resources/pool.h"

typedef struct {
    const Resources *set; /* NULL if the slot is free */
    uint32_t number;
} SetNumber;

/* Open addressing: there are 2^@bits slots, of which at most half are taken. It does not keep its sets alive, so it
 * must be emptied after a collection. A zeroed one must be emptied before its first use. */
typedef struct {
    SetNumber *slots;
    uint32_t bits, count;
} SetNumbers;

/* The slot that has @set, or else a free one. */
static inline SetNumber *set_numbers_find(const SetNumbers *numbers, const Resources *set)
{
    size_t index = (uintptr_t)set * HASH_GOLDEN >> (64 - numbers->bits);

    while (numbers->slots[index].set != set && numbers->slots[index].set)
        index = (index + 1) & (((size_t)1 << numbers->bits) - 1);
    return &numbers->slots[index];
}

/* @set must be new to it. */
void set_numbers_add(SetNumbers *numbers, const Resources *set, uint32_t number);
void set_numbers_empty(SetNumbers *numbers);
void set_numbers_clear(SetNumbers *numbers);
