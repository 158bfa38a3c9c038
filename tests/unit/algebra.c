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

void add_algebra_tests(void)
{
    g_test_add_func("/algebra/laws", test_laws);
}
