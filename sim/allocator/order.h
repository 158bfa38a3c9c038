/* Siblings, kept sorted by the Rank that is embedded in each. While it is in an order, its key and count change by
 * order_move(), or before order_sort(). */
#pragma once

#include "rules/rank.h"

/* The entries float in a larger block. The usual move, from the front to the back, then shifts next to nothing.
 * They are strictly sorted, and lie within the block. */
typedef struct {
    Rank **at;
    uint32_t count;
    uint32_t capacity;
    Rank **block;
} Order;

void order_insert(Order *order, Rank *rank);
void order_remove(Order *order, const Rank *rank);
void order_move(Order *order, Rank *rank, uint64_t key, uint64_t count);

/* For after ranks have been changed in place. It is quick where few have changed places. */
void order_sort(Order *order);
void order_clear(Order *order);
