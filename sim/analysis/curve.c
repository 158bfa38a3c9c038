#include "analysis/curve.h"

#include "base/limits.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST = POINT_AMOUNTS + MAX_RESOURCE_NAMES };

double *curve_add(Curve *curve, const double *from, const double *to, double part)
{
    vec_reserve(curve->numbers, curve->numbers.count + curve->width);

    double *point = curve->numbers.at + curve->numbers.count;
    for (unsigned i = 0; i < curve->width; i++)
        point[i] = from[i] + part * (to[i] - from[i]);
    curve->numbers.count += curve->width;
    return point;
}

double curve_value(const Curve *curve, double level, unsigned column)
{
    uint32_t next = 0;

    for (uint32_t end = curve_length(curve); next < end;) {
        uint32_t middle = (next + end) / 2;

        if (curve_point(curve, middle)[POINT_LEVEL] <= level)
            next = middle + 1;
        else
            end = middle;
    }
    if (next == 0 || next == curve_length(curve))
        return curve_point(curve, next ? next - 1 : 0)[column];

    const double *from = curve_point(curve, next - 1);
    const double *to = curve_point(curve, next);
    return from[column] +
           (to[column] - from[column]) * (level - from[POINT_LEVEL]) / (to[POINT_LEVEL] - from[POINT_LEVEL]);
}

double curve_crossing(const Curve *curve, unsigned column, double bound)
{
    for (uint32_t i = 1; i < curve_length(curve); i++) {
        const double *from = curve_point(curve, i - 1);
        const double *to = curve_point(curve, i);

        if (to[column] > bound + 1e-9)
            return from[POINT_LEVEL] +
                   (to[POINT_LEVEL] - from[POINT_LEVEL]) * MAX(bound - from[column], 0) / (to[column] - from[column]);
    }
    return INFINITY;
}

/* Where one part's slope changes. */
typedef struct {
    double level;
    uint32_t part, point;
} Bend;

static int compare_bends(const void *a, const void *b)
{
    const Bend *left = a;
    const Bend *right = b;

    if (left->level != right->level)
        return COMPARE(left->level, right->level);
    return left->part != right->part ? COMPARE(left->part, right->part) : COMPARE(left->point, right->point);
}

/* Adds (@sign 1) or takes away (-1) the segment of @part that starts at @index. One with no length is a jump. */
static void count_segment(const Curve *part, uint32_t index, double sign, double *slope, double *value)
{
    const double *from = curve_point(part, index);
    const double *to = curve_point(part, index + 1);
    double run = to[POINT_LEVEL] - from[POINT_LEVEL];

    for (unsigned i = POINT_AMOUNTS; i < part->width; i++)
        if (run > 0)
            slope[i] += sign * (to[i] - from[i]) / run;
        else if (sign > 0)
            value[i] += to[i] - from[i];
}

void curve_sum(Curve *sum, const Curve *const *parts, uint32_t count)
{
    VEC(Bend) bends = {0};
    double value[WIDEST] = {0};
    double slope[WIDEST] = {0};
    uint32_t rising = 0;

    for (uint32_t part = 0; part < count; part++)
        for (uint32_t point = 0; point < curve_length(parts[part]); point++)
            *vec_add(bends) = (Bend){curve_point(parts[part], point)[POINT_LEVEL], part, point};
    vec_sort(bends, compare_bends);
    sum->numbers.count = 0;
    VEC_EACH (bend, bends) {
        const Curve *part = parts[bend->part];

        for (unsigned i = POINT_AMOUNTS; i < sum->width; i++)
            value[i] += MAX(slope[i], 0) * (bend->level - value[POINT_LEVEL]);
        value[POINT_LEVEL] = value[POINT_INNER_LEVEL] = bend->level;
        if (bend == bends.at || bend[-1].level != bend->level)
            curve_add(sum, value, value, 0);
        if (bend->point > 0) {
            count_segment(part, bend->point - 1, -1, slope, value);
            rising--;
        }
        if (rising == 0)
            memset(slope, 0, sizeof slope); /* rounding errors */
        if (bend->point + 1 < curve_length(part)) {
            count_segment(part, bend->point, 1, slope, value);
            rising++;
        }
    }
    curve_add(sum, value, value, 0);
    vec_free(bends);
}
