/* Arithmetic on sorted lists of inclusive ranges that neither overlap nor touch. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t first, last;
} Range;

typedef struct {
    const Range *at;
    uint32_t count;
} Ranges;

/* These write their result to @out, which needs room for as many ranges as the arguments have together. */
Ranges ranges_union(Ranges a, Ranges b, Range *out);
Ranges ranges_difference(Ranges a, Ranges b, Range *out);
Ranges ranges_intersection(Ranges a, Ranges b, Range *out);
Ranges ranges_lowest(Ranges a, uint64_t members, Range *out);

/* Sorts and merges arbitrary ranges in place. */
Ranges ranges_normalize(Range *ranges, uint32_t count);

bool ranges_contain(Ranges whole, Ranges part);
uint64_t ranges_size(Ranges ranges);
