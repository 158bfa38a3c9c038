#include "allocator/lottery.h"

static inline uint32_t lowest_bit(uint32_t x)
{
    return x & -x;
}

void lottery_empty(Lottery *lottery)
{
    lottery->weights.count = lottery->sums.count = lottery->drawn.count = 0;
    lottery->left = 0;
}

void lottery_add(Lottery *lottery, double chance)
{
    uint64_t weight = (uint64_t)(chance * 0x1p52) + 1;
    uint64_t sum = weight;
    uint32_t place = lottery->weights.count + 1;

    for (uint32_t step = 1; step < lowest_bit(place); step *= 2)
        sum += lottery->sums.at[place - step - 1];
    *vec_add(lottery->weights) = weight;
    *vec_add(lottery->sums) = sum;
    lottery->left += weight;
}

static void change_weight(Lottery *lottery, uint32_t entry, uint64_t change)
{
    for (uint32_t place = entry + 1; place <= lottery->sums.count; place += lowest_bit(place))
        lottery->sums.at[place - 1] += change;
    lottery->left += change;
}

uint32_t lottery_draw(Lottery *lottery, Random *random)
{
    uint64_t point = random_below(random, lottery->left);
    uint32_t entry = 0;

    for (uint32_t step = 1U << (g_bit_storage(lottery->sums.count) - 1); step > 0; step /= 2)
        if (entry + step <= lottery->sums.count && lottery->sums.at[entry + step - 1] <= point) {
            entry += step;
            point -= lottery->sums.at[entry - 1];
        }
    change_weight(lottery, entry, -lottery->weights.at[entry]);
    return *vec_add(lottery->drawn) = entry;
}

void lottery_restart(Lottery *lottery)
{
    VEC_EACH (entry, lottery->drawn)
        change_weight(lottery, *entry, lottery->weights.at[*entry]);
    lottery->drawn.count = 0;
}

void lottery_clear(Lottery *lottery)
{
    vec_free(lottery->weights);
    vec_free(lottery->sums);
    vec_free(lottery->drawn);
}
