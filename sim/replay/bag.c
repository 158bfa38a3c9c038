#include "replay/bag.h"

static int64_t size_of(const Item *item)
{
    return item->kind->mount || item->kind->volume ? item->amount : 0;
}

/* That of a scalar @item, or NULL. */
static Piece *find_scalar(const Bag *bag, const Item *item)
{
    VEC_EACH (piece, *bag)
        if (piece->kind == item->kind && piece->size == size_of(item))
            return piece;
    return NULL;
}

static int64_t amount_in(const Bag *bag, const Item *item)
{
    const Piece *piece = find_scalar(bag, item);

    return piece ? piece->high : 0;
}

static void put_scalar(Bag *bag, const Item *item)
{
    Piece *piece = find_scalar(bag, item);

    if (piece)
        piece->high += item->amount;
    else
        *vec_add(*bag) = (Piece){item->kind, size_of(item), 0, item->amount};
}

static bool take_scalar(Bag *bag, const Item *item)
{
    Piece *piece = find_scalar(bag, item);

    if (!piece)
        return false;

    int64_t left = piece->high -= item->amount;
    if (left <= 0)
        *piece = bag->at[--bag->count];
    return left >= 0;
}

static Piece run_of(const Item *item, uint32_t index)
{
    return (Piece){item->kind, 0, item->ranges[index].first, (int64_t)item->ranges[index].last + 1};
}

static int64_t overlap(const Piece *a, Piece b)
{
    return a->kind == b.kind ? MAX(MIN(a->high, b.high) - MAX(a->low, b.low), 0) : 0;
}

static int64_t members_in(const Bag *bag, Piece run)
{
    int64_t count = 0;

    VEC_EACH (piece, *bag)
        count += overlap(piece, run);
    return count;
}

static bool put_run(Bag *bag, Piece run)
{
    bool is_new = members_in(bag, run) == 0;

    for (uint32_t i = bag->count; i-- > 0;) {
        Piece piece = bag->at[i];

        if (piece.kind == run.kind && piece.low <= run.high && run.low <= piece.high) {
            run = (Piece){run.kind, 0, MIN(piece.low, run.low), MAX(piece.high, run.high)};
            bag->at[i] = bag->at[--bag->count];
        }
    }
    *vec_add(*bag) = run;
    return is_new;
}

static bool take_run(Bag *bag, Piece run)
{
    int64_t taken = 0;

    for (uint32_t i = bag->count; i-- > 0;) {
        Piece piece = bag->at[i];

        if (!overlap(&piece, run))
            continue;
        taken += overlap(&piece, run);
        bag->at[i] = bag->at[--bag->count];
        if (piece.low < run.low)
            *vec_add(*bag) = (Piece){piece.kind, 0, piece.low, run.low};
        if (piece.high > run.high)
            *vec_add(*bag) = (Piece){piece.kind, 0, run.high, piece.high};
    }
    return taken == run.high - run.low;
}

bool bag_put(Bag *bag, const Resources *set)
{
    bool is_new = true;

    ITEMS_EACH (item, set) {
        if (item->kind->type == VALUE_SCALAR)
            put_scalar(bag, item);
        for (uint32_t i = 0; i < item->range_count; i++)
            is_new &= put_run(bag, run_of(item, i));
    }
    return is_new;
}

bool bag_take(Bag *bag, const Resources *set)
{
    bool had_all = true;

    ITEMS_EACH (item, set) {
        if (item->kind->type == VALUE_SCALAR)
            had_all &= take_scalar(bag, item);
        for (uint32_t i = 0; i < item->range_count; i++)
            had_all &= take_run(bag, run_of(item, i));
    }
    return had_all;
}

bool bag_has_room(const Bag *total, const Bag *held, const Resources *set)
{
    ITEMS_EACH (item, set) {
        if (item->kind->type == VALUE_SCALAR && amount_in(held, item) > amount_in(total, item))
            return false;
        for (uint32_t i = 0; i < item->range_count; i++) {
            Piece run = run_of(item, i);

            if (members_in(total, run) < run.high - run.low)
                return false;
        }
    }
    return true;
}
