/* Siblings, kept sorted by (key, count, name). An entry moves when its holdings change. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Embedded in whatever is ordered. While it is in an order, @key and @count change by order_move(), or before
 * order_sort(). */
typedef struct {
    uint64_t key; /* from rank_key() */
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

/* A whole number that sorts as @key does. */
static inline uint64_t rank_key(double key)
{
    union {
        double number;
        uint64_t bits;
    } value = {key + 0.0}; /* -0 is 0 */

    return value.bits >> 63 ? ~value.bits : value.bits | UINT64_C(1) << 63;
}

static inline bool rank_is_before(const Rank *a, const Rank *b)
{
    return a->key < b->key + (a->count < b->count + (a->name_rank < b->name_rank));
}

void order_insert(Order *order, Rank *rank);
void order_remove(Order *order, const Rank *rank);
void order_move(Order *order, Rank *rank, uint64_t key, uint64_t count);

/* For after ranks have been changed in place. It is quick where few have changed places. */
void order_sort(Order *order);
void order_clear(Order *order);
