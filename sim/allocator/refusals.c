#include "allocator/refusals.h"

const Refusals *refusals_get(Allocator *allocator, AgentId id)
{
    Agent *agent = agent_of(allocator, id);
    const Resources *free = agent->free.open;

    vec_cover(allocator->refusals, id);

    Refusals *refusals = &allocator->refusals.at[id];
    vec_cover(refusals->words, allocator->subscriptions.count / 64);

    uint64_t *words = refusals->words.at;
    if (!agent->keeps_filters || refusals->free != free) {
        memset(words, 0, refusals->words.count * sizeof *words);
        refusals->free = free;
        refusals->filters = 0;
        agent->keeps_filters = true;
    }

    const Filter *const end = agent->filters.at + agent->filters.count;
    for (const Filter *filter = agent->filters.at + refusals->filters; filter != end; filter++)
        if (resources_contain(filter->resources, free))
            words[filter->subscription / 64] |= UINT64_C(1) << filter->subscription % 64;
    refusals->filters = agent->filters.count;
    return refusals;
}

void refusals_mark(const Allocator *allocator)
{
    VEC_EACH (refusals, allocator->refusals)
        resources_mark(refusals->free);
}

void refusals_free(Allocator *allocator)
{
    VEC_EACH (refusals, allocator->refusals)
        vec_free(refusals->words);
    vec_free(allocator->refusals);
}
