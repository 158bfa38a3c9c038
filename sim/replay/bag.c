#include "replay/bag.h"

static bool are_alike(const Piece *a, const Piece *b)
{
    return a->kind == b->kind && a->size == b->size;
}

static int64_t overlap(const Piece *a, const Piece *b)
{
    return are_alike(a, b) ? MAX(MIN(a->high, b->high) - MAX(a->low, b->low), 0) : 0;
}

static int64_t common_with(const Bag *bag, const Piece *piece)
{
    int64_t common = 0;

    VEC_EACH (have, *bag)
        common += overlap(have, piece);
    return common;
}

static uint32_t piece_count(const Item *item)
{
    return item->kind->type == VALUE_SCALAR ? 1 : item->range_count;
}

static Piece piece_of(const Item *item, uint32_t index)
{
    if (item->kind->type == VALUE_SCALAR)
        return (Piece){item->kind, item->kind->mount || item->kind->volume ? item->amount : 0, 0, item->amount};
    return (Piece){item->kind, 0, item->ranges[index].first, (int64_t)item->ranges[index].last + 1};
}

static void put_piece(Bag *bag, Piece piece)
{
    VEC_EACH (have, *bag) {
        if (!are_alike(have, &piece))
            continue;
        if (piece.kind->type == VALUE_SCALAR || have->high == piece.low) {
            have->high += piece.high - piece.low;
            return;
        }
        if (have->low == piece.high) {
            have->low = piece.low;
            return;
        }
    }
    *vec_add(*bag) = piece;
}

bool bag_put(Bag *bag, const Resources *set)
{
    bool is_new = true;

    ITEMS_EACH (item, set)
        for (uint32_t i = 0; i < piece_count(item); i++) {
            Piece piece = piece_of(item, i);

            is_new &= piece.kind->type == VALUE_SCALAR || common_with(bag, &piece) == 0;
            put_piece(bag, piece);
        }
    return is_new;
}

static void take_piece(Bag *bag, const Piece *piece)
{
    for (uint32_t i = bag->count; i-- > 0;) {
        Piece have = bag->at[i];

        if (!overlap(&have, piece))
            continue;
        bag->at[i] = bag->at[--bag->count];
        if (have.low < piece->low)
            *vec_add(*bag) = (Piece){have.kind, have.size, have.low, piece->low};
        if (have.high > piece->high)
            *vec_add(*bag) = have.kind->type == VALUE_SCALAR ? (Piece){have.kind, have.size, 0, have.high - piece->high}
                                                             : (Piece){have.kind, have.size, piece->high, have.high};
    }
}

bool bag_take(Bag *bag, const Resources *set)
{
    bool had_all = true;

    ITEMS_EACH (item, set)
        for (uint32_t i = 0; i < piece_count(item); i++) {
            Piece piece = piece_of(item, i);

            had_all &= common_with(bag, &piece) >= piece.high - piece.low;
            take_piece(bag, &piece);
        }
    return had_all;
}

bool bag_has_room(const Bag *total, const Bag *held, const Resources *set)
{
    ITEMS_EACH (item, set)
        for (uint32_t i = 0; i < piece_count(item); i++) {
            Piece piece = piece_of(item, i);

            if (piece.kind->type == VALUE_SCALAR)
                piece.high = common_with(held, &(Piece){piece.kind, piece.size, 0, INT64_MAX});
            if (common_with(total, &piece) < piece.high - piece.low)
                return false;
        }
    return true;
}
