/* Chooses which points to run on which seeds, round after round (docs/tuning.md). It simulates nothing, and its choices
 * depend on the outcomes alone. */
#pragma once

#include "tune/ladder.h"
#include "tune/point.h"

typedef struct {
    Point *point;
    uint32_t seed;
} Probe;

typedef VEC(Point *) Points;

/* No two points have the same rungs, and each has been or is in a round. Between rounds, the caller fills in the
 * outcome of every probe. */
typedef struct {
    const Ladder *ladders;
    uint32_t dimensions, main_seeds;
    bool has_goal; /* or else the best point is the one with the least rungs */
    Points points;
    VEC(Probe) round; /* each once, and none that is known */

    /* A point that looked best mostly fails on the same seeds as the one before it, so those are run first. */
    VEC(uint32_t) hardest;   /* those that were enough to rule out the last such point, worst first; at first, seed 0 */
    VEC(uint32_t) witnesses; /* seed 0, and all that have helped to rule one out */
    const Point *tested;     /* the point that the last round tested as the best, or NULL */
} Search;

/* Borrows @ladders. */
Search *search_new(const Ladder *ladders, uint32_t dimensions, uint32_t main_seeds, bool has_goal);
void search_free(Search *search);

/* Fills @search->round. False once the search is over. */
bool search_plan_round(Search *search);

/* Of the points that have not failed, the best of those that are tested furthest; NULL if there is none. When the
 * search is over it is confirmed. */
const Point *search_get_best(const Search *search);

/* Of those that have failed, the one that is nearest to passing; or NULL. */
const Point *search_get_closest(const Search *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)
