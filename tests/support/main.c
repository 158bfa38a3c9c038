/* Each file NAME.c in tests/unit defines add_NAME_tests(), whose tests' paths start with /NAME/. */
#include "suite_list.h"

#include <glib.h>

#define DECLARE(suite) void add_##suite##_tests(void);
#define ADD(suite) add_##suite##_tests();

EACH_SUITE(DECLARE)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    EACH_SUITE(ADD)
    return g_test_run();
}
