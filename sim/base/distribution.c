#include "base/distribution.h"

#include "base/portable_math.h"

#include <glib.h>
#include <math.h>

/* Marsaglia's polar method. */
static double draw_standard_normal(Random *random)
{
    for (;;) {
        double x = 2 * random_unit(random) - 1;
        double y = 2 * random_unit(random) - 1;
        double square = x * x + y * y;

        if (square < 1)
            return x * sqrt(-2 * portable_log(square) / square);
    }
}

static int64_t draw_choice(const Law *law, Random *random)
{
    uint32_t low = 0;
    uint32_t high = law->choice_count - 1;
    double point = random_unit(random) * law->choices[high].weight_so_far;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (law->choices[middle].weight_so_far < point)
            low = middle + 1;
        else
            high = middle;
    }
    return law->choices[low].value;
}

int64_t law_draw(const Law *law, Random *random)
{
    double value = 0;

    switch (law->type) {
    case LAW_CHOICE:
        return draw_choice(law, random);
    case LAW_UNIFORM:
        return (int64_t)law->a + (int64_t)random_below(random, (uint64_t)(law->b - law->a) + 1);
    case LAW_EXPONENTIAL:
        value = -law->a * portable_log(random_unit(random));
        break;
    case LAW_NORMAL:
        do
            value = law->a + law->b * draw_standard_normal(random);
        while (value < 0);
        break;
    case LAW_LOGNORMAL:
        value = law->a * portable_exp(law->b * draw_standard_normal(random));
        break;
    case LAW_PARETO:
        value = law->a * portable_exp(-portable_log(random_unit(random)) / law->b);
        break;
    }
    return value >= (double)law->most ? law->most : (int64_t)(value + 0.5);
}

static double choice_mean(const Law *law)
{
    double sum = 0;
    double weight = 0;

    for (uint32_t i = 0; i < law->choice_count; i++) {
        sum += (double)law->choices[i].value * (law->choices[i].weight_so_far - weight);
        weight = law->choices[i].weight_so_far;
    }
    return sum / weight;
}

double distribution_mean(const Distribution *distribution)
{
    const Law *law = distribution->law;

    if (!law)
        return (double)distribution->constant;
    switch (law->type) {
    case LAW_CHOICE:
        return choice_mean(law);
    case LAW_UNIFORM:
        return (law->a + law->b) / 2;
    case LAW_LOGNORMAL:
        return MIN(law->a * portable_exp(law->b * law->b / 2), (double)law->most);
    case LAW_PARETO:
        /* With no mean, a few times the minimum is what a run of ordinary length sees. */
        return law->a * (law->b > 1.1 ? law->b / (law->b - 1) : 11);
    case LAW_NORMAL:
        return MAX(law->a, 0.8 * law->b);
    case LAW_EXPONENTIAL:
        break;
    }
    return law->a;
}
