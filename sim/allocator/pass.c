/* A pass: which agents it visits, and in what order. It leaves out those that are asleep (turn.h). */
#include "allocator/agents.h"
#include "allocator/filters.h"
#include "allocator/maintenance.h"
#include "allocator/quota.h"
#include "allocator/tree.h"
#include "allocator/turn.h"

void allocator_request_full_pass(Allocator *allocator)
{
    allocator->wants_full_pass = true;
}

bool allocator_wants_pass(const Allocator *allocator)
{
    return allocator->wants_full_pass || allocator->candidates.count > 0;
}

void allocator_drop_requests(Allocator *allocator)
{
    VEC_EACH (id, allocator->candidates)
        agent_of(allocator, *id)->candidate = false;
    allocator->candidates.count = 0;
    allocator->wants_full_pass = false;
}

static int compare_names(const void *a, const void *b, void *allocator)
{
    return strcmp(details_of(allocator, *(const AgentId *)a)->info->name,
                  details_of(allocator, *(const AgentId *)b)->info->name);
}

static void sort_by_name(Allocator *allocator, AgentList *list)
{
    uint32_t sorted = 1;

    while (sorted < list->count && compare_names(&list->at[sorted - 1], &list->at[sorted], allocator) < 0)
        sorted++;
    if (sorted < list->count)
        g_qsort_with_data(list->at, (gint)list->count, sizeof(AgentId), compare_names, allocator);
}

static const AgentList *all_agents_by_name(Allocator *allocator)
{
    if (allocator->by_name_is_stale) {
        allocator->by_name_is_stale = false;
        allocator->by_name.count = 0;
        for (AgentId id = 0; id < allocator->agents.count; id++)
            if (details_of(allocator, id)->info)
                *vec_add(allocator->by_name) = id;
        sort_by_name(allocator, &allocator->by_name);
    }
    return &allocator->by_name;
}

/* Whether a filter may lapse during the pass, and so change what a sleeping agent would offer. */
static bool filters_may_lapse(const Allocator *allocator)
{
    return allocator->config->policy->clock == CLOCK_ON_WALL &&
           (allocator->expiries.fired.count > 0 ||
            expiry_queue_first_time(&allocator->expiries) <= allocator->pass_start + allocator->last_full_length);
}

static void choose_visits(Allocator *allocator)
{
    bool full = allocator->result.was_full;
    bool by_name = allocator->config->agent_order == AGENT_ORDER_NAME;

    if (filters_may_lapse(allocator) || allocator->all_awake)
        for (AgentId id = 0; id < allocator->agents.count; id++)
            agent_wake(allocator, agent_of(allocator, id), id);
    allocator->all_awake = false;

    bool scans_all = full && by_name && allocator->awake.count > allocator->agents.count / 32;
    const AgentList *from = scans_all ? all_agents_by_name(allocator)
                            : full    ? &allocator->awake
                                      : &allocator->candidates;
    Agent *const agents = allocator->agents.at;
    uint32_t count = 0;

    vec_reserve(allocator->visits, from->count);
    AgentId *const visits = allocator->visits.at;
    VEC_EACH (id, *from) {
        Agent *agent = &agents[*id];

        if (G_UNLIKELY(!agent->active))
            agent->awake = false;
        if (agent->awake)
            visits[count++] = *id;
    }
    allocator->visits.count = count;
    if (by_name && !scans_all)
        sort_by_name(allocator, &allocator->visits);
}

static void shuffle(Allocator *allocator, AgentList *list)
{
    Random random = allocator->random;
    AgentId *ids = list->at;

    for (uint32_t i = list->count; i > 1; i--) {
        AgentId *pick = &ids[random_below(&random, i)];
        AgentId id = *pick;

        *pick = ids[i - 1];
        ids[i - 1] = id;
    }
    allocator->random = random;
}

static void take_turns(Allocator *allocator, bool for_guarantees)
{
    const AgentId *ids = allocator->visits.at;
    uint32_t count = allocator->visits.count;
    /* On the wall clock, filters lapse during the pass, which is taken to move at the pace of the last full one. */
    bool on_wall = allocator->config->policy->clock == CLOCK_ON_WALL;
    double pace = (double)allocator->last_full_length / MAX(count, 1);

    for (uint32_t i = 0; i < count && (!for_guarantees || allocator->unmet_roles > 0); i++) {
        if (i + AGENT_LEAD < count) {
            __builtin_prefetch(agent_of(allocator, ids[i + AGENT_LEAD]));
            agent_prefetch_free(agent_of(allocator, ids[i + FILTERS_LEAD]));
            agent_prefetch_filters(agent_of(allocator, ids[i + FILTERS_LEAD]));
        }
        turn_take(allocator, ids[i], for_guarantees, on_wall ? allocator->pass_start + (SimTime)(pace * i) : 0);
    }
}

