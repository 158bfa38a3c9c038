/* The values of a range, and the search on made-up outcomes, where the answer is known. */
#include "tune/search.h"

#include <math.h>

enum { MOST_DIMENSIONS = 3, SEEDS = 10 };

static void make_ladder(Ladder *ladder, const char *values, bool is_count)
{
    g_autofree char *text = g_strconcat("x=", values, NULL);
    Parameter parameter;

    g_assert_true(parameter_parse(&parameter, text, NULL));
    g_assert_true(ladder_init(ladder, &parameter, is_count, NULL));
    parameter_clear(&parameter);
}

static void test_ranges_are_cut_at_round_values(void)
{
    static const struct {
        const char *values;
        bool is_count;
        const char *part, *middle;
    } cases[] = {
        {"5..400", true, " 5 6 7 8 9 10 11 ", "45"},
        {"5..400", true, " 398 399 400 ", "45"},
        {"0..20000", true, " 999 1000 1010 ", "10000"},
        {"0..512", false, " 95 96 97 ", "256"},
        {"1..3", false, " 1 1.01 1.02 ", "2"},
        {"0.1..10", false, " 0.99 1 1.1 ", "1"},
        {"100ms..10s", false, " 990ms 1s 1.1s ", "1s"},
        {"0..100m", false, " 0 1s 1.1s ", "55s"},
        {"1s..1d", false, " 590s 10m 11m ", "290s"},
        {"512MB..128GB", false, " 1000MB 1GB 1.1GB ", "8GB"},
        {"forever,1m..2m,5s", false, " 119s 2m forever ", "1m"},
        {"10s,1s,1000ms,5s", false, " 1000ms 5s 10s ", "5s"},
        {"spread,pack,'a..b'", false, " spread pack 'a..b' ", "pack"},
        {"7..7", true, " 7 ", "7"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) all = g_string_new(" ");
        Ladder ladder;

        make_ladder(&ladder, cases[i].values, cases[i].is_count);
        VEC_EACH (rung, ladder.rungs) {
            g_string_append_printf(all, "%s ", rung->text);
            g_assert_true(rung == ladder.rungs.at || rung->position > rung[-1].position);
        }
        g_assert_cmpstr(strstr(all->str, cases[i].part) ? cases[i].part : all->str, ==, cases[i].part);
        g_assert_cmpstr(ladder.rungs.at[ladder_find_rung(&ladder, 0.5, 0, ladder.rungs.count - 1)].text, ==,
                        cases[i].middle);
        ladder_clear(&ladder);
    }
}

/* The outcome of the values @x on a seed. @truth is the problem's own. */
typedef Outcome (*Problem)(const double *x, uint32_t seed, const double *truth);

typedef struct {
    double x[MOST_DIMENSIONS]; /* NAN if nothing passes */
    uint32_t runs;
} Solution;

static Solution solve(const char *const *ranges, bool has_goal, Problem problem, const double *truth)
{
    uint32_t dimensions = g_strv_length((char **)ranges);
    Ladder ladders[MOST_DIMENSIONS];
    Solution solution = {0};

    for (uint32_t i = 0; i < dimensions; i++)
        make_ladder(&ladders[i], ranges[i], true);

    g_autoptr(Search) search = search_new(ladders, dimensions, SEEDS, has_goal);
    while (search_plan_round(search))
        VEC_EACH (probe, search->round) {
            for (uint32_t i = 0; i < dimensions; i++)
                solution.x[i] = ladders[i].rungs.at[probe->point->rungs[i]].number;
            g_assert_false(probe->point->outcomes[probe->seed].is_known);
            probe->point->outcomes[probe->seed] = problem(solution.x, probe->seed, truth);
            solution.runs++;
        }

    const Point *best = search_get_best(search);
    g_assert_true(!best || point_is_confirmed(best));
    for (uint32_t i = 0; i < dimensions; i++) {
        solution.x[i] = best ? ladders[i].rungs.at[best->rungs[i]].number : NAN;
        ladder_clear(&ladders[i]);
    }
    return solution;
}

