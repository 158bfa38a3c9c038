/* All grow by the rule of share_tree.c until some of them run into a bound together: they need more of a resource than
 * is within their reach, or more slots than their site has. Those keep what they have, and the others go on. */
#include "analysis/fair_share.h"

#include "analysis/share_tree.h"

#include <math.h>

/* The sum of each claimant's part times its weight may not pass the capacity. */
typedef struct {
    double *weights;
    double capacity;
} Bound;

typedef struct {
    const Commons *commons;
    Claimant *const *claimants;
    uint32_t count;
    double *low, *high, *parts; /* by claimant */
    double *sums;               /* by reach, or by site */
    bool *is_short;             /* by reach */
    Bound bound;                /* the last that was found to be passed */
} Filling;

static bool passes_stocks(Filling *filling, const double *parts, NameId name)
{
    Claimant *const *claimants = filling->claimants;
    Network *network = filling->commons->network;
    double capacity;

    memset(filling->sums, 0, network_count_reaches(network) * sizeof(double));
    for (uint32_t i = 0; i < filling->count; i++)
        filling->sums[claimants[i]->reach] += parts[i] * claimants[i]->demand[name];
    if (!network_falls_short(network, name, filling->sums, filling->is_short, &capacity))
        return false;
    filling->bound.capacity = capacity;
    for (uint32_t i = 0; i < filling->count; i++)
        filling->bound.weights[i] = filling->is_short[claimants[i]->reach] ? claimants[i]->demand[name] : 0;
    return true;
}

static bool passes_slots(Filling *filling, const double *parts)
{
    Claimant *const *claimants = filling->claimants;
    const Claimant *worst = NULL;
    double most = 1 + 1e-7;

    for (uint32_t i = 0; i < filling->count; i++)
        filling->sums[claimants[i]->site] = 0;
    for (uint32_t i = 0; i < filling->count; i++)
        if ((filling->sums[claimants[i]->site] += parts[i] * claimants[i]->tasks / claimants[i]->slots) > most) {
            worst = claimants[i];
            most = filling->sums[worst->site];
        }
    if (!worst)
        return false;
    filling->bound.capacity = worst->slots;
    for (uint32_t i = 0; i < filling->count; i++)
        filling->bound.weights[i] = claimants[i]->site == worst->site ? claimants[i]->tasks : 0;
    return true;
}

static bool passes_bound(Filling *filling, const double *parts)
{
    NAMES_EACH (name, filling->commons->names)
        if (passes_stocks(filling, parts, (NameId)name))
            return true;
    return passes_slots(filling, parts);
}

static bool passes_limit(const Filling *filling, const double *parts)
{
    const Commons *commons = filling->commons;
    Claimant *const *claimants = filling->claimants;

    for (uint32_t first = 0, end = 0; first < filling->count; first = end) {
        RoleTerms terms = commons->terms_of(commons->context, claimants[first]->role);

        while (end < filling->count && claimants[end]->role == claimants[first]->role)
            end++;
        NAMES_EACH (name, terms.quota ? terms.quota->limits.names & commons->names : 0) {
            double sum = 0;

            for (uint32_t i = first; i < end; i++)
                sum += parts[i] * claimants[i]->demand[name];
            if (sum > role_terms_limit(terms, (NameId)name))
                return true;
        }
    }
    return false;
}

/* Sets `low` and `high` to the last stage that passes no bound and the next, given that the last of all does. */
static void find_stages(Filling *filling, const ShareTree *tree, uint32_t stages)
{
    uint32_t low = 0;

    memset(filling->low, 0, filling->count * sizeof(double));
    for (uint32_t high = stages - 1; high - low > 1;) {
        uint32_t middle = (low + high) / 2;

        share_tree_read(tree, middle, filling->parts);

        bool passes = passes_bound(filling, filling->parts);
        memcpy(passes ? filling->high : filling->low, filling->parts, filling->count * sizeof(double));
        *(passes ? &high : &low) = middle;
    }
}

/* Sets `parts` to where, on the way from `low` to `high`, the first bound is met. Each bound that is found passed
 * shows how far back to go, where another may still be. */
static void find_first_bound(Filling *filling)
{
    double way = 1;

    do {
        double from = 0;
        double to = 0;

        for (uint32_t i = 0; i < filling->count; i++) {
            from += filling->bound.weights[i] * filling->low[i];
            to += filling->bound.weights[i] * filling->high[i];
        }

        double next = to > from ? MAX((filling->bound.capacity - from) / (to - from), 0) : 0;
        if (next >= way && way < 1)
            break;
        way = MIN(next, 1 - 1e-12);
        for (uint32_t i = 0; i < filling->count; i++)
            filling->parts[i] = filling->low[i] + way * (filling->high[i] - filling->low[i]);
    } while (passes_bound(filling, filling->parts));
}

/* Leaves the answer in `high`. Each round stops at least one claimant. */
static void fill(Filling *filling)
{
    g_autoptr(ShareTree) tree = share_tree_new(filling->commons, filling->claimants, filling->count);

    for (uint32_t round = 0; round <= filling->count; round++) {
        uint32_t stages = share_tree_count_stages(tree);

        share_tree_read(tree, stages - 1, filling->high);
        if (!passes_bound(filling, filling->high))
            return;
        find_stages(filling, tree, stages);
        find_first_bound(filling);
        for (uint32_t i = 0; i < filling->count; i++)
            if (filling->bound.weights[i] > 0)
                share_tree_cap(tree, i, filling->parts[i]);
    }
}

bool fair_share_divide(const Commons *commons, Claimant *const *claimants, uint32_t count)
{
    uint32_t reaches = network_count_reaches(commons->network);
    g_autofree double *numbers = g_new(double, 4 * (size_t)count + MAX(reaches, commons->site_count) + 1);
    g_autofree bool *is_short = g_new(bool, reaches + 1);
    Filling filling = {commons,
                       claimants,
                       count,
                       .low = numbers,
                       .high = numbers + count,
                       .parts = numbers + 2 * (size_t)count,
                       .bound.weights = numbers + 3 * (size_t)count,
                       .sums = numbers + 4 * (size_t)count,
                       .is_short = is_short};

    for (uint32_t i = 0; i < count; i++)
        filling.high[i] = claimants[i]->part = MIN(claimants[i]->slots / claimants[i]->tasks, 1);
    if (!passes_limit(&filling, filling.high) && !passes_bound(&filling, filling.high))
        return false;
    fill(&filling);
    for (uint32_t i = 0; i < count; i++)
        claimants[i]->part = filling.high[i];
    return true;
}
