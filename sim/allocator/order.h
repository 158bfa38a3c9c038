/* Siblings, kept sorted by (key, count, name). An entry moves when its holdings change; nothing is ever sorted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Embedded in whatever is ordered. While it is in an order, only order_move() may change @key and @count. */
typedef struct {
    double key;
    uint64_t count;
    uint32_t name_rank; /* unique among siblings */
} Rank;

/* The entries float in a larger block. The usual move, from the front to the back, then shifts next to nothing. */
typedef struct {
    Rank **at;
    uint32_t count;
    uint32_t capacity;
    Rank **block;
} Order;

static inline bool rank_is_before(const Rank *a, const Rank *b)
{
    bool by_count = (a->count < b->count) | ((a->count == b->count) & (a->name_rank < b->name_rank));

    return (a->key < b->key) | ((a->key == b->key) & by_count);
}

void order_insert(Order *order, Rank *rank);
void order_remove(Order *order, const Rank *rank);
void order_move(Order *order, Rank *rank, double key, uint64_t count);
void order_clear(Order *order);