#define RANGES(...) ((const char *const[]){__VA_ARGS__, NULL})

static Outcome short_by(double excess, uint64_t reason)
{
    return (Outcome){.is_known = true, .broken = excess > 0 ? reason : 0, .excess = fmax(excess, 0), .goal = NAN};
}

/* @truth is the need of each seed. */
static Outcome needs_enough(const double *x, uint32_t seed, const double *truth)
{
    return short_by(truth[seed] - x[0], 1);
}

static int compare_downward(const void *a, const void *b)
{
    return COMPARE(*(const double *)b, *(const double *)a);
}

static void test_least_is_exact_and_cheap(void)
{
    enum { TRIALS = 300 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t runs = 0;
    uint32_t most = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        double scale = g_rand_double_range(random, 6, 180);
        double needs[3 * SEEDS];

        for (int seed = 0; seed < 3 * SEEDS; seed++)
            needs[seed] = ceil(scale * g_rand_double_range(random, 1, 1.4) * g_rand_double_range(random, 1, 1.4));

        Solution solution = solve(RANGES("5..400"), false, needs_enough, needs);
        qsort(needs, SEEDS, sizeof *needs, compare_downward);
        qsort(needs + SEEDS, (size_t)2 * SEEDS, sizeof *needs, compare_downward);
        g_assert_cmpfloat(solution.x[0], ==, fmax(needs[0], needs[SEEDS + 2]));
        runs += solution.runs;
        most = MAX(most, solution.runs);
    }
    g_test_message("%.1f runs on average, and %u at most", (double)runs / TRIALS, most);
    g_assert_cmpuint(runs, <, (guint64)TRIALS * 80);
}

static void test_ends_of_the_range(void)
{
    double needs[3 * SEEDS] = {0};

    g_assert_cmpfloat(solve(RANGES("5..400"), false, needs_enough, needs).x[0], ==, 5);
    needs[SEEDS - 1] = 400;
    g_assert_cmpfloat(solve(RANGES("5..400"), false, needs_enough, needs).x[0], ==, 400);
    needs[SEEDS - 1] = 401;
    g_assert_true(isnan(solve(RANGES("5..400"), false, needs_enough, needs).x[0]));
}

/* From @truth[0] to @truth[1]; @truth[2] is the reason why more fails. */
static Outcome needs_a_window(const double *x, uint32_t seed G_GNUC_UNUSED, const double *truth)
{
    return x[0] < truth[0] ? short_by(truth[0] - x[0], 1) : short_by(x[0] - truth[1], (uint64_t)truth[2]);
}

static Outcome needs_a_window_or_much(const double *x, uint32_t seed, const double *truth)
{
    return x[0] >= 390 ? short_by(0, 0) : needs_a_window(x, seed, truth);
}

static void test_narrow_windows_are_found(void)
{
    for (int low = 6; low < 200; low++) {
        const double of_two_bounds[] = {low, low, 2};
        const double of_one_bound[] = {low, low * 1.15, 1};

        g_assert_cmpfloat(solve(RANGES("5..400"), false, needs_a_window, of_two_bounds).x[0], ==, low);
        g_assert_cmpfloat(solve(RANGES("5..400"), false, needs_a_window_or_much, of_two_bounds).x[0], ==, low);
        g_assert_cmpfloat(solve(RANGES("5..400"), false, needs_a_window, of_one_bound).x[0], ==, low);
    }
}

static void test_a_dip_below_the_first_pass_is_found(void)
{
    g_assert_cmpfloat(solve(RANGES("5..400"), false, needs_a_window_or_much, (double[]){48, 54, 1}).x[0], ==, 48);
}

static Outcome has_a_ragged_edge(const double *x, uint32_t seed G_GNUC_UNUSED, const double *truth)
{
    return short_by(x[0] < truth[0] || x[0] == truth[0] + 1 || x[0] == truth[0] + 2, 1);
}

static void test_a_ragged_edge_is_passed(void)
{
    for (int least = 6; least < 390; least++)
        g_assert_cmpfloat(solve(RANGES("5..400"), false, has_a_ragged_edge, (double[]){least}).x[0], ==, least);
}

