/* Races remedies for one entry on paired seeds, and drops the losers early (docs/advising.md). Each function returns
 * false once the runner has stopped; the remedies are then as last judged, the best first. */
#pragma once

#include "advise/remedy.h"

/* How much may be spent. It goes by the size of a run, not by the clock, so the advice is the same on any machine. */
typedef struct {
    uint32_t seeds, sizing_seeds, fresh_seeds;
    uint32_t candidates, racers, finalists;
    bool is_thorough; /* it tries larger sizes of what did not help at all, and finds the very least size */
} RaceLimits;

/* Borrows all. */
typedef struct {
    Runner *runner;
    const Variant *base;
    const char *victim;
    const GPtrArray *backlogs;
    RaceLimits limits;
} Race;

/* Leaves in @remedies the few that help most. */
bool race_run(const Race *race, GPtrArray *remedies);

/* Leaves fewer, each at the least size that does as well. */
bool race_shrink(const Race *race, GPtrArray *remedies);

/* Judges them on fresh seeds, and drops those that do not help there. */
bool race_confirm(const Race *race, GPtrArray *remedies);
