#include "base/distribution.h"
#include "base/portable_math.h"
#include "base/time.h"

#include <math.h>

static void test_durations_are_read(void)
{
    static const char *const cases[][2] = {
        {"90", "90"},         {"1.5secs", "1.5"},    {"2 Minutes", "120"},     {"1h30m", "5400"},
        {"1d 1 hr", "90000"}, {"250ms", "0.25"},     {"3\u00b5s", "0.000003"}, {"1ns", "0.000000001"},
        {"-1s", "-1"},        {"2weeks", "1209600"}, {"1e3", "1000"},          {"400d1ns", "34560000.000000001"},
        {"", NULL},           {"s", NULL},           {"1h30", NULL},           {"1m1h", NULL},
        {"1,5s", NULL},       {"1 parsec", NULL},    {"99999d", NULL},         {"inf", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        SimTime time = 0;
        bool done = time_parse(cases[i][0], &time, NULL);
        ShortText text = time_exact(time);

        g_assert_cmpstr(done ? text.text : NULL, ==, cases[i][1]);
    }
}

static void test_sums_of_task_time_may_pass_the_limit_of_a_run(void)
{
    static const struct {
        double seconds;
        const char *text;
    } cases[] = {{0, "0 s"}, {4500, "75 min"}, {86400.0 * 365 * 200, "73000 d"}, {8.64e17, "10000000000000 d"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ShortText text = seconds_rounded(cases[i].seconds);

        g_assert_cmpstr(text.text, ==, cases[i].text);
    }
}

static void test_log_and_exp_agree_with_libm(void)
{
    Random random = {1};

    for (int i = 0; i < 100000; i++) {
        double x = 100 * (random_unit(&random) - 0.5);

        g_assert_cmpfloat_with_epsilon(portable_exp(x) / exp(x), 1, 1e-13);
        g_assert_cmpfloat_with_epsilon(portable_log(exp(x)), x, 1e-13);
    }
}

static void test_laws_have_their_moments(void)
{
    static const Choice choices[] = {{1000, 1}, {5000, 4}};
    const struct {
        Law law;
        double mean, deviation;
    } cases[] = {
        {{.type = LAW_UNIFORM, .a = 1, .b = 6}, 3.5, sqrt(35.0 / 12)},
        {{.type = LAW_EXPONENTIAL, .a = 1e6}, 1e6, 1e6},
        {{.type = LAW_NORMAL, .a = 1e6, .b = 1e5}, 1e6, 1e5},
        {{.type = LAW_NORMAL, .a = 0, .b = 1e6}, 1e6 * sqrt(2 / G_PI), 1e6 * sqrt(1 - 2 / G_PI)},
        {{.type = LAW_LOGNORMAL, .a = 1e6, .b = 0.5}, 1e6 * exp(0.125), 1e6 * sqrt(exp(0.5) - exp(0.25))},
        {{.type = LAW_PARETO, .a = 1e6, .b = 10}, 1e7 / 9, 1e6 / 9 * sqrt(10.0 / 8)},
        {{.type = LAW_CHOICE, .choices = choices, .choice_count = 2}, 4000, 1000 * sqrt(3)},
    };
    const int draws = 400000;

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Law law = cases[i].law;
        Random random = random_named(i, "test");
        double sum = 0;
        double squares = 0;

        law.most = INT64_MAX;
        for (int n = 0; n < draws; n++) {
            double value = (double)law_draw(&law, &random);

            sum += value;
            squares += value * value;
        }
        g_assert_cmpfloat_with_epsilon(sum / draws, cases[i].mean, 4 * cases[i].deviation / sqrt(draws));
        g_assert_cmpfloat_with_epsilon(sqrt(squares / draws - pow(sum / draws, 2)) / cases[i].deviation, 1, 0.015);
    }
}

void add_base_tests(void)
{
    g_test_add_func("/base/durations-are-read", test_durations_are_read);
    g_test_add_func("/base/sums-of-task-time-may-pass-the-limit-of-a-run",
                    test_sums_of_task_time_may_pass_the_limit_of_a_run);
    g_test_add_func("/base/log-and-exp-agree-with-libm", test_log_and_exp_agree_with_libm);
    g_test_add_func("/base/laws-have-their-moments", test_laws_have_their_moments);
}
