#include "compare/statistics.h"

#include <glib.h>
#include <math.h>

#define CONFIDENCE 0.95

/* A trace that draws nothing has intervals of no width, which would make any difference clear. */
#define LEAST_CLEAR_PART 0.01

enum { HALVINGS = 52 };

/* P(|T| < sqrt(freedom) tan(angle)), which is a finite series for whole degrees of freedom. */
static double central_probability(double angle, uint32_t freedom)
{
    bool is_odd = freedom % 2;
    double cosine = cos(angle);
    double term = is_odd ? cosine : 1;
    double sum = 0;

    for (uint32_t power = is_odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

double student_t95(uint32_t freedom)
{
    double low = 0;
    double high = G_PI_2;

    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;

        *(central_probability(middle, freedom) < CONFIDENCE ? &low : &high) = middle;
    }
    /* Rounded, so that the last bits of libm do not reach a result. */
    return round(sqrt(freedom) * tan(low) * 1e6) / 1e6;
}

Interval interval_of(const double *values, uint32_t count)
{
    double offsets = 0;
    double squares = 0;

    /* Summed from the first, so that equal values have exactly that mean. */
    for (uint32_t i = 0; i < count; i++)
        offsets += values[i] - values[0];

    double mean = values[0] + offsets / count;
    for (uint32_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);

    double margin = count < 2 ? NAN : student_t95(count - 1) * sqrt(squares / (count - 1) / count);
    return (Interval){mean, mean - margin, mean + margin};
}

Interval interval_of_differences(const double *values, const double *references, uint32_t count)
{
    g_autofree double *differences = g_new0(double, MAX(count, 1));

    for (uint32_t i = 0; i < count; i++)
        differences[i] = values[i] - references[i];
    return interval_of(differences, count);
}

bool difference_is_clear(Interval difference, double reference)
{
    return (difference.low > 0 || difference.high < 0) && fabs(difference.mean) > LEAST_CLEAR_PART * fabs(reference);
}
