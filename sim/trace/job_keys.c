#include "trace/keys.h"

#include "resources/text.h"

/* A job as it is read, before its parts are shared. */
typedef struct {
    JobSpec spec;
    Arrivals arrivals;
    DemandSpec demand;
    const char *running_on;
} JobKeys;

static bool read_volume(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    const char *text = reader_text(reader, node);
    const Kind *kind;
    const Resources **disk = out;

    return text && reader_check(reader, node, (*disk = item_parse(reader->pool, "disk", text, &kind, reader->error))) &&
           ((*disk != NO_RESOURCES && kind->type == VALUE_SCALAR) ||
            reader_fail(reader, node, "a volume needs a size above 0, such as 10GB"));
}

static bool check_timing(Reader *reader, const Yaml *node, const JobKeys *job)
{
    static const char *const clashes[][3] = {
        {"at", "every", "use 'from' to say when the jobs begin"},
        {"at", "backlog", "use 'from' to say when the backlog begins"},
        {"tasks", "backlog", "a backlog says how many tasks wait"},
        {"every", "backlog", "a backlog refills itself"},
    };

    if (!yaml_get(node, "every") && !yaml_get(node, "backlog")) {
        const Yaml *stray = job->arrivals.until != TIME_FOREVER ? yaml_get(node, "until") : yaml_get(node, "from");

        return !stray || reader_fail_key(reader, stray,
                                         "'%s' goes with 'every' or 'backlog'; for a single job use 'at'", stray->key);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(clashes); i++)
        if (yaml_get(node, clashes[i][0]) && yaml_get(node, clashes[i][1]))
            return reader_fail_key(reader, yaml_get(node, clashes[i][0]),
                                   "'%s' cannot stand beside '%s'; remove it: %s", clashes[i][0], clashes[i][1],
                                   clashes[i][2]);
    return job->spec.backlog <= MAX_TASKS_PER_JOB ||
           reader_fail(reader, yaml_get(node, "backlog"), "this is past the limit of %d; use fewer", MAX_TASKS_PER_JOB);
}

static bool check_demand(Reader *reader, const Yaml *node, const JobKeys *job)
{
    unsigned traits = job->demand.fixed->traits;

    for (uint32_t i = 0; i < job->demand.drawn.count; i++)
        traits |= job->demand.drawn.at[i].kind->traits;
    if (job->demand.fixed == NO_RESOURCES && job->demand.drawn.count == 0)
        return reader_fail(reader, yaml_place(node, "resources"),
                           "a task must ask for something; write it like {cpus: 1, mem: 1GB}");
    if (traits & (TRAIT_RESERVED | TRAITS_INDIVISIBLE))
        return reader_fail(
            reader, yaml_place(node, "resources"),
            "a task asks for amounts, and takes reserved ones first by itself; leave out the reservation, "
            "mount or volume");
    if (job->spec.reserve && traits & TRAIT_REVOCABLE)
        return reader_fail(reader, yaml_place(node, "resources"),
                           "revocable resources cannot be reserved; ask for ordinary ones");
    return true;
}

static bool fit_to_framework(Reader *reader, const Yaml *node, const FrameworkSpec *framework, JobKeys *job)
{
    const RolePath *role = job->spec.role;
    bool can_reserve = false;

    if (job->arrivals.from == TIME_UNSET)
        job->arrivals.from = yaml_get(node, "every") || job->spec.backlog ? framework->start : 0;
    if (job->spec.at == TIME_UNSET)
        job->spec.at = job->spec.backlog ? job->arrivals.from : framework->start;
    if (role && !role_list_has(&framework->roles, role))
        return reader_fail(reader, yaml_get(node, "role"),
                           "its framework does not have the role %s; add it to the framework's roles", role->text);
    for (uint32_t i = 0; job->spec.reserve && i < framework->roles.count; i++) {
        can_reserve |= !role_is_default(framework->roles.at[i]) && (!role || role == framework->roles.at[i]);
        if (strpbrk(framework->roles.at[i]->text, ",;()[]"))
            return reader_fail(reader, node,
                               "the role %s cannot be written in a reservation; leave , ; and brackets out of its name",
                               framework->roles.at[i]->text);
    }
    if (job->spec.reserve && !can_reserve)
        return reader_fail(reader, node, "nothing can be reserved for the role *; give the framework a role");
    return arrivals_finish(reader, node, &job->arrivals);
}

