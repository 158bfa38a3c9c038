#include "allocator/order.h"

#include <glib.h>
#include <string.h>

/* The index of the first entry that is not before @rank. */
static uint32_t find(const Order *order, const Rank *rank)
{
    Rank *const *base = order->at;
    uint32_t count = order->count;

    if (count == 0 || rank_is_before(base[count - 1], rank))
        return count;
    /* With no branch on the outcomes, which are as good as random. */
    for (; count > 1; count -= count / 2)
        base += rank_is_before(base[count / 2 - 1], rank) ? count / 2 : 0;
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

void order_insert(Order *order, Rank *rank)
{
    uint32_t index = find(order, rank);

    if (order->at == order->block || order->at + order->count == order->block + order->capacity)
        centre(order);
    if (index < order->count / 2) {
        order->at--;
        memmove(order->at, order->at + 1, index * sizeof(Rank *));
    } else if (index < order->count) {
        memmove(order->at + index + 1, order->at + index, (order->count - index) * sizeof(Rank *));
    }
    order->at[index] = rank;
    order->count++;
}

void order_remove(Order *order, const Rank *rank)
{
    uint32_t index = order->at[0] == rank ? 0 : find(order, rank);

    g_assert(order->at[index] == rank);
    order->count--;
    if (index > order->count / 2) {
        memmove(order->at + index, order->at + index + 1, (order->count - index) * sizeof(Rank *));
        return;
    }
    if (index > 0)
        memmove(order->at + 1, order->at, index * sizeof(Rank *));
    order->at++;
}

void order_move(Order *order, Rank *rank, double key, uint64_t count)
{
    if (key == rank->key && count == rank->count)
        return;
    order_remove(order, rank);
    rank->key = key;
    rank->count = count;
    order_insert(order, rank);
}

void order_clear(Order *order)
{
    g_free(order->block);
    *order = (Order){0};
}
