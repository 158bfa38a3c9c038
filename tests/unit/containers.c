/* Each container against the plain way to do its job. */
#include "allocator/order.h"
#include "base/calendar.h"
#include "base/fifo.h"
#include "base/random.h"

#include <math.h>

static HeapEntry take_earliest(Heap *entries)
{
    HeapEntry *first = entries->at;

    VEC_EACH (entry, *entries)
        if (entry->time < first->time || (entry->time == first->time && entry->order < first->order))
            first = entry;

    HeapEntry taken = *first;
    *first = entries->at[--entries->count];
    return taken;
}

/* Delays run from none to years, and the calendar fills and empties several times. */
static void test_calendar_gives_entries_in_order(void)
{
    Random random = {1};
    Calendar calendar = {0};
    Heap plain = {0};
    SimTime now = 0;

    for (uint64_t step = 0; step < 60000; step++) {
        bool fills = step / 4000 % 3 == 0;

        if (plain.count == 0 || random_below(&random, 10) < (fills ? 8U : 3U)) {
            SimTime delay = (SimTime)random_below(&random, UINT64_C(1) << random_below(&random, 57));
            HeapEntry entry = {now + delay / TIME_SECOND * TIME_SECOND, step, NULL, 0};

            calendar_push(&calendar, entry);
            *vec_add(plain) = entry;
            continue;
        }

        HeapEntry expected = take_earliest(&plain);
        g_assert_cmpuint(calendar_first(&calendar)->order, ==, expected.order);
        calendar_drop_first(&calendar);
        g_assert_cmpint(calendar_first(&calendar) != NULL, ==, plain.count > 0);
        now = expected.time;
    }
    calendar_clear(&calendar);
    vec_free(plain);
}

static void test_fifo_keeps_rows_whole_and_stays_small(void)
{
    Random random = {2};
    FIFO(uint32_t) fifo = {0};
    uint32_t added = 0;
    uint32_t dropped = 0;

    for (int step = 0; step < 20000; step++) {
        uint32_t more = 1 + (uint32_t)random_below(&random, 40);
        uint32_t *row = fifo_extend(fifo, more);

        for (uint32_t i = 0; i < more; i++)
            row[i] = added++;

        uint32_t fewer = fifo.count > 100 ? (uint32_t)random_below(&random, fifo.count + 1) : 0;
        for (uint32_t i = 0; i < fewer; i++)
            g_assert_cmpuint(fifo_first(fifo)[i], ==, dropped + i);
        fifo_drop(fifo, fewer);
        dropped += fewer;
    }
    g_assert_cmpuint(fifo.count, ==, added - dropped);
    g_assert_cmpuint(fifo.capacity, <, 2000);
    fifo_free(fifo);
}

static void test_rank_keys_sort_as_numbers(void)
{
    static const double rising[] = {-INFINITY, -7, -0.5, -1e-310, 0, 1e-310, 0.5, 0.5000000000000001, 7, INFINITY};

    for (size_t i = 1; i < G_N_ELEMENTS(rising); i++)
        g_assert_cmpuint(rank_key(rising[i - 1]), <, rank_key(rising[i]));
    g_assert_cmpuint(rank_key(-0.0), ==, rank_key(0));
}

static void assert_sorted(const Order *order, uint32_t count)
{
    g_assert_cmpuint(order->count, ==, count);
    for (uint32_t i = 1; i < count; i++) {
        const Rank *a = order->at[i - 1];
        const Rank *b = order->at[i];

        g_assert_true(a->key != b->key       ? a->key < b->key
                      : a->count != b->count ? a->count < b->count
                                             : a->name_rank < b->name_rank);
    }
}

/* Short orders and long ones move their entries in different ways. */
static void test_order_stays_sorted(void)
{
    enum { MOST = 90 };
    Random random = {3};
    Rank ranks[MOST];
    Order order = {0};

    for (uint32_t count = 1; count <= MOST; count++) {
        ranks[count - 1] = (Rank){random_below(&random, 9), 0, count};
        order_insert(&order, &ranks[count - 1]);
        for (int step = 0; step < 200; step++) {
            order_move(&order, &ranks[random_below(&random, count)], random_below(&random, 9),
                       random_below(&random, 3));
            assert_sorted(&order, count);
        }
        for (uint32_t i = 0; i < count; i += 2)
            ranks[i].key = random_below(&random, 9);
        order_sort(&order);
        assert_sorted(&order, count);
    }
    for (uint32_t count = MOST; count > 0; count--) {
        order_remove(&order, &ranks[count - 1]);
        assert_sorted(&order, count - 1);
    }
    order_clear(&order);
}

void add_containers_tests(void)
{
    g_test_add_func("/containers/calendar-gives-entries-in-order", test_calendar_gives_entries_in_order);
    g_test_add_func("/containers/fifo-keeps-rows-whole-and-stays-small", test_fifo_keeps_rows_whole_and_stays_small);
    g_test_add_func("/containers/rank-keys-sort-as-numbers", test_rank_keys_sort_as_numbers);
    g_test_add_func("/containers/order-stays-sorted", test_order_stays_sorted);
}