static double distance(const double *x, const double *truth, int dimension)
{
    return fabs(log(x[dimension] / truth[dimension]));
}

/* The further the others are from their best, the more of the first is needed. */
static Outcome needs_a_mix(const double *x, uint32_t seed, const double *truth)
{
    double waste = fmax(distance(x, truth, 1) - 0.2, 0) + fmax(distance(x, truth, 2) - 0.2, 0);

    return short_by(truth[0] * (1 + waste) - (seed != 4) - x[0], 1);
}

static Outcome has_a_bowl(const double *x, uint32_t seed, const double *truth)
{
    double depth = 1 + distance(x, truth, 0) + distance(x, truth, 1) + distance(x, truth, 2);

    return (Outcome){.is_known = true, .goal = depth * (1 + seed % 7)};
}

static void test_several_parameters(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (int trial = 0; trial < 30; trial++) {
        double truth[] = {g_rand_int_range(random, 10, 100), g_rand_int_range(random, 20, 900),
                          g_rand_int_range(random, 20, 900)};
        Solution least = solve(RANGES("5..400", "10..1000", "10..1000"), false, needs_a_mix, truth);
        Solution best = solve(RANGES("5..400", "10..1000", "10..1000"), true, has_a_bowl, truth);

        g_assert_cmpfloat(least.x[0], ==, truth[0]);
        /* Each value is within about a fortieth of its range. */
        for (int i = 0; i < MOST_DIMENSIONS; i++)
            g_assert_cmpfloat(distance(best.x, truth, i), <, log(100) / 40);
        g_assert_cmpuint(MAX(least.runs, best.runs), <, 600);
    }
}

static Outcome pays_for_each(const double *x, uint32_t seed, const double *truth)
{
    Outcome outcome = needs_enough(x, seed, truth);

    outcome.goal = x[0];
    return outcome;
}

static void test_a_goal_goes_up_to_the_edge(void)
{
    for (int need = 20; need < 400; need += 7) {
        double needs[3 * SEEDS] = {need / 3.0, [7] = need};

        g_assert_cmpfloat(solve(RANGES("5..400"), true, pays_for_each, needs).x[0], ==, need);
    }
}

/* 1 is best on the first seed, 2 on the first three, and 3 on all; 4 would beat them, but by leaving work. */
static Outcome has_lucky_starts(const double *x, uint32_t seed, const double *truth G_GNUC_UNUSED)
{
    const double goals[] = {seed < 1 ? 0 : 9, seed < 3 ? 1 : 9, 2, 0};

    return (Outcome){.is_known = true, .leaves_work = x[0] == 4, .goal = goals[(int)x[0] - 1]};
}

static void test_a_goal_is_not_won_by_luck_or_by_leaving_work(void)
{
    g_assert_cmpfloat(solve(RANGES("1,2,3,4"), true, has_lucky_starts, NULL).x[0], ==, 3);
}

void add_tune_tests(void)
{
    g_test_add_func("/tune/ranges-are-cut-at-round-values", test_ranges_are_cut_at_round_values);
    g_test_add_func("/tune/least-is-exact-and-cheap", test_least_is_exact_and_cheap);
    g_test_add_func("/tune/ends-of-the-range", test_ends_of_the_range);
    g_test_add_func("/tune/narrow-windows-are-found", test_narrow_windows_are_found);
    g_test_add_func("/tune/a-dip-below-the-first-pass-is-found", test_a_dip_below_the_first_pass_is_found);
    g_test_add_func("/tune/a-ragged-edge-is-passed", test_a_ragged_edge_is_passed);
    g_test_add_func("/tune/several-parameters", test_several_parameters);
    g_test_add_func("/tune/a-goal-goes-up-to-the-edge", test_a_goal_goes_up_to_the_edge);
    g_test_add_func("/tune/a-goal-is-not-won-by-luck-or-by-leaving-work",
                    test_a_goal_is_not_won_by_luck_or_by_leaving_work);
}
