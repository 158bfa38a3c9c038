/* The frameworks of a dump, and their tasks. */
#include "import/dump.h"

#include "base/words.h"
#include "resources/demand.h"
#include "resources/text.h"
#include "trace/keys.h"

#include <math.h>

/* Words in the names of frameworks that are built on the same code as a preset. */
static const char *const preset_hints[][2] = {
    {"metronome", "marathon"}, {"cassandra", "dcos-sdk"}, {"kafka", "dcos-sdk"},
    {"hdfs", "dcos-sdk"},      {"elastic", "dcos-sdk"},   {"edgelb", "dcos-sdk"},
};

static const char *guess_preset(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);

    for (const char *const *preset = preset_names; *preset; preset++)
        if (strstr(lower, *preset))
            return *preset;
    for (size_t i = 0; i < G_N_ELEMENTS(preset_hints); i++)
        if (strstr(lower, preset_hints[i][0]))
            return preset_hints[i][1];
    return NULL;
}

static const char *settings_of(const Dump *dump, const json_t *source)
{
    const char *preset = guess_preset(dump_text(source, "name"));
    const json_t *capabilities = json_object_get(source, "capabilities");
    const json_t *timeout = json_object_get(source, "failover_timeout");
    g_autoptr(GString) out = g_string_new(NULL);
    unsigned listed = 0;

    if (preset)
        g_string_append_printf(out, "    like: %s  # guessed from the name\n", preset);
    else
        g_string_append(out, "    # No preset fits the name: it declines for 5s and never suppresses.\n");
    for (size_t i = 0; i < json_array_size(capabilities); i++) {
        const char *name = json_string_value(json_array_get(capabilities, i));
        int index = name ? words_find(type_capabilities.words, name) : -1;

        if (index >= 0)
            g_string_append_printf(out, "%s%s", listed++ ? ", " : "    capabilities: [",
                                   type_capabilities.words[index]);
    }
    g_string_append(out, listed ? "]\n" : "");
    if (dump_number(timeout) >= time_seconds(TIME_LIMIT))
        g_string_append(out, "    failover_timeout: forever\n");
    else if (timeout)
        g_string_append_printf(out, "    failover_timeout: %.0fs\n", MAX(dump_number(timeout), 0));
    return workload_intern(dump->workload, out->str);
}

static ImportedFramework *add_framework(const Dump *dump, const json_t *source)
{
    Workload *workload = dump->workload;
    const json_t *roles = json_object_get(source, "roles");
    const char *given = workload_name(workload, dump_text(source, "name"));
    const char *name = given;

    for (unsigned copy = 2; g_hash_table_contains(workload->frameworks_by_name, name); copy++) {
        g_autofree char *numbered = g_strdup_printf("%s-%u", given, copy);

        name = workload_intern(workload, numbered);
    }

    ImportedFramework *framework = workload_get_framework(workload, name);
    framework->settings = settings_of(dump, source);
    for (size_t i = 0; i < json_array_size(roles); i++)
        if (json_is_string(json_array_get(roles, i)))
            framework_add_role(framework, workload_role(workload, json_string_value(json_array_get(roles, i))));
    if (framework->roles->len == 0)
        framework_add_role(framework,
                           workload_role(workload, *dump_text(source, "role") ? dump_text(source, "role") : "*"));
    return framework;
}

/* Ranges and sets become counts, so that like tasks fold into one job, and can run anywhere. */
static bool read_demand(const Dump *dump, const json_t *task, const Resources **demand)
{
    const Resources *exact = NO_RESOURCES;

    if (!dump_add_summary(dump, &exact, json_object_get(task, "resources"), ""))
        return dump_fail_in(dump, "task", dump_text(task, "id"));
    *demand = NO_RESOURCES;
    ITEMS_EACH (item, exact) {
        const Kind *kind = item->traits & TRAIT_MEMBERS
                               ? kind_parse(dump->pool, dump->pool->vocabulary.names[item->name], VALUE_SCALAR, NULL)
                               : item->kind;

        if (dump->names & NAME_BIT(item->name))
            *demand = resources_add(dump->pool, *demand, resources_of_scalar(dump->pool, kind, item->amount));
        else
            workload_tally(dump->workload, "Skipped # request(s) for a resource that no agent has", 0);
    }
    return true;
}

/* Takes @demand from what @agent has left for @role. An agent that has shrunk below its tasks is made whole again,
 * but ports cannot be made up, so they are dropped. Returns what is asked for in the end. */
static const Resources *place(const Dump *dump, DumpAgent *agent, const RolePath *role, const Resources *demand)
{
    ResourcePool *pool = dump->pool;
    const Resources *open = resources_for_role(pool, agent->unused, role);
    const Resources *asked = demand;

    ITEMS_EACH (want, demand) {
        const Resources *part = resources_of_scalar(pool, want->kind, want->amount);
        Amount missing = want->amount;
        bool has_members = false;

        if (demand_fits(part, open))
            continue;
        ITEMS_EACH (have, agent->total)
            has_members |= have->name == want->name && have->traits & TRAIT_MEMBERS;
        ITEMS_EACH (have, open)
            missing -=
                have->name == want->name && !((have->traits ^ want->traits) & TRAIT_REVOCABLE) ? have->amount : 0;
        if (has_members || words_equal(pool->vocabulary.names[want->name], "ports")) {
            asked = resources_subtract(pool, asked, part);
            workload_tally(dump->workload, "Skipped the ports of # running task(s) whose agent lacks them", 0);
            continue;
        }
        agent->total = resources_add(pool, agent->total, resources_of_scalar(pool, want->kind, missing));
        agent->unused = resources_add(pool, agent->unused, resources_of_scalar(pool, want->kind, missing));
        workload_tally(dump->workload, "Assumed a larger agent # time(s), where running tasks hold more than it has",
                       0);
    }
    agent->unused = resources_subtract(pool, agent->unused,
                                       demand_take(pool, asked, resources_for_role(pool, agent->unused, role)));
    return asked;
}

