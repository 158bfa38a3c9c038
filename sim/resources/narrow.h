/* The amounts of the first few names, which are all that most sets have. They add up in two instructions. */
#pragma once

#include "base/vec.h"

/* Amounts are whole thousandths, as in Mesos. */
typedef int64_t Amount;
#define AMOUNT_UNIT 1000

enum { NARROW_NAMES = 4 };

/* In halves: a vector that is wider than the processor's would be kept in memory. */
typedef Amount AmountPair __attribute__((vector_size(2 * sizeof(Amount)), aligned(sizeof(Amount))));

typedef struct {
    AmountPair low, high;
} Narrow;

static ALWAYS_INLINE Narrow narrow_of(const Amount *amounts)
{
    return (Narrow){*(const AmountPair *)amounts, *(const AmountPair *)(amounts + 2)};
}

static ALWAYS_INLINE Narrow narrow_plus(Narrow sum, const Amount *amounts)
{
    Narrow more = narrow_of(amounts);

    return (Narrow){sum.low + more.low, sum.high + more.high};
}

/* Adds @change to @amounts (@sign 1), or takes it away (-1). */
static ALWAYS_INLINE void narrow_count(Amount *amounts, Narrow change, Amount sign)
{
    *(AmountPair *)amounts += sign > 0 ? change.low : -change.low;
    *(AmountPair *)(amounts + 2) += sign > 0 ? change.high : -change.high;
}
