/* Each node has a curve: what it has at each level of its parent. Where the frameworks of a role would pass one of its
 * limits, the claimants that need that resource keep what they have at that level, and the curves are drawn again. */
#include "analysis/share_tree.h"

#include "analysis/curve.h"
#include "rules/quota.h"

#include <math.h>
#include <stdlib.h>

/* A subtree can grow while its dominant share stands still. This much of its other shares keeps its level rising. */
#define TIE_BREAK 1e-8

enum { MOST = MAX_RESOURCE_NAMES };

typedef struct Share Share;
struct Share {
    Share *parent;
    VEC(Share *) children;
    double weight;
    /* These are parts of the cluster's total, one for each of the tree's resources. */
    double *demand; /* of a claimant, which has no children */
    double *limit, *guarantee;
    uint32_t claimant;
    double cap, part; /* of its demand: what it may have, and what its role's limits leave of that */
    bool is_drawn;
    Curve filled; /* by its children's level */
    Curve curve;  /* by its parent's level */
};

struct ShareTree {
    const Commons *commons;
    Arena *arena;
    unsigned count; /* of resources */
    NameId names[MOST];
    Share *root;
    Share **leaves; /* by claimant */
    GHashTable *roles;
};

double role_terms_limit(RoleTerms terms, NameId name)
{
    Amount limit = rule_room_below_limit(terms.quota, name, 0);

    return limit == INT64_MAX ? INFINITY : (double)MAX(limit, terms.reserved ? terms.reserved->of[name] : 0);
}

static void share_clear(void *object)
{
    Share *share = object;

    vec_free(share->children);
    vec_free(share->filled.numbers);
    vec_free(share->curve.numbers);
}

static Share *add_share(ShareTree *tree, Share *parent)
{
    Share *share = arena_array(tree->arena, Share, 1);

    share->parent = parent;
    share->weight = 1;
    share->filled.width = share->curve.width = POINT_AMOUNTS + tree->count;
    arena_adopt(tree->arena, share, share_clear);
    if (parent)
        *vec_add(parent->children) = share;
    return share;
}

static double part_of_total(const ShareTree *tree, unsigned r, double amount)
{
    return amount / (double)tree->commons->total->of[tree->names[r]];
}

static Share *share_of_role(ShareTree *tree, const RolePath *role)
{
    Share *share = role ? g_hash_table_lookup(tree->roles, role) : tree->root;

    if (share)
        return share;

    RoleTerms terms = tree->commons->terms_of(tree->commons->context, role);
    share = add_share(tree, share_of_role(tree, role->parent));
    share->weight = terms.weight;
    share->guarantee = terms.quota ? arena_array(tree->arena, double, tree->count) : NULL;
    for (unsigned r = 0; share->guarantee && r < tree->count; r++)
        share->guarantee[r] = part_of_total(tree, r, (double)rule_unmet(terms.quota, tree->names[r], 0));
    g_hash_table_insert(tree->roles, (RolePath *)role, share);
    return share;
}

/* The child that holds the role's own frameworks. */
static Share *add_own_share(ShareTree *tree, const RolePath *role)
{
    RoleTerms terms = tree->commons->terms_of(tree->commons->context, role);
    Share *own = add_share(tree, share_of_role(tree, role));

    own->limit = terms.quota && terms.quota->limits.names ? arena_array(tree->arena, double, tree->count) : NULL;
    for (unsigned r = 0; own->limit && r < tree->count; r++)
        own->limit[r] = part_of_total(tree, r, role_terms_limit(terms, tree->names[r]));
    return own;
}

static bool are_of_one_framework(const Claimant *a, const Claimant *b)
{
    return a->role == b->role && a->framework == b->framework;
}

