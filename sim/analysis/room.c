#include "analysis/room.h"

#include "resources/demand.h"

/* Agents are visited in steps of this prime, since those of one rack tend to lie side by side. */
enum { STRIDE = 7919 };

uint64_t room_on_agent(ResourcePool *pool, const Resources *demand, const Resources *usable, const Resources *overhead,
                       uint32_t group, const Item **scarcest)
{
    if (overhead) {
        const Resources *taken = demand_take(pool, overhead, usable);

        usable = taken ? resources_subtract(pool, usable, taken) : NO_RESOURCES;
        if (!demand_fits(demand, usable))
            return 0;
    }

    uint64_t slots = demand_count_fits(demand, usable, scarcest);
    return group > 1 ? slots - slots % group : slots;
}

/* What one constraint lets the agents so far take. */
typedef struct {
    GHashTable *by_value;
    uint64_t tasks;
} Allowance;

/* Until `group_by` has its number of values, it allows one task on each. */
static uint64_t allow(Allowance *allowance, const PeerConstraint *constraint, const char *value, uint64_t slots)
{
    uint64_t most = constraint->test == PEERS_MAX_PER ? constraint->number : 1;
    uint64_t before = GPOINTER_TO_SIZE(g_hash_table_lookup(allowance->by_value, value));
    uint64_t after = MIN(before + slots, most);

    g_hash_table_insert(allowance->by_value, (char *)value, GSIZE_TO_POINTER(after));
    allowance->tasks += after - before;
    return constraint->test == PEERS_GROUP_BY && allowance->tasks >= constraint->number ? UINT64_MAX : allowance->tasks;
}

static bool has_attributes(const Constraints *constraints, const AgentInfo *info)
{
    VEC_EACH (constraint, constraints->of_peers)
        if (!agent_attribute(info, constraint->attribute))
            return false;
    return true;
}

uint64_t room_in_cluster(const RoomQuestion *question, uint64_t enough, uint64_t *work)
{
    const Constraints *constraints = question->constraints;
    uint32_t rules = constraints ? constraints->of_peers.count : 0;
    uint32_t agents = question->state->agents.count;
    uint64_t stride = agents % STRIDE ? STRIDE : 1;
    g_autofree Allowance *allowances = g_new0(Allowance, rules);
    uint64_t sum = 0;
    uint64_t room = 0;

    for (uint32_t rule = 0; rule < rules; rule++)
        allowances[rule].by_value = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < agents && room < enough; i++, ++*work) {
        AgentId id = (AgentId)(i * stride % agents);
        const AgentInfo *info = question->state->agents.at[id].info;
        uint64_t slots = MIN(question->slots_on(question->context, id), UINT32_MAX);

        if (slots == 0 || (rules > 0 && !has_attributes(constraints, info)))
            continue;
        room = sum = question->needs_one_agent ? MAX(sum, slots) : sum + slots;
        for (uint32_t rule = 0; rule < rules; rule++) {
            const PeerConstraint *constraint = &constraints->of_peers.at[rule];
            uint64_t allowed =
                allow(&allowances[rule], constraint, agent_attribute(info, constraint->attribute), slots);

            room = MIN(room, allowed);
            *work += 10;
        }
    }
    for (uint32_t rule = 0; rule < rules; rule++)
        g_hash_table_unref(allowances[rule].by_value);
    return room;
}

static uint64_t gang_slots_on(const void *context, AgentId id)
{
    const GangQuestion *question = context;
    const JobState *job = question->job;
    ResourcePool *pool = question->state->pool;
    const AgentState *agent = &question->state->agents.at[id];
    const Resources *taken = question->taken_on ? question->taken_on(question->context, id) : agent->used;
    const Resources *unused = taken ? resources_subtract(pool, agent->total, taken) : NULL;

    if (!unused || resources_are_plainly_short(unused, job->demand))
        return 0;

    Applicant applicant = applicant_of_job(question->state->frameworks.at[job->framework]->info, job);
    uint64_t most = 0;
    while (applicant_next_role(&applicant, job->role)) {
        if (rule_bar(question->config, pool, &applicant, agent, taken) != BAR_NONE)
            continue;

        const Resources *usable = rule_usable(pool, &applicant, unused);
        bool has_executor = agent_executor(agent, job->framework, applicant.subscription->role);
        const Item *scarcest;
        uint64_t slots = room_on_agent(pool, job->demand, usable, has_executor ? NULL : applicant.framework->executor,
                                       MIN(job->info.group, job->waiting), &scarcest);
        most = MAX(most, slots);
    }
    return most;
}

uint64_t room_for_gang(const GangQuestion *question, uint64_t *work)
{
    const JobState *job = question->job;
    uint64_t room = room_in_cluster(
        &(RoomQuestion){question->state, job->info.constraints, false, gang_slots_on, question}, job->waiting, work);

    return MIN(room, job->waiting);
}
