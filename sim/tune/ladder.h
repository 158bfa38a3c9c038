/* The values that tune may give one parameter: its ranges LOW..HIGH cut at round numbers, and its listed values. */
#pragma once

#include "compare/parameter.h"

typedef struct {
    char *text;
    double number;   /* as value_read() gives it, if the ladder is ordered */
    double position; /* on the scale on which the search spreads its tries */
} Rung;

/* It has at least one rung. Positions rise from 0, to 1 if there are several. */
typedef struct {
    VEC(Rung) rungs; /* by number if @is_ordered, or else as typed */
    bool is_ordered, has_range;
} Ladder;

/* With @is_count, ranges of plain numbers have only whole ones. Clear @ladder afterwards, even on failure. */
bool ladder_init(Ladder *ladder, const Parameter *parameter, bool is_count, GError **error);
void ladder_clear(Ladder *ladder);

/* Makes the last rung the first. */
void ladder_reverse(Ladder *ladder);

/* Of the rungs from @first to @last, the one nearest to @position. */
uint32_t ladder_find_rung(const Ladder *ladder, double position, uint32_t first, uint32_t last);
