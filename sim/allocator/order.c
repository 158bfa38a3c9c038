#include "allocator/order.h"

#include "base/vec.h"

/* So near the back, stepping to the place is faster than searching and shifting. */
enum { NEAR_BACK = 24 };

/* The index of the first entry that is not before @rank. There must be one. */
static uint32_t find(const Order *order, Rank rank)
{
    Rank *const *base = order->at;

    /* With no branch on the outcomes, which are as good as random. */
    for (size_t count = order->count; count > 1; count -= count / 2)
        base += -(size_t)rank_is_before(base[count / 2 - 1], &rank) & count / 2;
    return (uint32_t)(base - order->at);
}

/* Leaves room at both ends. */
static void centre(Order *order)
{
    uint32_t capacity = MAX(order->capacity, 4 * order->count + 4);
    Rank **block = capacity == order->capacity ? order->block : g_new(Rank *, capacity);
    Rank **at = block + (capacity - order->count) / 2;

    if (order->count > 0)
        memmove(at, order->at, order->count * sizeof(Rank *));
    if (block != order->block)
        g_free(order->block);
    *order = (Order){at, order->count, capacity, block};
}

static void insert_far_from_back(Order *order, Rank *rank)
{
    uint32_t index = find(order, *rank);

    if (index < order->count / 2) {
        order->at--;
        memmove(order->at, order->at + 1, index * sizeof(Rank *));
    } else {
        memmove(order->at + index + 1, order->at + index, (order->count - index) * sizeof(Rank *));
    }
    order->at[index] = rank;
    order->count++;
}

static ALWAYS_INLINE void insert(Order *order, Rank *rank)
{
    const Rank value = *rank;

    if (G_UNLIKELY(order->at == order->block || order->at + order->count == order->block + order->capacity))
        centre(order);

    Rank **const first = order->at;
    Rank **hole = first + order->count;
    if (order->count > NEAR_BACK && rank_is_before(&value, hole[-NEAR_BACK])) {
        insert_far_from_back(order, rank);
        return;
    }
    for (; hole != first && rank_is_before(&value, hole[-1]); hole--)
        *hole = hole[-1];
    *hole = rank;
    order->count++;
}

void order_insert(Order *order, Rank *rank)
{
    insert(order, rank);
}

void order_remove(Order *order, const Rank *rank)
{
    uint32_t index = find(order, *rank);

    g_assert(order->at[index] == rank);
    order->count--;
    if (index > order->count / 2) {
        memmove(order->at + index, order->at + index + 1, (order->count - index) * sizeof(Rank *));
        return;
    }
    memmove(order->at + 1, order->at, index * sizeof(Rank *));
    order->at++;
}

void order_move(Order *order, Rank *rank, uint64_t key, uint64_t count)
{
    if (key == rank->key && count == rank->count)
        return;
    if (order->at[0] == rank) {
        order->at++;
        order->count--;
    } else {
        order_remove(order, rank);
    }
    rank->key = key;
    rank->count = count;
    insert(order, rank);
}

void order_clear(Order *order)
{
    g_free(order->block);
    *order = (Order){0};
}
