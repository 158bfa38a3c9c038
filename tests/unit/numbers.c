/* The quick ways with numbers, against the C library and against Mesos's formula. */
#include "base/number.h"
#include "base/random.h"
#include "resources/quantities.h"

static void test_fixed_numbers_are_written(void)
{
    static const struct {
        int64_t value;
        unsigned decimals;
        const char *text;
    } cases[] = {
        {0, 9, "0"},
        {1, 9, "0.000000001"},
        {-1, 3, "-0.001"},
        {1000, 3, "1"},
        {100100, 3, "100.1"},
        {-10000, 3, "-10"},
        {INT64_MAX, 0, "9223372036854775807"},
        {INT64_MIN, 9, "-9223372036.854775808"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ShortText written = number_fixed(cases[i].value, cases[i].decimals);

        g_assert_cmpstr(written.text, ==, cases[i].text);
    }
}

static void test_width_changes_at_powers_of_ten(void)
{
    uint64_t power = 1;

    g_assert_cmpint(number_width(0), ==, 1);
    for (int digits = 1; digits < 20; digits++) {
        power *= 10;
        g_assert_cmpint(number_width(power - 1), ==, digits);
        g_assert_cmpint(number_width(power), ==, digits + 1);
    }
    g_assert_cmpint(number_width(UINT64_MAX), ==, 20);
}

static void test_scanning_agrees_with_strtod(void)
{
    static const char *const texts[] = {"0",
                                        "-0",
                                        "+7s",
                                        "007",
                                        "12.",
                                        ".5",
                                        "3e2",
                                        "3E-2x",
                                        "5exa",
                                        "42,1",
                                        "999999999999999",
                                        "9007199254740993",
                                        "123456789012345678901234567890"};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const char *rest = texts[i];
        char *expected_rest;
        double expected = g_ascii_strtod(texts[i], &expected_rest);
        double value;

        g_assert_true(number_scan(&rest, &value));
        g_assert_cmpmem(&value, sizeof value, &expected, sizeof expected);
        g_assert_cmpstr(rest, ==, expected_rest);
    }
}

static void test_amounts_become_mesos_doubles(void)
{
    Random random = {1};

    for (int i = 0; i < 200000; i++) {
        Amount amount = (Amount)random_below(&random, UINT64_C(1) << random_below(&random, 54)) * (i % 2 ? 125 : 1);
        Amount whole = amount / 1000;

        g_assert_cmpfloat(amount_to_double(amount), ==, (double)whole + (double)(amount % 1000) / 1000.0);
    }
}

void add_numbers_tests(void)
{
    g_test_add_func("/numbers/fixed-numbers-are-written", test_fixed_numbers_are_written);
    g_test_add_func("/numbers/width-changes-at-powers-of-ten", test_width_changes_at_powers_of_ten);
    g_test_add_func("/numbers/scanning-agrees-with-strtod", test_scanning_agrees_with_strtod);
    g_test_add_func("/numbers/amounts-become-mesos-doubles", test_amounts_become_mesos_doubles);
}
