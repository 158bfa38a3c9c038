/* Laws of the resource algebra, on random sets. */
#include "../support/seeds.h"
#include "base/random.h"
#include "replay/bag.h"
#include "resources/conversion.h"
#include "resources/demand.h"
#include "resources/text.h"

static const Resources *random_set(ResourcePool *pool, Random *random)
{
    static const char *const scalars[] = {"cpus", "cpus(a)", "cpus{REV}", "mem", "mem(a)(a/b, p)", "disk"};
    g_autoptr(GString) text = g_string_new(NULL);

    for (uint64_t items = random_below(random, 7); items > 0; items--) {
        unsigned number = (unsigned)random_below(random, 12);
        uint64_t form = random_below(random, 10);

        if (form < G_N_ELEMENTS(scalars))
            g_string_append_printf(text, "%s:%u.%u;", scalars[form], number / 3, number % 3);
        else if (form < 8)
            g_string_append_printf(text, "ports:[%u-%u];", number, number + (unsigned)random_below(random, 4));
        else
            g_string_append_printf(text, form == 8 ? "nics:{n%u};" : "disk[MOUNT:/m%u]:5;", number % 3);
    }
    return resources_parse(pool, text->str, NULL);
}

static bool contains_by_bag(const Resources *whole, const Resources *part)
{
    Bag bag = {0};

    bag_put(&bag, whole);

    bool contains = bag_take(&bag, part);
    vec_free(bag);
    return contains;
}

static const char *check_laws(uint64_t seed)
{
    g_autoptr(ResourcePool) pool = pool_new();
    Random random = random_named(seed, "algebra");

    for (int round = 0; round < 50; round++) {
        const Resources *a = random_set(pool, &random);
        const Resources *b = random_set(pool, &random);
        const Resources *c = random_set(pool, &random);
        const Resources *sum = resources_add(pool, a, b);
        const Resources *rest = resources_subtract(pool, a, b);
        const Resources *demand = resources_without(pool, b, TRAIT_RESERVED | TRAIT_MOUNT);
        const Resources *taken = demand_take(pool, demand, a);
        const Resources *plain = resources_without(pool, a, TRAIT_RESERVED);
        const Resources *reserved =
            resources_reserved_for(pool, plain, vocabulary_role(&pool->vocabulary, "r", NULL), "p");
        const struct {
            bool holds;
            const char *law;
        } laws[] = {
            {sum == resources_add(pool, b, a), "a + b = b + a"},
            {resources_add(pool, sum, c) == resources_add(pool, a, resources_add(pool, b, c)),
             "addition is associative"},
            {resources_contain(sum, a) && resources_contain(a, rest), "a + b contains a, which contains a - b"},
            {resources_subtract(pool, rest, c) == resources_subtract(pool, a, resources_add(pool, b, c)),
             "a - b - c = a - (b + c)"},
            {resources_contain(a, b) == (resources_subtract(pool, b, a) == NO_RESOURCES),
             "a contains b just when b - a is empty"},
            {resources_contain(a, b) == contains_by_bag(a, b), "the auditor agrees on what contains what"},
            {resources_add(pool, rest, resources_subtract(pool, a, rest)) == a, "a part and the rest make the whole"},
            {resources_parse(pool, resources_get_text(pool, a), NULL) == a, "text reads back"},
            {!taken || (resources_contain(a, taken) && demand_fits(demand, taken)),
             "a task takes a part that is enough"},
            {conversion_of(pool, CONVERT_UNRESERVE, reserved).produced == plain, "unreserving undoes reserving"},
        };

        for (size_t i = 0; i < G_N_ELEMENTS(laws); i++)
            if (!laws[i].holds)
                return laws[i].law;
    }
    return NULL;
}

static void test_laws(void)
{
    for_seeds(200, check_laws);
}

