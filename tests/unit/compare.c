#include "compare/axis.h"
#include "compare/statistics.h"

#include <math.h>

static void test_t_agrees_with_the_tables(void)
{
    static const struct {
        uint32_t freedom;
        double t;
    } cases[] = {{1, 12.706}, {2, 4.303}, {3, 3.182}, {4, 2.776}, {9, 2.262}, {30, 2.042}, {120, 1.980}, {9999, 1.960}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpfloat_with_epsilon(student_t95(cases[i].freedom), cases[i].t, 0.0006);
}

static void test_pairing_finds_what_spread_hides(void)
{
    static const double before[] = {10, 50, 90};
    static const double after[] = {14, 55, 96};
    Interval difference = interval_of_differences(after, before, 3);

    g_assert_cmpfloat(interval_of(after, 3).low, <, interval_of(before, 3).mean);
    g_assert_cmpfloat(difference.mean, ==, 5);
    g_assert_cmpfloat_with_epsilon(difference.high, 5 + 4.303 / sqrt(3), 0.001);
    g_assert_true(difference_is_clear(difference, 499));
    g_assert_false(difference_is_clear(difference, 501));
}

static void test_one_value_shows_nothing(void)
{
    Interval interval = interval_of((const double[]){7}, 1);

    g_assert_cmpfloat(interval.mean, ==, 7);
    g_assert_true(isnan(interval.low));
    g_assert_false(difference_is_clear(interval, 1));
}

static void test_values_split_at_top_commas(void)
{
    static const char *const cases[][2] = {
        {"1, 2,3", "1|2|3"},
        {"{a: 1, b: [2, 3]},4", "{a: 1, b: [2, 3]}|4"},
        {"cpus(db, ops):1,cpus:2", "cpus(db, ops):1|cpus:2"},
        {"'a,''b,',\"c\\\",]\",d", "'a,''b,'|\"c\\\",]\"|d"},
        {"it's,so", "it's|so"},
        {"a,", "a|"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) parts = split_at_top_commas(cases[i][0]);
        g_autofree char *joined = g_strjoinv("|", parts);

        g_assert_cmpstr(joined, ==, cases[i][1]);
    }
}

void add_compare_tests(void)
{
    g_test_add_func("/compare/t-agrees-with-the-tables", test_t_agrees_with_the_tables);
    g_test_add_func("/compare/pairing-finds-what-spread-hides", test_pairing_finds_what_spread_hides);
    g_test_add_func("/compare/one-value-shows-nothing", test_one_value_shows_nothing);
    g_test_add_func("/compare/values-split-at-top-commas", test_values_split_at_top_commas);
}
