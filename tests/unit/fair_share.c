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

static void divide_array(const Commons *commons, Claimant *claimants, uint32_t count)
{
    Claimant *pointers[MOST];

    for (uint32_t i = 0; i < count; i++)
        pointers[i] = &claimants[i];
    fair_share_divide(commons, pointers, count);
}

/* Stock 0 is what is not reserved, and each further one is a row's reservation. */
static uint32_t divide(const Row *rows, Claimant *claimants)
{
    g_autoptr(ResourcePool) pool = pool_new();
    Terms terms = {.rows = rows};
    Quantities stocks[MOST + 1] = {{{100, 100}}};
    Reach reaches[MOST] = {0};
    uint32_t count = 0;

    for (; rows[count].role; count++) {
        const Row *row = &rows[count];
        const RolePath *role = vocabulary_role(&pool->vocabulary, row->role, NULL);

        claimants[count] = (Claimant){role, count, count, count, 1, 1, {row->cpus, row->mem}, 0};
        terms.quotas[count].guarantees = (Bounds){NAME_BIT(CPUS), {{(Amount)row->guarantee}}};
        terms.quotas[count].limits = (Bounds){row->limit ? NAME_BIT(CPUS) : 0, {{(Amount)row->limit}}};
        stocks[0].of[CPUS] -= stocks[count + 1].of[CPUS] = terms.reserved[count].of[CPUS] = (Amount)row->reserved;
        *vec_add(reaches[count]) = 0;
        for (uint32_t owner = 0; owner <= count; owner++)
            if (role_is_within(role, claimants[owner].role))
                *vec_add(reaches[count]) = owner + 1;
    }

    g_autoptr(Network) network = network_new(stocks, count + 1, reaches, count);
    divide_array(&(Commons){3, &(Quantities){{100, 100}}, network, count, terms_of, &terms}, claimants, count);
    for (uint32_t i = 0; i < count; i++)
        vec_free(reaches[i]);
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
        /* One that runs out of mem leaves more of the limit to the other. */
        {ROW("a", 100, 100, 1 / 19.0, .limit = 50), ROW("a", 100, 0, 0.5 - 1 / 19.0),
         ROW("b", 0, 1000, 1.8 / 19, .weight = 9)},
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

enum { STOCKS = 4, SITES = 3 };

/* Claimants in roles of their own, who can each draw on some of the stocks. */
typedef struct {
    Quantities stocks[STOCKS], total;
    unsigned masks[MOST]; /* a bit for each stock */
    Claimant claimants[MOST];
    uint32_t count;
} Puzzle;

/* By Hall's theorem: no set of stocks may be asked for more than it has by those who can use no other. */
static bool is_possible(const Puzzle *puzzle, const double *parts)
{
    double tasks[SITES] = {0};

    for (unsigned set = 0; set < 2U << STOCKS; set++) {
        double left = 1e-9;

        for (unsigned stock = 0; stock < STOCKS; stock++)
            left += set >> stock & 1 ? (double)puzzle->stocks[stock].of[set >> STOCKS] : 0;
        for (uint32_t i = 0; i < puzzle->count; i++)
            left -= puzzle->masks[i] & ~set ? 0 : parts[i] * puzzle->claimants[i].demand[set >> STOCKS];
        if (left < 0)
            return false;
    }
    for (uint32_t i = 0; i < puzzle->count; i++)
        if ((tasks[puzzle->claimants[i].site] += parts[i] * puzzle->claimants[i].tasks) > puzzle->claimants[i].slots)
            return false;
    return true;
}

static double dominant_demand(const Puzzle *puzzle, uint32_t i)
{
    return fmax(puzzle->claimants[i].demand[CPUS] / (double)puzzle->total.of[CPUS],
                puzzle->claimants[i].demand[MEM] / (double)puzzle->total.of[MEM]);
}

/* Whoever has least, and can have more, gets a little more. */
static void fill_by_drops(const Puzzle *puzzle, double drop, double *parts)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0; i < puzzle->count; i++) {
            double before = parts[i];

            parts[i] = fmin(before + drop / dominant_demand(puzzle, i), 1);
            parts[i] = is_possible(puzzle, parts) ? parts[i] : before;
            grew |= parts[i] > before;
        }
    }
}

static const char *check_against_drops(uint64_t seed)
{
    g_autoptr(ResourcePool) pool = pool_new();
    Random random = random_named(seed, "reaches");
    Puzzle puzzle = {.count = 2 + (uint32_t)random_below(&random, MOST - 2)};
    Reach reaches[MOST] = {0};
    double parts[MOST] = {0};

    for (unsigned i = 0; i < 2 * STOCKS; i++)
        puzzle.total.of[i % 2] += puzzle.stocks[i / 2].of[i % 2] = 1000 * (1 + (Amount)random_below(&random, 9));
    for (uint32_t i = 0; i < puzzle.count; i++) {
        uint32_t site = (uint32_t)random_below(&random, SITES);
        const char role[] = {(char)('a' + i), '\0'};

        puzzle.claimants[i] =
            (Claimant){vocabulary_role(&pool->vocabulary, role, NULL), i, i, site, 10 + 20 * site, 20, .part = 0};
        puzzle.claimants[i].demand[CPUS] = 20000 * random_unit(&random);
        puzzle.claimants[i].demand[MEM] = 20000 * random_unit(&random);
        puzzle.masks[i] = 1 + (unsigned)random_below(&random, (1 << STOCKS) - 1);
        for (uint32_t stock = 0; stock < STOCKS; stock++)
            if (puzzle.masks[i] >> stock & 1)
                *vec_add(reaches[i]) = stock;
    }

    g_autoptr(Network) network = network_new(puzzle.stocks, STOCKS, reaches, puzzle.count);
    Terms terms = {.rows = &(Row){0}};
    divide_array(&(Commons){3, &puzzle.total, network, SITES, terms_of, &terms}, puzzle.claimants, puzzle.count);
    fill_by_drops(&puzzle, 2e-5, parts);
    for (uint32_t i = 0; i < puzzle.count; i++)
        vec_free(reaches[i]);
    for (uint32_t i = 0; i < puzzle.count; i++)
        if (fabs(parts[i] - puzzle.claimants[i].part) * dominant_demand(&puzzle, i) > 0.003)
            return "filling drop by drop gives another share";
    return NULL;
}

static void test_against_drops(void)
{
    for_seeds(100, check_against_drops);
}

void add_fair_share_tests(void)
{
    g_test_add_func("/fair_share/known-divisions", test_known_divisions);
    g_test_add_func("/fair_share/sharing-incentive-and-no-envy", test_drf_properties);
    g_test_add_func("/fair_share/overlapping-reaches", test_against_drops);
}
