/* Remedies that change the machines. */
#include "advise/proposers.h"

#include "resources/demand.h"
#include "resources/text.h"
#include "trace/selector.h"

enum { MOST_POOLS = 2, FEW_AGENTS = 200 };

static uint32_t size_of(const AgentSpec *pool)
{
    return MAX(pool->entry.count, 1);
}

static char *dup_free_name(const Trace *trace, const AgentSpec *pool, const char *ending)
{
    GString *name = g_string_new(pool->entry.entry_name);

    g_string_replace(name, "{n}", "", 0);
    g_string_append(name, ending);
    for (uint32_t i = 0; i < trace->agents.count; i++)
        if (g_str_equal(trace->agents.at[i].entry.entry_name, name->str))
            g_string_append(name, ending);
    return g_string_free(name, FALSE);
}

/* Adds an entry that is like @pool but for its name, count and resources, and is there from the start. */
static void add_entry(const Case *known, Change *change, const AgentSpec *pool, const char *ending, uint64_t count,
                      const Resources *resources)
{
    g_autofree char *name = dup_free_name(known->trace, pool, ending);
    g_autoptr(GString) text = g_string_new(NULL);
    YamlWriter value = yaml_start_value(text);
    YamlWriter entry = yaml_begin_map(&value, NULL, YAML_FLOW);

    yaml_put_text(&entry, "name", name);
    yaml_put_fixed(&entry, "count", (int64_t)count, 0);
    yaml_put_quoted(&entry, "resources", resources_get_text(known->trace->pool, resources));
    if (pool->region)
        yaml_put_text(&entry, "region", pool->region);
    YAML_EACH (each, pool->entry.source)
        if (g_strv_contains(WORDS("attributes", "spread_over"), each->key))
            yaml_put_tree(&entry, each->key, each, YAML_FLOW);
    yaml_end(&entry);
    change_set(change, text->str, "agents.+");
}

static double part_of_cluster(const Case *known, const Resources *resources)
{
    double sum = 0;

    NAMES_EACH (name, resources->names & known->measures->state.scalar_names)
        sum += (double)resources_amount(resources, (NameId)name) / (double)MAX(known->trace->total.of[name], 1);
    return sum;
}

/* New agents with @resources. It is first tried with twice the room for the longest queue. */
static void propose_agents(const Case *known, const AgentSpec *pool, const Resources *resources)
{
    Proposal *proposal = case_add_proposal(known);
    uint64_t agents = known->trace->agents.count;
    uint64_t for_queue = 1 + 2 * known->blame->most_waiting / MAX(count_tasks(known->demand, resources), 1);
    uint64_t first = CLAMP(for_queue, agents / 4, MAX(agents, FEW_AGENTS / 4));
    uint32_t first_step = 0;
    const char *text = resources_get_text(known->trace->pool, resources);

    for (uint64_t more = 1; more <= MIN(8 * first, MAX(2 * agents, FEW_AGENTS)); more = next_count(more)) {
        bool is_alike = resources == pool->resources;
        Change *change = proposal_add_step(proposal, "add %s %sagent%s%s%s", number_grouped(more).text,
                                           is_alike ? "" : "larger ", words_plural((double)more),
                                           is_alike ? " like " : "", is_alike ? pool->entry.entry_name : "");

        if (!is_alike)
            g_string_append_printf(change->what, ", with %s", text);
        if (is_alike && pool->entry.count > 1 && pool->start == 0)
            change_set(change, number_fixed((int64_t)(size_of(pool) + more), 0).text, "agents.%s.count",
                       pool->entry.entry_name);
        else
            add_entry(known, change, pool, is_alike ? "-more" : "-large", more, resources);
        change_needs(change, EFFORT_MACHINES, THE_OPERATOR, "start %s with --resources='%s'", more > 1 ? "each" : "it",
                     text);
        change->growth = (double)more * part_of_cluster(known, resources);
        first_step = more <= first ? proposal->first : first_step;
    }
    proposal->first = first_step;
}

static void propose_more_of(const Case *known, Cause cause, GPtrArray *done)
{
    g_autoptr(GPtrArray) pools = case_dup_pools(known, cause);
    NameSet unwanted = vocabulary_find_name(&known->trace->pool->vocabulary, "gpus") & ~known->demand->names;

    /* Nobody buys GPUs for tasks that use none, unless that is all there is. */
    for (guint i = pools->len; i-- > 0;)
        if (((const AgentSpec *)pools->pdata[i])->resources->names & unwanted && pools->len + done->len > 1)
            g_ptr_array_remove_index(pools, i);
    for (guint i = 0; i < pools->len && done->len < MOST_POOLS; i++) {
        const AgentSpec *pool = pools->pdata[i];

        /* Of pools that are alike, the first in the trace, so that several problems share their runs. */
        for (guint k = i + 1; k < pools->len; k++)
            if (((const AgentSpec *)pools->pdata[k])->resources == pool->resources)
                pool = MIN(pool, (const AgentSpec *)pools->pdata[k]);
        if (!g_ptr_array_find(done, pool->resources, NULL)) {
            g_ptr_array_add(done, (void *)pool->resources);
            propose_agents(known, pool, pool->resources);
        }
    }
}

