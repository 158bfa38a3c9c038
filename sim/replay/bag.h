/* Resource arithmetic for the auditor. It is plain on purpose, and shares no code with resources/algebra.c, whose
 * faults it is there to catch. It only reads the items of a set. */
#pragma once

#include "resources/pool.h"

/* A scalar kind's amount, or one run of members. */
typedef struct {
    const Kind *kind;
    int64_t size;      /* of a volume or mount disk, which matches only its like; else 0 */
    int64_t low, high; /* members are low to high - 1; a scalar has 0 and its amount */
} Piece;

/* In no order. No piece is empty, a scalar has one for each kind and size, and runs of a kind do not touch. */
typedef VEC(Piece) Bag;

/* False if the bag already has one of the members. */
bool bag_put(Bag *bag, const Resources *set);

/* False if the bag does not have it all; it then takes what there is. */
bool bag_take(Bag *bag, const Resources *set);

/* Whether @total has room for @set, which is already a part of @held. */
bool bag_has_room(const Bag *total, const Bag *held, const Resources *set);
