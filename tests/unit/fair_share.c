#include "analysis/fair_share.h"
#include "../support/seeds.h"
#include "base/random.h"

#include <math.h>

enum { CPUS, MEM, MOST = 8 };

/* On a cluster of 100 cpus and 100 mem. Quota and reservations are of cpus. */
typedef struct {
    const char *role;
    double cpus, mem; /* demand */
    double part;      /* expected */
    double weight, guarantee, limit, reserved;
} Row;

typedef struct {
    Quota quotas[MOST];
    Quantities reserved[MOST];
    const Row *rows;
} Terms;

static RoleTerms terms_of(const void *context, const RolePath *role)
{
    const Terms *terms = context;

    for (size_t i = 0; terms->rows[i].role; i++)
        if (strcmp(terms->rows[i].role, role->text) == 0)
            return (RoleTerms){terms->rows[i].weight ? terms->rows[i].weight : 1, &terms->quotas[i],
                               &terms->reserved[i]};
    return (RoleTerms){.weight = 1};
}

static uint32_t divide(const Row *rows, Claimant *claimants)
{
    g_autoptr(ResourcePool) pool = pool_new();
    Terms terms = {.rows = rows};
    Quantities reserved = {0};
    uint32_t count = 0;

    for (; rows[count].role; count++) {
        const Row *row = &rows[count];

        claimants[count] = (Claimant){vocabulary_role(&pool->vocabulary, row->role, NULL), {row->cpus, row->mem}, 0};
        terms.quotas[count].guarantees = (Bounds){NAME_BIT(CPUS), {{(Amount)row->guarantee}}};
        terms.quotas[count].limits = (Bounds){row->limit ? NAME_BIT(CPUS) : 0, {{(Amount)row->limit}}};
        reserved.of[CPUS] += terms.reserved[count].of[CPUS] = (Amount)row->reserved;
    }
    fair_share_divide(&(Commons){3, 3, &(Quantities){{100, 100}}, &reserved, terms_of, &terms}, claimants, count);
    return count;
}

#define ROW(name, cpus_wanted, mem_wanted, ...)                                                                        \
    {                                                                                                                  \
        .role = name, .cpus = cpus_wanted, .mem = mem_wanted, .part = __VA_ARGS__                                      \
    }

static void test_known_divisions(void)
{
    static const Row cases[][MOST] = {
        {ROW("a", 30, 10, 1), ROW("b", 70, 10, 1)},
        {ROW("a", 10, 0, 1), ROW("b", 100, 0, 0.45), ROW("c", 200, 0, 0.225)},
        {ROW("a", 100, 0, 0.75, .weight = 3), ROW("b", 100, 0, 0.25)},
        /* Those who need no cpus go on when the cpus are gone. */
        {ROW("a", 100, 0, 0.5), ROW("b", 100, 20, 0.5), ROW("c", 0, 200, 0.45)},
        /* Down the tree, and a role's own frameworks count as one child. */
        {ROW("a/x", 100, 0, 0.25), ROW("a", 100, 0, 0.125), ROW("a", 100, 0, 0.125), ROW("b", 100, 0, 0.5)},
        /* The role's dominant share stands still while its second framework grows. */
        {ROW("a", 0, 60, 1), ROW("a", 100, 0, 0.5), ROW("b", 100, 0, 0.5)},
        {ROW("a", 100, 0, 0.8, .guarantee = 80), ROW("b", 100, 0, 0.2)},
        {ROW("a", 100, 0, 0.5, .guarantee = 20), ROW("b", 100, 0, 0.5)},
        {ROW("a", 10, 0, 1, .guarantee = 80), ROW("b", 100, 0, 0.9)},
        {ROW("a", 100, 0, 0.1, .limit = 10), ROW("a", 0, 100, 1), ROW("b", 100, 0, 0.9)},
        {ROW("a", 10, 0, 1, .reserved = 80), ROW("b", 100, 0, 0.2)},
        {ROW("a", 100, 0, 0.8, .reserved = 80), ROW("b", 100, 0, 0.2)},
        {ROW("a", 100, 0, 0.5, .reserved = 20), ROW("b", 100, 0, 0.5)},
        {ROW("a", 0, 1, 1, .reserved = 90), ROW("a/x", 100, 0, 0.9), ROW("b", 100, 0, 0.1)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Claimant claimants[MOST];

        g_test_message("case %zu", i);
        for (uint32_t c = divide(cases[i], claimants); c-- > 0;)
            g_assert_cmpfloat_with_epsilon(claimants[c].part, cases[i][c].part, 1e-6);
    }
}

/* How many of its own demand fit into @part of @other's. */
static double worth(const Row *own, const Row *other, double part)
{
    return fmin(fmin(other->cpus / own->cpus, other->mem / own->mem) * part, 1);
}

static const char *check_drf_properties(uint64_t seed)
{
    static const char *const roles[] = {"a", "b", "c", "d", "e", "f", "g"};
    Random random = random_named(seed, "fair share");
    uint32_t count = 2 + (uint32_t)random_below(&random, MOST - 2);
    const Row even_split = {.cpus = 100.0 / count, .mem = 100.0 / count};
    Row rows[MOST] = {0};
    Claimant claimants[MOST];
    double cpus = 0;
    double mem = 0;
    bool all_met = true;

    for (uint32_t i = 0; i < count; i++)
        rows[i] = (Row){.role = roles[i], .cpus = 80 * random_unit(&random), .mem = 80 * random_unit(&random)};
    divide(rows, claimants);
    for (uint32_t i = 0; i < count; i++) {
        if (claimants[i].part < worth(&rows[i], &even_split, 1) - 1e-6)
            return "an even split is better";
        for (uint32_t j = 0; j < count; j++)
            if (claimants[i].part < worth(&rows[i], &rows[j], claimants[j].part) - 1e-6)
                return "one envies another";
        cpus += claimants[i].part * rows[i].cpus;
        mem += claimants[i].part * rows[i].mem;
        all_met &= claimants[i].part == 1;
    }
    if (fmax(cpus, mem) > 100 + 1e-4 || (!all_met && fmax(cpus, mem) < 100 - 1e-4))
        return "too much or too little is given out";
    return NULL;
}

static void test_drf_properties(void)
{
    for_seeds(2000, check_drf_properties);
}

void add_fair_share_tests(void)
{
    g_test_add_func("/fair_share/known-divisions", test_known_divisions);
    g_test_add_func("/fair_share/sharing-incentive-and-no-envy", test_drf_properties);
}
