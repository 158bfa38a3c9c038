/* A weighted shuffle that is drawn one place at a time, since most walks stop after the first. */
#pragma once

#include "base/random.h"
#include "base/vec.h"

/* Every weight is above 0, and @left is the sum of those not yet drawn. */
typedef struct {
    VEC(uint64_t) weights;
    VEC(uint64_t) sums; /* a Fenwick tree over the weights of those not yet drawn */
    VEC(uint32_t) drawn;
    uint64_t left;
} Lottery;

/* Entries are numbered as they are added. Their chances must add up to at most 1. */
void lottery_empty(Lottery *lottery);
void lottery_add(Lottery *lottery, double chance);

/* Returns an entry that has not been drawn since the last restart; there must be one. */
uint32_t lottery_draw(Lottery *lottery, Random *random);
void lottery_restart(Lottery *lottery);
void lottery_clear(Lottery *lottery);
