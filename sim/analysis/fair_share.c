/* Progressive filling, in closed form. Each node has a curve: what it has at each level of its parent. Where the sum of
 * a node's children would pass one of its bounds, the claimants that need that resource keep what they have at that
 * level, as a ceiling, and the curves are drawn again. When no bound is passed, the ceilings are the answer. */
#include "analysis/fair_share.h"

#include "analysis/curve.h"

#include <math.h>
#include <stdlib.h>

/* A subtree can grow while its dominant share stands still. This much of its other shares keeps its level rising. */
#define TIE_BREAK 1e-8

enum { MOST = MAX_RESOURCE_NAMES };

typedef struct Share Share;
struct Share {
    Claimant *claimant; /* or else it has children */
    VEC(Share *) children;
    Share *own; /* the child that holds a role's own claimants */
    double weight;
    /* These are parts of the cluster's total, one for each of the division's resources. */
    double *demand, *reserved, *limit, *guarantee;
    NameSet closed; /* resources that it can no longer draw on its parent */
    bool is_drawn;
    Curve filled; /* by its children's level, drawing on itself */
    Curve curve;  /* by its parent's level, drawing on the parent */
};

typedef struct {
    const Commons *commons;
    Arena *arena;
    unsigned count; /* of resources */
    NameId names[MOST];
    bool is_shared[MOST];
    Share *root;
    GHashTable *roles;
} Division;

static void share_clear(void *object)
{
    Share *share = object;

    vec_free(share->children);
    vec_free(share->filled.numbers);
    vec_free(share->curve.numbers);
}

static Share *add_share(Division *division, Share *parent)
{
    Share *share = arena_array(division->arena, Share, 1);

    share->weight = 1;
    share->filled.width = share->curve.width = POINT_AMOUNTS + 2 * division->count;
    arena_adopt(division->arena, share, share_clear);
    if (parent)
        *vec_add(parent->children) = share;
    return share;
}

/* @amounts as parts of the total; @absent for those not among @names. */
static double *parts_of(const Division *division, const Quantities *amounts, NameSet names, double absent)
{
    double *parts = arena_array(division->arena, double, division->count);

    for (unsigned r = 0; r < division->count; r++) {
        NameId name = division->names[r];

        parts[r] = amounts && names & NAME_BIT(name)
                       ? (double)amounts->of[name] / (double)division->commons->total->of[name]
                       : absent;
    }
    return parts;
}

static Share *share_of_role(Division *division, const RolePath *role)
{
    Share *share = role ? g_hash_table_lookup(division->roles, role) : division->root;

    if (share)
        return share;

    RoleTerms terms = division->commons->terms_of(division->commons->context, role);
    share = add_share(division, share_of_role(division, role->parent));
    share->weight = terms.weight;
    share->reserved = terms.reserved ? parts_of(division, terms.reserved, UINT32_MAX, 0) : NULL;
    if (terms.quota)
        share->guarantee = parts_of(division, &terms.quota->guarantees.amounts, terms.quota->guarantees.names, 0);
    share->own = add_share(division, share);
    if (terms.quota)
        share->own->limit = parts_of(division, &terms.quota->limits.amounts, terms.quota->limits.names, INFINITY);
    for (unsigned r = 0; share->own->limit && share->reserved && r < division->count; r++)
        share->own->limit[r] = MAX(share->own->limit[r], share->reserved[r]);
    g_hash_table_insert(division->roles, (RolePath *)role, share);
    return share;
}

static void add_claimant(Division *division, Claimant *claimant)
{
    Share *share = add_share(division, share_of_role(division, claimant->role)->own);

    share->claimant = claimant;
    share->demand = arena_array(division->arena, double, division->count);
    claimant->part = 1;
    NAMES_EACH (name, division->commons->names)
        if (claimant->demand[name] > 0 && division->commons->total->of[name] == 0)
            claimant->part = 0;
    for (unsigned r = 0; r < division->count; r++)
        share->demand[r] =
            claimant->demand[division->names[r]] / (double)division->commons->total->of[division->names[r]];
}

static double reserved_of(const Share *share, unsigned r)
{
    return share->reserved ? share->reserved[r] : 0;
}

