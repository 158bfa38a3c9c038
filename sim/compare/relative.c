#include "compare/relative.h"

#include <math.h>

/* Two-sided levels of Student's t test: that the mean is on one side of the bound, and that it has changed at all. The
 * first is strict since a gate asks again each time that it adds seeds. */
#define SURE_RISK 0.01
#define CHANGE_RISK 0.02

/* Fewer may all fall on one side by chance, and say nothing about the rare seed that outweighs the others. */
enum { LEAST_SURE_SEEDS = 7 };

/* Each array is by seed, and above 0 where the variant is worse. The first three are NAN where a value is lacking. */
typedef struct {
    double *excess, *log_excess; /* over the limit */
    double *change;              /* from the reference */
    double *unfinished;          /* 1 if only the variant left its work undone, and -1 if only the reference did */
    uint32_t seeds, paired;
    uint32_t paired_and_met, met;
    double sum, reference_sum;
} Pairs;

static void add_pair(Pairs *pairs, const Requirement *requirement, SeedPair pair)
{
    uint32_t seed = pairs->seeds++;
    double value = pair.value;
    double before = pair.reference;
    double limit = requirement_limit(requirement, before);
    int worse = requirement->is_upper ? 1 : -1;

    pairs->met += pair.is_met;
    pairs->unfinished[seed] = (value == INFINITY) - (before == INFINITY);
    pairs->excess[seed] = pairs->log_excess[seed] = pairs->change[seed] = NAN;
    if (!isfinite(value) || !isfinite(before))
        return;
    pairs->excess[seed] = worse * (value - limit);
    pairs->log_excess[seed] = worse * (log_of_measure(value) - log_of_measure(limit));
    pairs->change[seed] = worse * (value - before);
    pairs->paired++;
    pairs->paired_and_met += pair.is_met;
    pairs->sum += value;
    pairs->reference_sum += before;
}

static bool is_above_zero(const Pairs *pairs, const double *values, double risk)
{
    return sign_of_mean(values, pairs->seeds, risk) > 0;
}

static void judge_means(RelativeFinding *finding, const Requirement *requirement, const Pairs *pairs)
{
    bool has_enough = pairs->paired >= LEAST_SURE_SEEDS;

    if (requirement_allows(requirement, finding->mean, finding->reference_mean)) {
        finding->is_met = true;
        finding->is_sure = has_enough && (pairs->paired_and_met == pairs->paired ||
                                          sign_of_mean(pairs->excess, pairs->seeds, SURE_RISK) < 0);
        return;
    }
    finding->is_sure = has_enough && (pairs->paired_and_met == 0 || is_above_zero(pairs, pairs->excess, SURE_RISK) ||
                                      is_above_zero(pairs, pairs->log_excess, SURE_RISK));
    /* A mean past the bound is let pass only if noise alone could have put it there. */
    finding->is_met = !finding->is_sure && pairs->seeds > 1 && requirement_allows_no_change(requirement) &&
                      !is_above_zero(pairs, pairs->change, CHANGE_RISK);
}

RelativeFinding relative_judge(const Requirement *requirement, const SeedPair *by_seed, uint32_t seeds)
{
    g_autofree double *room = g_new0(double, (size_t)seeds * 4);
    Pairs pairs = {.excess = room,
                   .log_excess = room + seeds,
                   .change = room + (size_t)seeds * 2,
                   .unfinished = room + (size_t)seeds * 3};

    for (uint32_t seed = 0; seed < seeds; seed++)
        add_pair(&pairs, requirement, by_seed[seed]);
    if (pairs.paired == 0)
        return (RelativeFinding){pairs.met == seeds, true, NAN, NAN};

    RelativeFinding finding = {.mean = pairs.sum / pairs.paired, .reference_mean = pairs.reference_sum / pairs.paired};
    judge_means(&finding, requirement, &pairs);

    /* The seeds that finished flatter a variant that finishes less often. */
    if (interval_of(pairs.unfinished, seeds, (Extent){-1, 1}).mean > 0 && (finding.is_met || !finding.is_sure)) {
        finding.is_met = finding.is_met && !is_above_zero(&pairs, pairs.unfinished, CHANGE_RISK);
        finding.is_sure = is_above_zero(&pairs, pairs.unfinished, SURE_RISK);
    }
    return finding;
}