static void add_running(Dump *dump, const json_t *task, const Resources *demand, ImportedJob job)
{
    DumpAgent *agent = g_hash_table_lookup(dump->agents_by_id, dump_text(task, "slave_id"));

    if (agent)
        demand = place(dump, agent, vocabulary_role(&dump->pool->vocabulary, job.role, NULL), demand);
    if (!agent || demand == NO_RESOURCES) {
        workload_tally(dump->workload, "Skipped # running task(s) whose agent is not in the dump", 0);
        return;
    }
    job.resources = dump_resources_text(dump, demand);
    job.duration = TIME_FOREVER;
    *vec_add(dump->running) = (RunningTasks){agent, job};
    workload_tally(dump->workload, "Read # running task(s)", 0);
}

static bool is_live(const char *state)
{
    return words_find(WORDS("", "TASK_STAGING", "TASK_STARTING", "TASK_RUNNING", "TASK_KILLING"), state) >= 0;
}

/* A task holds its resources from its first status to the one that ends it. */
static void add_completed(const Dump *dump, const json_t *task, const Resources *demand, ImportedJob job)
{
    const json_t *statuses = json_object_get(task, "statuses");
    double first = INFINITY;
    double last = 0;

    for (size_t i = 0; i < json_array_size(statuses); i++) {
        const json_t *status = json_array_get(statuses, i);
        double time = dump_number(json_object_get(status, "timestamp"));

        if (time > 0 && is_live(dump_text(status, "state")))
            first = MIN(first, time);
        else
            last = MAX(last, time);
    }
    if (last < first || last > 9e9 || last - first > time_seconds(TIME_LIMIT)) {
        workload_tally(dump->workload, "Skipped # completed task(s) with no status for the start or the end", 0);
        return;
    }
    job.resources = dump_resources_text(dump, demand);
    job.submitted = llround(first * 1e3) * TIME_MILLISECOND;
    job.duration = llround((last - first) * 1e3) * TIME_MILLISECOND;
    workload_add_job(dump->workload, job);
    workload_tally(dump->workload, "Read # completed task(s)", 0);
}

static bool add_tasks(Dump *dump, ImportedFramework *framework, const json_t *tasks, bool may_run)
{
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        const json_t *task = json_array_get(tasks, i);
        const char *role = dump_text(task, "role");
        ImportedJob job = {.framework = framework,
                           .role = *role ? workload_role(dump->workload, role) : framework->roles->pdata[0],
                           .tasks = 1};
        const Resources *demand = NO_RESOURCES;

        if (!read_demand(dump, task, &demand))
            return false;
        if (demand == NO_RESOURCES)
            workload_tally(dump->workload, "Skipped # task(s) with no resources", 0);
        else if (may_run && is_live(dump_text(task, "state")))
            add_running(dump, task, demand, job);
        else
            add_completed(dump, task, demand, job);
    }
    return true;
}

static void skip_all(const Dump *dump, const json_t *owner, const char *key, const char *why)
{
    for (size_t i = json_array_size(json_object_get(owner, key)); i > 0; i--)
        workload_tally(dump->workload, why, 0);
}

static bool add_frameworks(Dump *dump, const char *key, bool are_registered)
{
    const json_t *sources = json_object_get(dump->state, key);

    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        ImportedFramework *framework = add_framework(dump, source);

        framework->is_standing = are_registered;
        framework->is_passing = !are_registered;
        workload_tally(dump->workload,
                       are_registered ? "Read # registered framework(s)"
                                      : "Read # completed framework(s); those with tasks come and go with them",
                       0);
        if (are_registered && json_is_false(json_object_get(source, "active")))
            workload_tally(dump->workload, "Assumed that # inactive framework(s) take offers", 0);
        if (!add_tasks(dump, framework, json_object_get(source, "tasks"), are_registered) ||
            !add_tasks(dump, framework, json_object_get(source, "completed_tasks"), false))
            return false;
        skip_all(dump, source, "executors", "Skipped the resources of # executor(s), beyond those of their tasks");
        skip_all(dump, source, "unreachable_tasks", "Skipped # unreachable task(s)");
        skip_all(dump, source, "offers", "Skipped # outstanding offer(s)");
        if (json_object_size(json_object_get(json_object_get(source, "offer_constraints"), "role_constraints")) > 0)
            workload_tally(dump->workload, "Skipped the offer constraints of # framework(s)", 0);
    }
    return true;
}

bool dump_read_frameworks(Dump *dump)
{
    skip_all(dump, dump->state, "orphan_tasks", "Skipped # orphan task(s)");
    return add_frameworks(dump, "frameworks", true) && add_frameworks(dump, "completed_frameworks", false);
}