/* Adds to @drawn what the subtree would draw at its ceilings. False if that passes a limit. */
static bool sum_ceilings(const Division *division, const Share *share, double *drawn)
{
    double inner[MOST] = {0};
    bool fits = true;

    VEC_EACH (child, share->children)
        fits = fits && sum_ceilings(division, *child, inner);
    for (unsigned r = 0; r < division->count; r++) {
        drawn[r] +=
            share->claimant ? share->claimant->part * share->demand[r] : MAX(inner[r] - reserved_of(share, r), 0);
        fits &= !share->limit || inner[r] <= share->limit[r];
    }
    return fits;
}

static double level_of(const Division *division, const double *amounts)
{
    double most = 0;
    double sum = 0;

    for (unsigned r = 0; r < division->count; r++) {
        most = division->is_shared[r] ? MAX(most, amounts[r]) : most;
        sum += amounts[r];
    }
    return most + TIE_BREAK * sum;
}

static void draw_claimant(const Division *division, Share *share)
{
    static const double nothing[POINT_AMOUNTS + 2 * MOST];

    curve_add(&share->curve, nothing, nothing, 0);

    double *end = curve_add(&share->curve, nothing, nothing, 0);
    for (unsigned r = 0; r < division->count; r++)
        end[POINT_AMOUNTS + r] = end[POINT_AMOUNTS + division->count + r] = share->claimant->part * share->demand[r];
    end[POINT_LEVEL] = level_of(division, end + POINT_AMOUNTS);
    end[POINT_INNER_LEVEL] = share->claimant->part;
}

/* From its parent's @level on, the subtree can draw no more of resource @r. */
static void freeze(const Division *division, Share *share, double level, unsigned r)
{
    double inner = curve_value(&share->curve, level, POINT_INNER_LEVEL);

    if (share->claimant && share->demand[r] > 0) {
        share->claimant->part = MIN(share->claimant->part, inner);
    } else if (share->children.count == 0) {
        return;
    } else if (curve_value(&share->filled, inner, POINT_AMOUNTS + division->count + r) < reserved_of(share, r)) {
        share->closed |= NAME_BIT(r);
    } else {
        VEC_EACH (child, share->children)
            freeze(division, *child, inner, r);
    }
    share->is_drawn = false;
}

typedef struct {
    double at[2 * MOST + MOST * MOST / 2 + 1];
    unsigned count;
} Kinks;

/* Notes where a line from @from to @to crosses 0, if it does. */
static void note_kink(Kinks *kinks, double from, double to)
{
    if ((from < 0 && to > 0) || (from > 0 && to < 0))
        kinks->at[kinks->count++] = from / (from - to);
}

