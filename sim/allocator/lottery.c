#include "allocator/lottery.h"

void lottery_empty(Lottery *lottery)
{
    lottery->weights.count = lottery->drawn.count = 0;
    lottery->left = 0;
}

void lottery_add(Lottery *lottery, double chance)
{
    uint64_t weight = (uint64_t)(chance * 0x1p52) + 1;

    *vec_add(lottery->weights) = weight;
    lottery->left += weight;
}

uint32_t lottery_draw(Lottery *lottery, Random *random)
{
    uint64_t *const weights = lottery->weights.at;
    uint64_t point = random_below(random, lottery->left);
    uint32_t entry = 0;

    for (; point >= weights[entry]; entry++)
        point -= weights[entry];
    *vec_add(lottery->drawn) = (LotteryDraw){entry, weights[entry]};
    lottery->left -= weights[entry];
    weights[entry] = 0;
    return entry;
}

void lottery_restart(Lottery *lottery)
{
    VEC_EACH (draw, lottery->drawn) {
        lottery->weights.at[draw->entry] = draw->weight;
        lottery->left += draw->weight;
    }
    lottery->drawn.count = 0;
}

void lottery_clear(Lottery *lottery)
{
    vec_free(lottery->weights);
    vec_free(lottery->drawn);
}
