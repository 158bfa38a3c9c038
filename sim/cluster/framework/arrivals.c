/* A gap is drawn at the plain rate, and then used up faster or slower as the load and the profile say. That works for
 * every distribution, and keeps a Poisson stream Poisson. */
#include "cluster/framework/arrivals.h"

#include <math.h>

/* How long it takes, from @now, to use up @gap. */
static double stretch(const Profile *profile, SimTime now, double gap)
{
    double per_period = profile->mean * (double)profile->period;
    double whole_periods = floor(gap / per_period);
    double elapsed = whole_periods * (double)profile->period;
    SimTime phase = now % profile->period;

    gap = CLAMP(gap - whole_periods * per_period, 0, per_period);
    for (uint32_t i = 0;; i = (i + 1) % profile->steps.count) {
        const ProfileStep *step = &profile->steps.at[i];
        SimTime end = i + 1 < profile->steps.count ? step[1].from : profile->period;

        if (end <= phase)
            continue;
        double usable = step->factor * (double)(end - phase);
        if (gap < usable)
            return elapsed + gap / step->factor;
        gap -= usable;
        elapsed += (double)(end - phase);
        phase = end % profile->period;
    }
}

SimTime arrivals_next(const Arrivals *arrivals, double load, SimTime now, Random *random)
{
    SimTime gap = distribution_draw(&arrivals->every, random);

    if (load == 0 || gap == TIME_FOREVER)
        return TIME_FOREVER;
    if (arrivals->profile)
        return now + time_round(stretch(arrivals->profile, now, (double)gap / load));
    return now + (load == 1 ? gap : time_round((double)gap / load));
}
