#include "resources/quantities.h"

const Resources *resources_of_quantities(ResourcePool *pool, const Quantities *quantities, NameSet names)
{
    const Kind *kinds[MAX_RESOURCE_NAMES];
    uint32_t count = 0;

    NAMES_EACH (name, names) {
        const Kind **plain = &pool->plain_kinds[name];
        uint32_t place = count++;

        if (!*plain)
            *plain = vocabulary_kind(&pool->vocabulary, &(Kind){.name = (NameId)name});
        for (; place > 0 && strcmp(kinds[place - 1]->sort_key, (*plain)->sort_key) > 0; place--)
            kinds[place] = kinds[place - 1];
        kinds[place] = *plain;
    }
    pool_draft_begin(pool, count, 0);
    for (uint32_t i = 0; i < count; i++)
        pool_draft_scalar(pool, kinds[i], quantities->of[kinds[i]->name]);
    return pool_draft_finish(pool);
}

bool minimum_check(const Minimum *minimum, const Resources *set)
{
    Resources *noted = (Resources *)set;

    noted->minimum = minimum;
    noted->meets_minimum = minimum->count == 0;
    for (uint32_t i = 0; i < minimum->count && !noted->meets_minimum; i++)
        noted->meets_minimum = bounds_are_met(&minimum->alternatives[i], set);
    return noted->meets_minimum;
}
