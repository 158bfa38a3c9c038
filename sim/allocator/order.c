#include "allocator/order.h"

#include "base/vec.h"

/* So near an end, stepping to the place is faster than searching and shifting. */
enum { NEAR_FRONT = 128, NEAR_BACK = 24 };

/* The index of the first entry that is not before @rank. There must be one. */
static uint32_t find(const Order *order, Rank rank)
{
    Rank *const *base = order->at;

    size_t count = order->count;

    /* With no branch on the outcomes, which are as good as random. Three looks at once take as long as one. */
    for (size_t step; (step = count / 4) > 0; count -= 3 * step)
        base += step * ((size_t)rank_is_before(base[step - 1], &rank) + rank_is_before(base[2 * step - 1], &rank) +
                        rank_is_before(base[3 * step - 1], &rank));
    for (; count > 1; count -= count / 2)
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

static void remove_far_from_front(Order *order, const Rank *rank)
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

static ALWAYS_INLINE void take_out(Order *order, const Rank *rank)
{
    Rank **at = order->at;
    Rank *lifted = *at;

    if (lifted != rank && order->count > NEAR_FRONT && rank_is_before(at[NEAR_FRONT], rank)) {
        remove_far_from_front(order, rank);
        return;
    }
    while (lifted != rank) {
        Rank *next = *++at;

        *at = lifted;
        lifted = next;
    }
    order->at++;
    order->count--;
}

void order_remove(Order *order, const Rank *rank)
{
    take_out(order, rank);
}

void order_move(Order *order, Rank *rank, uint64_t key, uint64_t count)
{
    if (key == rank->key && count == rank->count)
        return;
    take_out(order, rank);
    rank->key = key;
    rank->count = count;
    insert(order, rank);
}

void order_sort(Order *order)
{
    for (Order sorted = {.at = order->at, .count = 1}; sorted.count < order->count; sorted.count++) {
        Rank *rank = sorted.at[sorted.count];

        if (rank_is_before(rank, sorted.at[sorted.count - 1])) {
            uint32_t index = find(&sorted, *rank);

            memmove(sorted.at + index + 1, sorted.at + index, (sorted.count - index) * sizeof(Rank *));
            sorted.at[index] = rank;
        }
    }
}

void order_clear(Order *order)
{
    g_free(order->block);
    *order = (Order){0};
}
