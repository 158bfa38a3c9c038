/* Every input with which fuzzing has found a fault: tests/fuzz/found/TARGET-*. */
#include "../fuzz/targets.h"

#include <glib.h>

static void test_found_inputs(void)
{
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "tests", "fuzz", "found", NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    unsigned taken = 0;

    g_assert_nonnull(entries);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *data = NULL;
        const FuzzTarget *target = fuzz_targets;
        size_t size;

        g_test_message("%s", name);
        g_assert_true(g_file_get_contents(path, &data, &size, NULL));
        while (target->name && !g_str_has_prefix(name, target->name))
            target++;
        g_assert_nonnull(target->name);
        target->take((const uint8_t *)data, size);
        taken++;
    }
    g_assert_cmpuint(taken, >, 0);
}

void add_fuzzed_tests(void)
{
    g_test_add_func("/fuzzed/found-inputs", test_found_inputs);
}
