/* From tables of jobs and nodes to a workload in which every task fits on some agent. */
#include "import/importer.h"

#include "base/error.h"
#include "base/words.h"
#include "events/members.h"
#include "import/job_table.h"
#include "import/node_table.h"
#include "trace/scalars.h"

#include <stdlib.h>

static const char *const size_names[SIZE_COUNT] = {"cpus", "mem", "gpus", "disk"};

typedef struct {
    Workload *workload;
    VEC(TableNode) kinds; /* one node of each size and model */
    Size largest;
    bool has_models;
} Fleet;

static const char *size_text(Workload *workload, const Size *size)
{
    char text[SIZE_COUNT * sizeof(ShortText)];
    char *end = text;

    for (size_t i = 0; i < SIZE_COUNT; i++)
        if (size->of[i] > 0) {
            end = g_stpcpy(g_stpcpy(end, end > text ? ";" : ""), size_names[i]);
            end = number_write_fixed(g_stpcpy(end, ":"), size->of[i], 3);
        }
    *end = '\0';
    return workload_intern(workload, text);
}

/* Share number @index of @size in @parts; none is larger than the first. Whole cpus and GPUs stay whole if each part
 * can have one. */
static Size share_of(const Size *size, uint32_t parts, uint32_t index)
{
    Size share;

    for (size_t i = 0; i < SIZE_COUNT; i++) {
        Amount units = size->of[i] / AMOUNT_UNIT;

        if ((i == SIZE_CPUS || i == SIZE_GPUS) && size->of[i] % AMOUNT_UNIT == 0 && units >= parts)
            share.of[i] = (units / parts + (index < units % parts)) * AMOUNT_UNIT;
        else if (i == SIZE_CPUS || i == SIZE_GPUS)
            share.of[i] = size->of[i] / parts + (index < size->of[i] % parts);
        else
            share.of[i] = (size->of[i] + parts - 1) / parts;
    }
    return share;
}

static void add_nodes(Fleet *fleet, const TableNode *node)
{
    AgentGroup like = {.resources = size_text(fleet->workload, &node->size),
                       .attributes = node->model ? WORDS("model", node->model) : NULL,
                       .first_host = node->name,
                       .count = node->count};

    if (workload_add_agents(fleet->workload, &like).number == node->count)
        *vec_add(fleet->kinds) = *node;
    fleet->has_models |= node->model != NULL;
    for (size_t i = 0; i < SIZE_COUNT; i++)
        fleet->largest.of[i] = MAX(fleet->largest.of[i], node->size.of[i]);
}

typedef struct {
    SimTime at;
    const TableJob *job;
    int sign;
} UsageStep;

static int compare_changes(const void *a, const void *b)
{
    const UsageStep *left = a;
    const UsageStep *right = b;

    if (left->at != right->at)
        return COMPARE(left->at, right->at);
    return left->sign != right->sign ? COMPARE(left->sign, right->sign) : COMPARE(left->job, right->job);
}

/* How many of @node the jobs filled at their peak, as they were logged. */
static double count_at_peak(const Tables *tables, const Size *node)
{
    VEC(UsageStep) changes = {0};
    double used[SIZE_COUNT] = {0};
    double peak = 1;

    VEC_EACH (job, tables->jobs) {
        *vec_add(changes) = (UsageStep){job->started, job, 1};
        *vec_add(changes) = (UsageStep){time_add(job->started, job->duration), job, -1};
    }
    vec_sort(changes, compare_changes);
    VEC_EACH (change, changes)
        for (size_t i = 0; i < SIZE_COUNT; i++) {
            used[i] += change->sign * (double)change->job->size.of[i] * change->job->tasks;
            peak = node->of[i] ? MAX(peak, used[i] / (double)node->of[i]) : peak;
        }
    vec_free(changes);
    return peak;
}

static void assume_nodes(Fleet *fleet, const Tables *tables)
{
    enum { MOST_ASSUMED = 256 };
    TableNode node = {.size.of[SIZE_CPUS] = AMOUNT_UNIT};

    VEC_EACH (job, tables->jobs) {
        Size task = share_of(&job->size, job->nodes, 0);

        for (size_t i = 0; i < SIZE_COUNT; i++)
            node.size.of[i] = MAX(node.size.of[i], (task.of[i] + AMOUNT_UNIT - 1) / AMOUNT_UNIT * AMOUNT_UNIT);
    }

    /* Small tasks would give a great many small agents, which no real cluster has, and which are slow to simulate. */
    double needed = MIN(count_at_peak(tables, &node.size), 1e9);
    Amount scale = (Amount)((needed - 1) / MOST_ASSUMED) + 1;
    for (size_t i = 0; i < SIZE_COUNT; i++)
        node.size.of[i] = (Amount)MIN((double)node.size.of[i] * (double)scale, MAX_AMOUNT * AMOUNT_UNIT);
    node.count = (uint32_t)(needed / (double)scale + 0.999999);
    add_nodes(fleet, &node);
    workload_note(fleet->workload, "Assumed equal agents that hold the largest task and add up to the jobs' peak use; "
                                   "--agents NODES.csv gives the real ones.");
}