static int compare_doubles(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Between two points: where a reservation runs out, a guarantee is reached, or the dominant resource may change. */
static void find_kinks(const Division *division, const Share *share, const double *from, const double *to, Kinks *kinks)
{
    unsigned count = division->count;

    kinks->count = 0;
    for (unsigned r = 0; r < count; r++) {
        note_kink(kinks, from[count + r] - reserved_of(share, r), to[count + r] - reserved_of(share, r));
        if (share->guarantee)
            note_kink(kinks, from[r] - share->guarantee[r], to[r] - share->guarantee[r]);
        for (unsigned s = 0; s < r; s++)
            note_kink(kinks, from[r] - from[s], to[r] - to[s]);
    }
    kinks->at[kinks->count++] = 1;
    qsort(kinks->at, kinks->count, sizeof(double), compare_doubles);
}

/* Whether @amounts has reached @part of any guarantee. */
static bool reaches_guarantee(const Division *division, const Share *share, const double *amounts, double part)
{
    for (unsigned r = 0; share->guarantee && r < division->count; r++)
        if (share->guarantee[r] > 0 && amounts[r] >= part * share->guarantee[r])
            return true;
    return false;
}

/* Within its guarantee a role's level is below 0, and so ahead of everyone's who has none. */
static const double *add_point(const Division *division, Share *share, const double *from, const double *to,
                               double part, bool guaranteed)
{
    double *point = curve_add(&share->curve, from, to, part);
    double level = level_of(division, point + POINT_AMOUNTS);

    point[POINT_LEVEL] = guaranteed ? -1 / (1 + level) : level / share->weight;
    if (point != share->curve.numbers.at)
        point[POINT_LEVEL] = MAX(point[POINT_LEVEL], (point - share->curve.width)[POINT_LEVEL]);
    for (unsigned r = 0; r < division->count; r++)
        point[POINT_AMOUNTS + division->count + r] =
            MAX(point[POINT_AMOUNTS + division->count + r] - reserved_of(share, r), 0);
    return point;
}

static void draw_from_filled(const Division *division, Share *share)
{
    const Curve *filled = &share->filled;
    bool guaranteed =
        reaches_guarantee(division, share, curve_point(filled, curve_length(filled) - 1) + POINT_AMOUNTS, 1e-9);
    Kinks kinks;

    for (uint32_t i = 0; i < curve_length(filled); i++) {
        const double *from = curve_point(filled, i ? i - 1 : 0);
        const double *to = curve_point(filled, i);

        find_kinks(division, share, from + POINT_AMOUNTS, to + POINT_AMOUNTS, &kinks);
        for (unsigned k = 0; k < kinks.count; k++) {
            const double *point = add_point(division, share, from, to, kinks.at[k], guaranteed);

            if (guaranteed && reaches_guarantee(division, share, point + POINT_AMOUNTS, 1 - 1e-9))
                add_point(division, share, from, to, kinks.at[k], guaranteed = false);
        }
    }
}

/* The resource, outside @settled, whose bound the children pass first, and the @level at which they do. */
static unsigned first_bound(const Division *division, const Share *share, NameSet settled, double *level)
{
    unsigned first = 0;

    *level = INFINITY;
    for (unsigned r = 0; r < division->count; r++) {
        double crossing =
            share->limit ? curve_crossing(&share->filled, POINT_AMOUNTS + r, share->limit[r])
            : share->closed & NAME_BIT(r)
                ? curve_crossing(&share->filled, POINT_AMOUNTS + division->count + r, reserved_of(share, r))
                : INFINITY;

        if (!(settled & NAME_BIT(r)) && crossing < *level) {
            *level = crossing;
            first = r;
        }
    }
    return first;
}

static void draw(const Division *division, Share *share)
{
    if (share->is_drawn)
        return;
    share->is_drawn = true;
    share->curve.numbers.count = 0;
    if (share->claimant) {
        draw_claimant(division, share);
        return;
    }

    const Curve **curves = arena_array(division->arena, const Curve *, share->children.count);
    for (NameSet settled = 0;;) {
        double level;

        for (uint32_t i = 0; i < share->children.count; i++) {
            draw(division, share->children.at[i]);
            curves[i] = &share->children.at[i]->curve;
        }
        curve_sum(&share->filled, curves, share->children.count);
        unsigned r = first_bound(division, share, settled, &level);
        if (level == INFINITY)
            break;
        settled |= NAME_BIT(r);
        VEC_EACH (child, share->children)
            freeze(division, *child, level, r);
    }
    if (share != division->root)
        draw_from_filled(division, share);
}

void fair_share_divide(const Commons *commons, Claimant *claimants, uint32_t count)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) roles = g_hash_table_new(NULL, NULL);
    Division division = {.commons = commons, .arena = arena, .roles = roles};
    double overdrawn[MOST] = {0};

    NAMES_EACH (name, commons->names)
        if (commons->total->of[name] > 0) {
            division.is_shared[division.count] = commons->shared & NAME_BIT(name);
            division.names[division.count++] = (NameId)name;
        }
    /* The unreserved pool is as if reserved for the root, which has no parent to draw on. */
    division.root = add_share(&division, NULL);
    division.root->closed = UINT32_MAX;
    division.root->reserved = parts_of(&division, commons->reserved, UINT32_MAX, 0);
    for (unsigned r = 0; r < division.count; r++)
        division.root->reserved[r] = 1 - division.root->reserved[r];
    for (uint32_t i = 0; i < count; i++)
        add_claimant(&division, &claimants[i]);

    bool fits = sum_ceilings(&division, division.root, overdrawn);
    for (unsigned r = 0; r < division.count; r++)
        fits &= overdrawn[r] <= 1e-12;
    if (!fits)
        draw(&division, division.root);
}