static void run_stage(Allocator *allocator, bool for_guarantees)
{
    if (allocator->config->agent_order == AGENT_ORDER_RANDOM)
        shuffle(allocator, &allocator->visits);
    allocator->passed_roles = 0;
    if (plain_turns_apply(allocator))
        plain_turns_take(allocator, &allocator->visits);
    else
        take_turns(allocator, for_guarantees);
}

static void forget_sleepers(Allocator *allocator)
{
    uint32_t kept = 0;

    VEC_EACH (id, allocator->awake) {
        Agent *agent = agent_of(allocator, *id);

        agent->listed_awake = agent->awake;
        if (agent->awake)
            allocator->awake.at[kept++] = *id;
    }
    allocator->awake.count = kept;
}

static void make_offers(Allocator *allocator)
{
    const FilterPolicy *policy = allocator->config->policy;

    choose_visits(allocator);
    allocator->all_stale |=
        policy->keys_changed && policy->keys_changed(allocator->policy_state, allocator->pass_start);
    tree_mend(allocator);
    quota_begin_pass(allocator);
    if (allocator->unmet_roles > 0)
        run_stage(allocator, true);
    run_stage(allocator, false);
    if (allocator->result.was_full)
        forget_sleepers(allocator);
}

/* Also notes on each candidate that the pass covers it. */
static PassWork partial_work(Allocator *allocator)
{
    PassWork work = {.roles = allocator->full_work.roles, .clients = allocator->full_work.clients};

    VEC_EACH (id, allocator->candidates) {
        Agent *agent = agent_of(allocator, *id);

        if (agent->active)
            details_of(allocator, *id)->covered_pass = allocator->pass;
        work.agents += agent->active;
        work.open_agents += agent->is_open;
        work.filters += agent->is_open ? agent->filters.count : 0;
    }
    return work;
}

const PassResult *allocator_begin_pass(Allocator *allocator, SimTime now)
{
    PassResult *result = &allocator->result;

    allocator->pass++;
    allocator->pass_start = now;
    result->grants.count = result->inverse_offers.count = 0;
    result->was_full = allocator->wants_full_pass;
    result->work = result->was_full ? allocator->full_work : partial_work(allocator);
    if (result->was_full)
        allocator->last_full_pass = allocator->pass;
    if (allocator->root.order.count > 0)
        make_offers(allocator);
    result->work.offers = result->grants.count;

    SimTime next_inverse_offer = maintenance_make_inverse_offers(allocator, now);
    /* Only an agent that stays awake can have more to offer, and only if this pass changed something. */
    bool is_settled = result->was_full && (result->grants.count == 0 || allocator->awake.count == 0);
    allocator->idle_until = is_settled ? next_inverse_offer : 0;

    allocator_drop_requests(allocator);
    return result;
}

void allocator_price_pass(Allocator *allocator, SimTime length)
{
    if (allocator->result.was_full)
        allocator->last_full_length = length;
    if (allocator->config->policy->clock == CLOCK_BETWEEN_PASSES) {
        allocator->expiries.stood_still += length;
        filters_start_waiting(allocator, allocator->pass_start + length);
    }
}

SimTime allocator_idle_until(const Allocator *allocator)
{
    SimTime expiry = expiry_queue_first_time(&allocator->expiries);

    if (allocator->config->policy->clock == CLOCK_ON_WALL)
        expiry -= allocator->last_full_length;
    return MIN(allocator->idle_until, expiry);
}

PassWork allocator_idle_work(const Allocator *allocator)
{
    return allocator->full_work;
}

void allocator_skip_passes(Allocator *allocator, int64_t count, SimTime length)
{
    allocator->last_full_pass = ++allocator->pass;
    allocator->last_full_length = length;
    if (allocator->config->policy->clock == CLOCK_BETWEEN_PASSES)
        allocator->expiries.stood_still += count * length;
}
