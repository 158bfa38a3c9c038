#include "resources/conversion.h"
#include "resources/demand.h"
#include "resources/text.h"

static const Resources *parse(ResourcePool *pool, const char *text)
{
    g_autoptr(GError) error = NULL;
    const Resources *set = resources_parse(pool, text, &error);

    g_assert_no_error(error);
    return set;
}

static void assert_text(ResourcePool *pool, const Resources *set, const char *expected)
{
    const char *text = set ? resources_get_text(pool, set) : NULL;

    g_assert_cmpstr(text, ==, expected);
}

static void test_text_is_normalized(void)
{
    static const char *const cases[][2] = {
        {"mem:1 ; cpus : 1.5;", "cpus:1.5;mem:1"},
        {"cpus:1;cpus(*):2;gpus:0", "cpus:3"},
        {"cpus:0.0005;mem:0.0004", "cpus:0.001"},
        {"MEM:1.5 GiB;disk:1t", "disk:1048576;mem:1536"},
        {"ports:[5-9, 1-2,3-4,20-20]", "ports:[1-9,20-20]"},
        {"nics:{b,a,b}", "nics:{a,b}"},
        {"cpus(dev)(dev/a,ann):2;cpus{REV}:1", "cpus(dev)(dev/a, ann):2;cpus{REV}:1"},
        {"disk(dev)[MOUNT:/mnt/a, v1]:512", "disk(dev)[MOUNT:/mnt/a,v1]:512"},
    };
    g_autoptr(ResourcePool) pool = pool_new();

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_text(pool, parse(pool, cases[i][0]), cases[i][1]);
}

static void test_bad_text_is_refused(void)
{
    static const char *const cases[] = {
        "cpus",        "cpus:",     "cpus:-1",    "cpus:nan",     "cpus:0x10",           "cpus:2GB", "cpus:1e13", ":1",
        "ports:[5-1]", "ports:[5]", "ports:[1-2", "cpus(*, a):1", "cpus(dev)(ops, a):1", "cpus(a:1", "cpus{X}:1",
    };
    g_autoptr(ResourcePool) pool = pool_new();

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(resources_parse(pool, cases[i], &error));
        g_assert_nonnull(error);
    }
}

static void test_subtraction_goes_kind_by_kind(void)
{
    static const struct {
        const char *a, *b, *difference;
        bool contains;
    } cases[] = {
        {"cpus:2;mem:8", "cpus:2", "mem:8", true},
        {"cpus:2;mem:8", "cpus:3;mem:1", "mem:7", false},
        {"cpus:2", "cpus(dev):1", "cpus:2", false},
        {"ports:[1-10]", "ports:[3-4,10-10]", "ports:[1-2,5-9]", true},
        {"ports:[1-4,6-9]", "ports:[4-6]", "ports:[1-3,7-9]", false},
        {"disk(a, p)[v]:10", "disk(a, p)[v]:5", "disk(a, p)[v]:10", false},
        {"disk[MOUNT:/m]:10;disk:1", "disk[MOUNT:/m]:10", "disk:1", true},
    };
    g_autoptr(ResourcePool) pool = pool_new();

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Resources *a = parse(pool, cases[i].a);
        const Resources *b = parse(pool, cases[i].b);

        assert_text(pool, resources_subtract(pool, a, b), cases[i].difference);
        g_assert_cmpint(resources_contain(a, b), ==, cases[i].contains);
    }
}

static void test_tasks_take_reserved_resources_first(void)
{
    static const char *const cases[][3] = {
        {"cpus:3", "cpus:4;cpus(a):2", "cpus(a):2;cpus:1"},
        {"cpus:7", "cpus:4;cpus(a):2", NULL},
        {"cpus:1", "cpus{REV}:4", NULL},
        {"ports:3", "ports:[1-2,8-9]", "ports:[1-2,8-8]"},
        {"ports:[2-3]", "ports:[1-2];ports(a):[3-4]", "ports(a):[3-3];ports:[2-2]"},
        {"disk:5", "disk:1;disk[MOUNT:/m]:10", "disk:1;disk[MOUNT:/m]:10"},
        {"disk:5", "disk(a, p)[v]:10", NULL},
        {"cpus:1", "cpus(a, task/1.0):1", NULL},
    };
    g_autoptr(ResourcePool) pool = pool_new();

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_text(pool, demand_take(pool, parse(pool, cases[i][0]), parse(pool, cases[i][1])), cases[i][2]);
}

static void test_only_marked_and_pinned_sets_survive(void)
{
    g_autoptr(ResourcePool) pool = pool_new();
    const Resources *pinned = parse(pool, "cpus:1");

    pool_pin_all(pool);
    const Resources *marked = parse(pool, "cpus:2");
    resources_add(pool, pinned, marked);
    g_assert_cmpuint(pool->set_count, ==, 3);
    resources_mark(marked);
    pool_sweep(pool);
    g_assert_cmpuint(pool->set_count, ==, 2);
    g_assert_true(resources_add(pool, pinned, pinned) == marked);
    assert_text(pool, resources_add(pool, pinned, marked), "cpus:3");
}

void add_resources_tests(void)
{
    g_test_add_func("/resources/text-is-normalized", test_text_is_normalized);
    g_test_add_func("/resources/bad-text-is-refused", test_bad_text_is_refused);
    g_test_add_func("/resources/subtraction-goes-kind-by-kind", test_subtraction_goes_kind_by_kind);
    g_test_add_func("/resources/tasks-take-reserved-resources-first", test_tasks_take_reserved_resources_first);
    g_test_add_func("/resources/only-marked-and-pinned-sets-survive", test_only_marked_and_pinned_sets_survive);
}