static void add_claimants(ShareTree *tree, Claimant *const *claimants, uint32_t count)
{
    Share *own = NULL;
    Share *parent = NULL;

    for (uint32_t i = 0; i < count; i++) {
        const Claimant *claimant = claimants[i];

        if (i == 0 || claimants[i - 1]->role != claimant->role)
            own = add_own_share(tree, claimant->role);
        if (i == 0 || !are_of_one_framework(claimants[i - 1], claimant))
            parent = i + 1 < count && are_of_one_framework(claimant, claimants[i + 1]) ? add_share(tree, own) : own;

        Share *leaf = tree->leaves[i] = add_share(tree, parent);
        leaf->claimant = i;
        leaf->cap = leaf->part = claimant->part;
        leaf->demand = arena_array(tree->arena, double, tree->count);
        for (unsigned r = 0; r < tree->count; r++)
            leaf->demand[r] = part_of_total(tree, r, claimant->demand[tree->names[r]]);
    }
}

ShareTree *share_tree_new(const Commons *commons, Claimant *const *claimants, uint32_t count)
{
    ShareTree *tree = g_new(ShareTree, 1);

    *tree = (ShareTree){.commons = commons, .arena = arena_new(), .roles = g_hash_table_new(NULL, NULL)};
    NAMES_EACH (name, commons->names)
        if (commons->total->of[name] > 0)
            tree->names[tree->count++] = (NameId)name;
    tree->root = add_share(tree, NULL);
    tree->leaves = arena_array(tree->arena, Share *, count);
    add_claimants(tree, claimants, count);
    return tree;
}

void share_tree_free(ShareTree *tree)
{
    g_hash_table_unref(tree->roles);
    arena_free(tree->arena);
    g_free(tree);
}

static double level_of(const ShareTree *tree, const double *amounts)
{
    double most = 0;
    double sum = 0;

    for (unsigned r = 0; r < tree->count; r++) {
        most = MAX(most, amounts[r]);
        sum += amounts[r];
    }
    return most + TIE_BREAK * sum;
}

static void draw_claimant(const ShareTree *tree, Share *share)
{
    static const double nothing[POINT_AMOUNTS + MOST];

    curve_add(&share->curve, nothing, nothing, 0);

    double *end = curve_add(&share->curve, nothing, nothing, 0);
    for (unsigned r = 0; r < tree->count; r++)
        end[POINT_AMOUNTS + r] = share->part * share->demand[r];
    end[POINT_LEVEL] = level_of(tree, end + POINT_AMOUNTS);
    end[POINT_INNER_LEVEL] = share->part;
}