void propose_more_agents(const Case *known)
{
    g_autoptr(GPtrArray) done = g_ptr_array_new();

    propose_more_of(known, CAUSE_FULL, done);
    if (known->cause == CAUSE_NO_AGENT || known->cause == CAUSE_MAINTENANCE || known->cause == CAUSE_GANG)
        propose_more_of(known, known->cause, done);
}

/* Agents like @pool, each with a value of @attribute that no other has. */
static void add_entry_in_new_places(const Case *known, Change *change, const AgentSpec *pool, const char *attribute,
                                    uint64_t count)
{
    g_autofree char *name = dup_free_name(known->trace, pool, "-more");

    add_entry(known, change, pool, "-more", count, pool->resources);
    change_set(change, "null", "agents.%s.spread_over", name);
    for (uint32_t i = 0; pool->attributes && i < pool->attributes->count; i++) {
        g_autofree char *value = dup_quoted_value(pool->attributes->at[i].value);

        if (pool->spread_over && !g_str_equal(pool->attributes->at[i].name, attribute))
            change_set(change, value, "agents.%s.attributes.%s", name, pool->attributes->at[i].name);
    }
    change_set(change, "\"new-{n}\"", "agents.%s.attributes.%s", name, attribute);
}

/* For a task that is kept off every agent with room by a cap on its peers. */
void propose_more_places(const Case *known)
{
    const PeerConstraint *cap = case_get_blamed_peers(known, PEERS_MAX_PER);
    g_autoptr(GPtrArray) pools = case_dup_pools(known, CAUSE_CONSTRAINTS);
    g_autoptr(GPtrArray) done = g_ptr_array_new();

    if (!cap || pools->len == 0)
        return;
    if (g_str_equal(cap->attribute, HOSTNAME)) {
        propose_more_of(known, CAUSE_CONSTRAINTS, done);
        return;
    }

    const AgentSpec *pool = pools->pdata[0];
    Proposal *proposal = case_add_proposal(known);
    for (uint64_t more = 1; more <= MIN(known->blame->most_waiting, FEW_AGENTS); more = next_count(more)) {
        Change *change = proposal_add_step(proposal, "add %s agent%s like %s, %sin a new %s", number_grouped(more).text,
                                           words_plural((double)more), pool->entry.entry_name, more > 1 ? "each " : "",
                                           cap->attribute);

        add_entry_in_new_places(known, change, pool, cap->attribute, more);
        change_needs(change, EFFORT_MACHINES, THE_OPERATOR, "start %s with --attributes that have a new %s",
                     more > 1 ? "each" : "it", cap->attribute);
        change->growth = (double)more * part_of_cluster(known, pool->resources);
    }
}

/* @set with what is reserved for @owner, or for anyone if that is NULL, no longer reserved. */
static const Resources *unreserved(ResourcePool *pool, const Resources *set, const RolePath *owner)
{
    const Resources *result = NO_RESOURCES;

    ITEMS_EACH (item, set) {
        Kind kind = *item->kind;

        if (kind.reservation && (!owner || kind.reservation->role == owner)) {
            kind.reservation = NULL;
            kind.volume = NULL;
        }
        result = resources_add(pool, result, resources_of_item(pool, vocabulary_kind(&pool->vocabulary, &kind), item));
    }
    return result;
}

/* The most that any agent has of the ranges or the set @name. */
static const Resources *most_members(const Trace *trace, NameId name)
{
    const Resources *most = NO_RESOURCES;

    for (uint32_t i = 0; i < trace->agents.count; i++)
        if (resources_amount(trace->agents.at[i].resources, name) > resources_amount(most, name))
            most = trace->agents.at[i].resources;
    return unreserved(trace->pool, resources_keep_names(trace->pool, most, NAME_BIT(name)), NULL);
}

/* @total, with as much added as it takes to hold so many @tasks, or at least one. */
static const Resources *enlarged(const Case *known, const Resources *total, Amount tasks)
{
    ResourcePool *pool = known->trace->pool;
    const ClusterState *state = &known->measures->state;

    ITEMS_EACH (item, known->demand) {
        const Resources *wanted = resources_of_item(pool, item->kind, item);
        bool counts_members = rule_is_plain(item) && (state->names & ~state->scalar_names) & NAME_BIT(item->name);

        if (demand_fits(wanted, total))
            continue;
        if (counts_members)
            wanted = most_members(known->trace, item->name);
        else if (!(item->traits & TRAIT_MEMBERS))
            wanted = resources_of_scalar(pool, item->kind, item->amount * tasks);
        total = resources_add(pool, total, resources_subtract(pool, wanted, total));
    }
    return total;
}

void propose_larger_agents(const Case *known)
{
    g_autoptr(GPtrArray) pools = case_dup_pools(known, CAUSE_TOO_LARGE);
    const AgentSpec *model = pools->len > 0 ? pools->pdata[0] : NULL;

    for (Amount tasks = 1; model && tasks <= MIN(4, (Amount)known->blame->most_waiting); tasks *= 4)
        propose_agents(known, model, enlarged(known, unreserved(known->trace->pool, model->resources, NULL), tasks));
}