/* The fewest parts, from the job's own number, in which it fits on @node; 0 if it never does. */
static uint32_t parts_to_fit(const TableJob *job, const TableNode *node)
{
    Amount parts = job->nodes;

    for (size_t i = 0; i < SIZE_COUNT; i++) {
        bool is_whole = (i == SIZE_CPUS || i == SIZE_GPUS) && node->size.of[i] > AMOUNT_UNIT;
        Amount room = is_whole ? node->size.of[i] / AMOUNT_UNIT * AMOUNT_UNIT : node->size.of[i];

        if (job->size.of[i] > node->size.of[i] && room == 0)
            return 0;
        if (job->size.of[i] > node->size.of[i])
            parts = MAX(parts, (job->size.of[i] + room - 1) / room);
    }
    return parts <= MAX_TASKS_PER_JOB ? (uint32_t)parts : 0;
}

static uint32_t fewest_parts(const Fleet *fleet, const TableJob *job, char **models)
{
    uint32_t fewest = 0;

    VEC_EACH (node, fleet->kinds) {
        bool is_accepted = !models || (node->model && g_strv_contains((const char *const *)models, node->model));
        uint32_t parts = is_accepted ? parts_to_fit(job, node) : 0;

        fewest = parts && (!fewest || parts < fewest) ? parts : fewest;
    }
    return fewest;
}

static const char *pattern_of(Workload *workload, char **models)
{
    g_autoptr(GString) pattern = g_string_new(NULL);

    for (char **model = models; *model; model++) {
        g_autofree char *escaped = g_regex_escape_string(*model, -1);

        g_string_append(g_string_append(pattern, model == models ? "" : "|"), escaped);
    }
    return workload_intern(workload, pattern->str);
}

/* One entry for each run of equal shares. */
static void add_shares(Workload *workload, const TableJob *job, uint32_t parts, ImportedJob entry)
{
    for (uint32_t first = 0, next = 1; first < parts; first = next++) {
        Size share = share_of(&job->size, parts, first);

        for (; next < parts; next++) {
            Size other = share_of(&job->size, parts, next);

            if (memcmp(&share, &other, sizeof share) != 0)
                break;
        }
        entry.resources = size_text(workload, &share);
        entry.cpus = amount_to_double(share.of[SIZE_CPUS]);
        entry.tasks = (next - first) * job->tasks;
        if (*entry.resources)
            workload_add_job(workload, entry);
    }
}

static bool add_job(const Fleet *fleet, TableJob *job, GError **error)
{
    Workload *workload = fleet->workload;
    g_auto(GStrv) models = job->models && fleet->has_models ? g_strsplit(job->models, "|", -1) : NULL;
    ImportedFramework *framework = workload_get_framework(workload, job->framework);

    for (const int *part = (const int[]){SIZE_MEM, SIZE_DISK, -1}; *part >= 0; part++)
        if (job->size.of[*part] > 0 && fleet->largest.of[*part] == 0)
            return fail_input(error,
                              "%s:%u:1: this job asks for %s, which no node has; add --agent-column %s=NAME, or leave "
                              "it out with --column %s=",
                              job->file, job->line, size_names[*part], size_names[*part], size_names[*part]);

    uint32_t parts = fewest_parts(fleet, job, models);
    if (parts == 0 || (uint64_t)parts * job->tasks > MAX_TASKS_PER_JOB)
        return fail_input(error, "%s:%u:1: no node can run this job (%s%s%s); add such a node, or remove the row",
                          job->file, job->line, size_text(workload, &job->size), models ? " on " : "",
                          models ? job->models : "");
    if (parts > job->nodes)
        workload_tally(workload, "Assumed several equal tasks for # job(s) too large for one node", job->line);
    if (job->models && !models)
        workload_tally(workload, "Skipped the GPU model of # job(s), as the nodes have none", job->line);
    framework->suppresses = true;
    /* Or Mesos would keep the agents with GPUs from those who ask for none. */
    framework->capabilities = fleet->largest.of[SIZE_GPUS] ? CAPABLE_OF_GPUS : 0;
    add_shares(workload, job, parts,
               (ImportedJob){.framework = framework,
                             .role = job->role,
                             .models = models ? pattern_of(workload, models) : NULL,
                             .submitted = job->submitted,
                             .duration = job->duration});
    return true;
}

static bool convert(Tables *tables, Fleet *fleet, const LogExcerpt *excerpt, GError **error)
{
    Workload *workload = fleet->workload;

    VEC_EACH (node, tables->nodes)
        add_nodes(fleet, node);
    if (tables->nodes.count == 0)
        assume_nodes(fleet, tables);
    VEC_EACH (job, tables->jobs)
        if (!add_job(fleet, job, error))
            return false;
    workload_note_tallies(workload);
    workload_note(workload, "Assumed that frameworks suppress when idle, that a job's tasks start independently, and "
                            "that the clock starts at the first submission; logged waits are not used.");
    return workload_apply_excerpt(workload, workload_first_submission(workload), excerpt, error);
}

bool import_csv(char **paths, const ImportOptions *options, Workload *workload, GError **error)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    Tables tables = {.jobs_by_id = by_id, .first = TIME_FOREVER};
    Fleet fleet = {.workload = workload};
    bool done = true;

    workload->description = "Imported from a table of jobs.";
    for (; done && *paths; paths++)
        done = job_table_read(*paths, options, &tables, workload, error);
    done = done && (!options->agents || node_table_read(options->agents, options, &tables, workload, error)) &&
           convert(&tables, &fleet, &options->excerpt, error);
    vec_free(tables.jobs);
    vec_free(tables.nodes);
    vec_free(fleet.kinds);
    return done;
}
