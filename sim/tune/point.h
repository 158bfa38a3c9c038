/* One value for each parameter, and what its runs have shown (docs/tuning.md).
 *
 * The first seeds are the main ones, on all of which a point must pass. Twice as many fresh ones follow, of which it
 * may fail one in ten: with no such allowance, the answer would keep growing with the number of seeds. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Of one run. All is zero until it @is_known, and @excess is above 0 if and only if @broken is not empty. */
typedef struct {
    bool is_known;
    bool leaves_work; /* more than others do, which may be why its goal looks good */
    uint64_t broken;  /* a set of the reasons why it fails */
    double excess;    /* how far it is from passing */
    double goal;      /* less is better; NAN if it has no value */
} Outcome;

/* An outcome that is known never changes. */
typedef struct {
    uint32_t number; /* in the order of their making */
    uint32_t dimensions, main_seeds;
    uint32_t *rungs;   /* by parameter: an index into its ladder */
    Outcome *outcomes; /* by seed */
} Point;

Point *point_new(uint32_t number, const uint32_t *rungs, uint32_t dimensions, uint32_t main_seeds);
void point_free(Point *point);

static inline uint32_t point_seed_count(const Point *point)
{
    return 3 * point->main_seeds;
}

static inline uint32_t point_allowed_failures(const Point *point)
{
    return 2 * point->main_seeds / 10;
}

/* Of its seeds from @first up to @end. */
uint32_t point_count_known(const Point *point, uint32_t first, uint32_t end);
uint32_t point_count_failures(const Point *point, uint32_t first, uint32_t end);

/* The number of its first seeds that are all known. */
uint32_t point_depth(const Point *point);

/* No further run can change this once it is true. */
bool point_fails(const Point *point);

static inline bool point_is_confirmed(const Point *point)
{
    return point_depth(point) == point_seed_count(point) && !point_fails(point);
}

/* Over its known runs: the largest, and the union. */
double point_excess(const Point *point);
uint64_t point_broken(const Point *point);

/* By their rungs, the first parameter's first. */
int point_compare_rungs(const Point *point, const Point *other);

/* Below 0 if @point has the better goal on the first @seeds, which both must have. One that leaves work on most of them
 * goes after one that does not. Only a point compares equal with itself. */
int point_compare_goals(const Point *point, const Point *other, uint32_t seeds);

/* Over the first @seeds; INFINITY if there is none. */
double point_mean_goal(const Point *point, uint32_t seeds);