static const DemandSpec *keep_demand(const Reader *reader, const DemandSpec *demand)
{
    GHashTable *shared = ((Trace *)reader->context)->fixed_demands;
    DemandSpec *kept = demand->drawn.count ? NULL : g_hash_table_lookup(shared, demand->fixed);

    if (kept)
        return kept;
    kept = memcpy(arena_array(reader->pool->arena, DemandSpec, 1), demand, sizeof *demand);
    if (demand->drawn.count == 0)
        g_hash_table_insert(shared, (Resources *)demand->fixed, kept);
    return kept;
}

bool job_read(Reader *reader, const Yaml *source, const FrameworkSpec *framework, JobSpec *job)
{
    static const Arrivals once = {.until = TIME_FOREVER};
    Arena *arena = reader->pool->arena;
    YamlRoom room;
    const Yaml *node = yaml_open(source, &room);
    JobKeys keys = {.spec = {.source = source, .at = TIME_UNSET}, .arrivals.from = TIME_UNSET};

    if (!schema_read(reader, node, &job_schema, &keys))
        return false;

    bool has_backlog = yaml_get(node, "backlog");
    keys.spec.reserve |= keys.spec.volume != NULL;
    if (has_backlog)
        keys.spec.tasks.constant = keys.spec.backlog;
    if (!check_timing(reader, node, &keys) || !check_demand(reader, node, &keys) ||
        !fit_to_framework(reader, node, framework, &keys))
        return false;
    *job = keys.spec;
    job->demand = keep_demand(reader, &keys.demand);
    job->arrivals = has_backlog || keys.arrivals.repeats
                        ? memcpy(arena_array(arena, Arrivals, 1), &keys.arrivals, sizeof keys.arrivals)
                        : &once;
    if (keys.running_on) {
        job->placed = arena_array(arena, Placed, 1);
        job->placed->agent_name = keys.running_on;
    }
    return true;
}

#define KEY(key, member, type, fallback, help)                                                                         \
    {                                                                                                                  \
        key, &(type), offsetof(JobKeys, member), fallback, help                                                        \
    }
static const FieldType type_volume = {.name = "size", .read = read_volume};

const Schema job_schema = {
    "a job",
    sizeof(JobKeys),
    (const Field[]){
        KEY("at", spec.at, type_time, NULL, "When it is submitted. Default: its framework's start"),
        KEY("tasks", spec.tasks, type_drawn_count, "1", "Drawn for each job"),
        KEY("resources", demand, type_demand, REQUIRED, "Of one task; drawn for each job. `ports: 2` is any two ports"),
        KEY("duration", spec.duration, type_drawn_time, REQUIRED, "Drawn for each task. `forever` makes a service"),
        KEY("every", arrivals.every, type_drawn_time, NULL,
            "The time between jobs; the first comes one draw after `from`"),
        KEY("backlog", spec.backlog, type_count, NULL,
            "In place of `tasks`: keeps so many waiting, and withdraws them at `until`"),
        KEY("from", arrivals.from, type_time, NULL, "When `every` or `backlog` begins. Default: its framework's start"),
        KEY("until", arrivals.until, type_span, "forever", "When it ends"),
        KEY("profile", arrivals.profile, type_profile_name, NULL, "Shapes the rate of `every`"),
        KEY("role", spec.role, type_role, NULL, "One of its framework's roles. Default: any of them"),
        KEY("constraints", spec.constraints, type_constraint_group, NULL,
            "The framework declines agents that do not meet them all"),
        KEY("give_up", spec.give_up, type_span, "forever",
            "This long after submission, its waiting tasks are abandoned"),
        KEY("reserve", spec.reserve, type_flag, "false",
            "Each task first reserves its resources, and restarts only there"),
        KEY("volume", spec.volume, type_volume, NULL, "Each task also makes a persistent volume. Implies `reserve`"),
        KEY("running_on", running_on, type_name, NULL, "Its tasks are already running on this agent at time 0"),
        KEY("name", spec.name, type_name, NULL, "For `--set` to pick it by, and for `tasks.csv` and `jobs.csv`"),
        {0},
    },
    NULL,
};