static bool has_static_reservation(const Resources *set)
{
    ITEMS_EACH (item, set)
        if (item->kind->reservation && !item->kind->reservation->principal)
            return true;
    return false;
}

static void unreserve_agents(const Case *known, Change *change, const AgentSpec *pool, uint32_t count,
                             const Resources *open)
{
    const char *name = pool->entry.entry_name;
    const char *text = resources_get_text(known->trace->pool, open);

    if (count < size_of(pool)) {
        change_set(change, number_fixed(size_of(pool) - count, 0).text, "agents.%s.count", name);
        add_entry(known, change, pool, "-open", count, open);
    } else {
        g_autofree char *quoted = dup_quoted_value(text);

        change_set(change, quoted, "agents.%s.resources", name);
    }
    if (has_static_reservation(pool->resources))
        change_needs(change, EFFORT_OPERATOR, THE_OPERATOR,
                     "drain %u of %s, which ends any task there, and restart with --resources='%s'", count, name, text);
    else
        change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "call UNRESERVE_RESOURCES on %u of %s", count, name);
}

/* One for each `reserve` event for @owner on a blamed agent. Returns on how many agents. */
static uint32_t undo_reserve_events(const Case *known, Change *change, const RolePath *owner, uint32_t most)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < known->trace->events.count && count < most; i++) {
        const EventSpec *event = &known->trace->events.at[i];
        const Resources *reserved = event->step.resources;

        if (!event_is_call(event, CALL_CONVERT) || event->step.form->conversion != CONVERT_RESERVE || event->repeats ||
            portion_is_set(event->step.pick) || !case_blames_member(known, event) ||
            unreserved(known->trace->pool, reserved, owner) == reserved)
            continue;
        count += event->members.count;
        if (!change)
            continue;

        g_autoptr(GString) text = g_string_new(NULL);
        YamlWriter value = yaml_start_value(text);
        YamlWriter entry = yaml_begin_map(&value, NULL, YAML_FLOW);
        yaml_put_written(&entry, "at", duration_for_trace(event->at).text);
        yaml_put_tree(&entry, "unreserve", event->step.source, YAML_FLOW);
        yaml_end(&entry);
        change_set(change, text->str, "events.+");

        g_autofree char *agents = event_dup_subject(event);
        change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "call UNRESERVE_RESOURCES for '%s' on %s",
                     resources_get_text(known->trace->pool, reserved), agents);
    }
    return count;
}

/* Each step takes one more agent, or a few more, from the reservations of one role. */
void propose_unreserving(const Case *known)
{
    g_autoptr(GPtrArray) pools = case_dup_pools(known, CAUSE_RESERVED);
    const RolePath *owner = case_get_blamed_role(known);
    uint32_t all = owner ? undo_reserve_events(known, NULL, owner, UINT32_MAX) : 0;
    Proposal *proposal = case_add_proposal(known);

    for (guint i = pools->len; i-- > 0;) {
        const AgentSpec *pool = pools->pdata[i];

        if (owner && unreserved(known->trace->pool, pool->resources, owner) != pool->resources)
            all += size_of(pool);
        else
            g_ptr_array_remove_index(pools, i);
    }
    for (uint32_t count = 0; count < all;) {
        count = (uint32_t)MIN(next_count(count), all);
        count = MAX(count, undo_reserve_events(known, NULL, owner, count)); /* an event is undone whole */

        Change *change = proposal_add_step(proposal, "give up the reservation for %s on %u agent%s", owner->text, count,
                                           words_plural(count));
        uint32_t left = count - undo_reserve_events(known, change, owner, count);
        for (guint i = 0; left > 0; i++) {
            const AgentSpec *pool = pools->pdata[i];

            unreserve_agents(known, change, pool, MIN(left, size_of(pool)),
                             unreserved(known->trace->pool, pool->resources, owner));
            left -= MIN(left, size_of(pool));
        }
    }
}

void propose_faster_network(const Case *known)
{
    Proposal *proposal = case_add_proposal(known);

    DURATIONS_EACH (time, known->trace->master.latency / 2, TIME_MILLISECOND) {
        Change *change = proposal_add_step(proposal, "cut the delay between the master and the frameworks to %s",
                                           time_rounded(time).text);

        change_set(change, duration_for_trace(time).text, "master.latency");
        change_needs(change, EFFORT_MACHINES, THE_OPERATOR, "run the schedulers nearer to the master");
    }
}

void propose_faster_master(const Case *known)
{
    static const int factors[] = {2, 4, 10, 30, 100};
    Proposal *proposal = case_add_proposal(known);

    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        Change *change = proposal_add_step(proposal, "make the allocator %d times as fast", factors[i]);
        char scale[G_ASCII_DTOSTR_BUF_SIZE];

        g_ascii_formatd(scale, sizeof scale, "%.3g", known->trace->allocator.cost.scale / factors[i]);
        change_set(change, scale, "allocator.cost.scale");
        change_needs(change, EFFORT_MACHINES, THE_OPERATOR, "run the master on a faster machine, or a newer Mesos");
    }
}