/* Like an agent's with many stateful tasks and owners. */
static const Resources *random_claims(ResourcePool *pool, Random *random, uint64_t most)
{
    const Resources *set = random_set(pool, random);

    /* Most sets have only the first few names, and most tasks no ports. */
    set = resources_keep_names(pool, set, random_below(random, 4) ? NAME_BIT(NARROW_NAMES) - 1 : set->names);
    set = resources_without(pool, set, most < LARGE_SET && random_below(random, 4) ? TRAIT_MEMBERS : 0);
    for (uint64_t items = random_below(random, most); items > 0; items--) {
        unsigned task = (unsigned)random_below(random, 30);
        g_autofree char *text = g_strdup_printf(task % 3   ? "cpus(r%u, task/1.%u):1"
                                                : task % 2 ? "disk(r%u, task/1.%u)[v]:5"
                                                           : "mem(r%u)(r0/b, task/1.%u):8",
                                                task % 3 ? task % 4 : 0, task);

        set = resources_add(pool, set, resources_parse(pool, text, NULL));
    }
    return set;
}

static void describe(GString *text, ResourcePool *pool, const Resources *set)
{
    g_string_append_printf(text, "%s %" G_GUINT64_FORMAT " %x %x %d %d %u", resources_get_text(pool, set), set->hash,
                           set->names, set->traits, set->is_simple, set->has_open, set->sole_owner);
    for (size_t name = 0; name < NARROW_NAMES; name++)
        g_string_append_printf(text, " %g/%g", (double)set->scalars[name], (double)set->amounts[name]);
    g_string_append_c(text, '\n');
}

static char *dup_large_results(uint64_t seed, bool no_short_cuts)
{
    g_autoptr(ResourcePool) pool = pool_new();
    Random random = random_named(seed, "large sets");
    GString *text = g_string_new(NULL);

    pool_set_test_mode(pool, (TestMode){.no_short_cuts = no_short_cuts});
    for (int round = 0; round < 10; round++) {
        const Resources *a = random_claims(pool, &random, 80);
        const Resources *b = random_claims(pool, &random, 80);
        const Resources *old = random_claims(pool, &random, 3);
        const Resources *new = random_claims(pool, &random, 3);
        const Resources *sum = resources_sum(pool, (const Resources *[]){a, old, b}, 3);
        g_autofree char *both = g_strjoin(";", resources_get_text(pool, old), resources_get_text(pool, a), NULL);
        const Resources *results[] = {sum,
                                      resources_parse(pool, both, NULL),
                                      resources_deduct(pool, sum, b),
                                      resources_subtract(pool, a, sum),
                                      resources_subtract(pool, a, b),
                                      resources_replace(pool, sum, old, new),
                                      resources_replace(pool, sum, old, NO_RESOURCES),
                                      resources_replace(pool, a, old, new),
                                      resources_unclaimed(pool, sum)};

        for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
            describe(text, pool, results[i]);
    }
    return g_string_free(text, false);
}

static const char *check_large_sets(uint64_t seed)
{
    g_autofree char *quick = dup_large_results(seed, false);
    g_autofree char *plain = dup_large_results(seed, true);

    return strcmp(quick, plain) == 0 ? NULL : "the short cuts for large sets change a result";
}

static void test_large_sets(void)
{
    for_seeds(50, check_large_sets);
}

static void test_a_few_items_are_found_among_hundreds(void)
{
    g_autoptr(ResourcePool) pool = pool_new();
    const Resources *tasks[200];
    const Resources *even = NO_RESOURCES;

    for (unsigned i = 0; i < G_N_ELEMENTS(tasks); i++) {
        g_autofree char *text = g_strdup_printf("cpus(r, task/%u.0):1;disk(r, task/%u.0)[v]:5", i, i);

        tasks[i] = resources_parse(pool, text, NULL);
        even = resources_add(pool, even, i % 2 ? NO_RESOURCES : tasks[i]);
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(tasks); i++)
        g_assert_cmpint(resources_contain(even, tasks[i]), ==, i % 2 == 0);
}

void add_algebra_tests(void)
{
    g_test_add_func("/algebra/laws", test_laws);
    g_test_add_func("/algebra/large-sets", test_large_sets);
    g_test_add_func("/algebra/a-few-items-are-found-among-hundreds", test_a_few_items_are_found_among_hundreds);
}
