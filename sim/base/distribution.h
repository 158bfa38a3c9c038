/* A value of a trace that may be drawn at random. Values are whole numbers of a unit that the owner knows:
 * nanoseconds, thousandths of a resource, or tasks. */
#pragma once

#include "base/random.h"

#include <stdbool.h>

typedef enum {
    LAW_UNIFORM,     /* a to b, both included */
    LAW_EXPONENTIAL, /* mean a */
    LAW_NORMAL,      /* mean a, standard deviation b; a negative draw is drawn again */
    LAW_LOGNORMAL,   /* median a, sigma b */
    LAW_PARETO,      /* minimum a, alpha b */
    LAW_CHOICE,
} LawType;

typedef struct {
    int64_t value;
    double weight_so_far; /* this choice's weight plus that of all before it */
} Choice;

typedef struct {
    LawType type;
    double a, b;
    int64_t most; /* larger draws are cut to this */
    const Choice *choices;
    uint32_t choice_count;
} Law;

typedef struct {
    int64_t constant; /* the value, when there is no law */
    const Law *law;
} Distribution;

int64_t law_draw(const Law *law, Random *random);

static inline int64_t distribution_draw(const Distribution *distribution, Random *random)
{
    return distribution->law ? law_draw(distribution->law, random) : distribution->constant;
}

/* Good enough to estimate the size of a trace; rough for a cut-off normal law and a heavy Pareto law. */
double distribution_mean(const Distribution *distribution);

static inline bool distribution_is(const Distribution *distribution, int64_t constant)
{
    return !distribution->law && distribution->constant == constant;
}
