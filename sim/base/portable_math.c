#include "base/portable_math.h"

#include <glib.h>
#include <math.h>

double portable_log(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);

    if (mantissa < G_SQRT2 / 2) {
        mantissa *= 2;
        exponent--;
    }
    /* log m = 2 atanh s = 2 (s + s^3/3 + s^5/5 + ...), with |s| < 0.172 */
    double s = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int n = 21; n >= 1; n -= 2)
        sum = sum * s * s + 1.0 / n;
    return 2 * s * sum + exponent * G_LN2;
}

double portable_exp(double x)
{
    x = CLAMP(x, -700, 700);
    double doublings = floor(x / G_LN2 + 0.5);
    double rest = x - doublings * G_LN2;
    double sum = 1;

    /* The Taylor series, with |rest| < 0.347 */
    for (int n = 13; n >= 1; n--)
        sum = 1 + sum * rest * (1.0 / n);
    return ldexp(sum, (int)doublings);
}
