/* A weighted shuffle that is drawn one place at a time, since most walks stop after the first. */
#pragma once

#include "base/random.h"
#include "base/vec.h"

typedef struct {
    uint32_t entry;
    uint64_t weight;
} LotteryDraw;

/* The weight of an entry is above 0, but for those in @drawn, which has them meanwhile. @left is the sum of @weights.
 */
typedef struct {
    VEC(uint64_t) weights;
    VEC(LotteryDraw) drawn;
    uint64_t left;
} Lottery;

/* Entries are numbered as they are added. Their chances must add up to at most 1. */
void lottery_empty(Lottery *lottery);
void lottery_add(Lottery *lottery, double chance);

/* Returns an entry that has not been drawn since the last restart; there must be one. */
uint32_t lottery_draw(Lottery *lottery, Random *random);
void lottery_restart(Lottery *lottery);
void lottery_clear(Lottery *lottery);
