#include "tune/point.h"

#include "base/vec.h"

#include <math.h>

Point *point_new(uint32_t number, const uint32_t *rungs, uint32_t dimensions, uint32_t main_seeds)
{
    Point *point = g_new(Point, 1);

    *point = (Point){number, dimensions, main_seeds, g_memdup2(rungs, dimensions * sizeof *rungs), NULL};
    point->outcomes = g_new0(Outcome, point_seed_count(point));
    return point;
}

void point_free(Point *point)
{
    g_free(point->rungs);
    g_free(point->outcomes);
    g_free(point);
}

uint32_t point_count_known(const Point *point, uint32_t first, uint32_t end)
{
    uint32_t count = 0;

    for (uint32_t seed = first; seed < end; seed++)
        count += point->outcomes[seed].is_known;
    return count;
}

uint32_t point_count_failures(const Point *point, uint32_t first, uint32_t end)
{
    uint32_t count = 0;

    for (uint32_t seed = first; seed < end; seed++)
        count += point->outcomes[seed].broken != 0;
    return count;
}

uint32_t point_depth(const Point *point)
{
    uint32_t depth = 0;

    while (depth < point_seed_count(point) && point->outcomes[depth].is_known)
        depth++;
    return depth;
}

bool point_fails(const Point *point)
{
    return point_count_failures(point, 0, point->main_seeds) > 0 ||
           point_count_failures(point, point->main_seeds, point_seed_count(point)) > point_allowed_failures(point);
}

double point_excess(const Point *point)
{
    double most = 0;

    for (uint32_t seed = 0; seed < point_seed_count(point); seed++)
        most = fmax(most, point->outcomes[seed].excess);
    return most;
}

uint64_t point_broken(const Point *point)
{
    uint64_t broken = 0;

    for (uint32_t seed = 0; seed < point_seed_count(point); seed++)
        broken |= point->outcomes[seed].broken;
    return broken;
}

int point_compare_rungs(const Point *point, const Point *other)
{
    for (uint32_t i = 0; i < point->dimensions; i++)
        if (point->rungs[i] != other->rungs[i])
            return COMPARE(point->rungs[i], other->rungs[i]);
    return 0;
}

double point_mean_goal(const Point *point, uint32_t seeds)
{
    double sum = 0;
    uint32_t count = 0;

    for (uint32_t seed = 0; seed < seeds; seed++) {
        g_assert(point->outcomes[seed].is_known);
        if (!isnan(point->outcomes[seed].goal)) {
            sum += point->outcomes[seed].goal;
            count++;
        }
    }
    return count ? sum / count : INFINITY;
}

static bool leaves_work(const Point *point, uint32_t seeds)
{
    uint32_t count = 0;

    for (uint32_t seed = 0; seed < seeds; seed++)
        count += point->outcomes[seed].leaves_work;
    return 2 * count > seeds;
}

int point_compare_goals(const Point *point, const Point *other, uint32_t seeds)
{
    double own = point_mean_goal(point, seeds);
    double others = point_mean_goal(other, seeds);

    if (isinf(own) == isinf(others) && leaves_work(point, seeds) != leaves_work(other, seeds))
        return leaves_work(point, seeds) ? 1 : -1;
    return own != others ? COMPARE(own, others) : point_compare_rungs(point, other);
}