typedef struct {
    double at[MOST + MOST * MOST / 2 + 1];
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

/* Between two points: where a guarantee is reached, or the dominant resource may change. */
static void find_kinks(const ShareTree *tree, const Share *share, const double *from, const double *to, Kinks *kinks)
{
    kinks->count = 0;
    for (unsigned r = 0; r < tree->count; r++) {
        if (share->guarantee)
            note_kink(kinks, from[r] - share->guarantee[r], to[r] - share->guarantee[r]);
        for (unsigned s = 0; s < r; s++)
            note_kink(kinks, from[r] - from[s], to[r] - to[s]);
    }
    kinks->at[kinks->count++] = 1;
    if (kinks->count > 2)
        qsort(kinks->at, kinks->count, sizeof(double), compare_doubles);
}

/* Whether @amounts has reached @part of any guarantee. */
static bool reaches_guarantee(const ShareTree *tree, const Share *share, const double *amounts, double part)
{
    for (unsigned r = 0; share->guarantee && r < tree->count; r++)
        if (share->guarantee[r] > 0 && amounts[r] >= part * share->guarantee[r])
            return true;
    return false;
}

/* Within its guarantee a role's level is below 0, and so ahead of everyone's who has none. */
static const double *add_point(const ShareTree *tree, Share *share, const double *from, const double *to, double part,
                               bool guaranteed)
{
    double *point = curve_add(&share->curve, from, to, part);
    double level = level_of(tree, point + POINT_AMOUNTS);

    point[POINT_LEVEL] = guaranteed ? -1 / (1 + level) : level / share->weight;
    if (point != share->curve.numbers.at)
        point[POINT_LEVEL] = MAX(point[POINT_LEVEL], (point - share->curve.width)[POINT_LEVEL]);
    return point;
}

static void draw_from_filled(const ShareTree *tree, Share *share)
{
    const Curve *filled = &share->filled;
    bool guaranteed =
        reaches_guarantee(tree, share, curve_point(filled, curve_length(filled) - 1) + POINT_AMOUNTS, 1e-9);
    Kinks kinks;

    for (uint32_t i = 0; i < curve_length(filled); i++) {
        const double *from = curve_point(filled, i ? i - 1 : 0);
        const double *to = curve_point(filled, i);

        find_kinks(tree, share, from + POINT_AMOUNTS, to + POINT_AMOUNTS, &kinks);
        for (unsigned k = 0; k < kinks.count; k++) {
            const double *point = add_point(tree, share, from, to, kinks.at[k], guaranteed);

            if (guaranteed && reaches_guarantee(tree, share, point + POINT_AMOUNTS, 1 - 1e-9))
                add_point(tree, share, from, to, kinks.at[k], guaranteed = false);
        }
    }
}

/* The resource, outside @settled, whose limit the children pass first, and the @level at which they do. */
static unsigned first_limit(const ShareTree *tree, const Share *share, NameSet settled, double *level)
{
    unsigned first = 0;

    *level = INFINITY;
    for (unsigned r = 0; share->limit && r < tree->count; r++) {
        double crossing = curve_crossing(&share->filled, POINT_AMOUNTS + r, share->limit[r]);

        if (!(settled & NAME_BIT(r)) && crossing < *level) {
            *level = crossing;
            first = r;
        }
    }
    return first;
}

/* From its parent's @level on, the subtree can have no more of resource @r. */
static void freeze(Share *share, double level, unsigned r)
{
    double inner = curve_value(&share->curve, level, POINT_INNER_LEVEL);

    if (share->demand && share->demand[r] > 0)
        share->part = MIN(share->part, inner);
    VEC_EACH (child, share->children)
        freeze(*child, inner, r);
    share->is_drawn = false;
}

/* A claimant that was capped since leaves more of a limit to the others. */
static void thaw(Share *share)
{
    share->part = share->cap;
    share->is_drawn = false;
    VEC_EACH (child, share->children)
        thaw(*child);
}

static void draw(const ShareTree *tree, Share *share)
{
    if (share->is_drawn)
        return;
    if (share->limit)
        thaw(share);
    share->is_drawn = true;
    share->curve.numbers.count = 0;
    if (share->demand) {
        draw_claimant(tree, share);
        return;
    }

    const Curve **curves = arena_array(tree->arena, const Curve *, share->children.count);
    for (NameSet settled = 0;;) {
        double level;

        for (uint32_t i = 0; i < share->children.count; i++) {
            draw(tree, share->children.at[i]);
            curves[i] = &share->children.at[i]->curve;
        }
        curve_sum(&share->filled, curves, share->children.count);
        unsigned r = first_limit(tree, share, settled, &level);
        if (level == INFINITY)
            break;
        settled |= NAME_BIT(r);
        VEC_EACH (child, share->children)
            freeze(*child, level, r);
    }
    if (share != tree->root)
        draw_from_filled(tree, share);
}

uint32_t share_tree_count_stages(ShareTree *tree)
{
    draw(tree, tree->root);
    return curve_length(&tree->root->filled) + 1;
}

static void read_parts(const Share *share, double level, double *parts)
{
    if (share->demand)
        parts[share->claimant] = level;
    VEC_EACH (child, share->children)
        read_parts(*child, curve_value(&(*child)->curve, level, POINT_INNER_LEVEL), parts);
}

void share_tree_read(const ShareTree *tree, uint32_t stage, double *parts)
{
    const Curve *filled = &tree->root->filled;

    read_parts(tree->root,
               stage == 0                      ? -INFINITY
               : stage == curve_length(filled) ? INFINITY
                                               : curve_point(filled, stage - 1)[POINT_LEVEL],
               parts);
}

void share_tree_cap(ShareTree *tree, uint32_t claimant, double part)
{
    Share *leaf = tree->leaves[claimant];

    leaf->cap = leaf->part = MIN(leaf->cap, part);
    for (Share *share = leaf; share; share = share->parent)
        share->is_drawn = false;
}
