#include "trace/keys.h"

#include "resources/text.h"

static bool read_volume(Reader *reader, const Yaml *node, const Field *field G_GNUC_UNUSED, void *out)
{
    const char *text = reader_text(reader, node);
    const Kind *kind;
    const Resources **disk = out;

    return text && reader_check(reader, node, (*disk = item_parse(reader->pool, "disk", text, &kind, reader->error))) &&
           ((*disk != NO_RESOURCES && kind->type == VALUE_SCALAR) ||
            reader_fail(reader, node, "a volume needs a size above 0, such as 10GB"));
}

static bool check_timing(Reader *reader, const Yaml *node, const JobSpec *job)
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
    return job->backlog <= MAX_TASKS_PER_JOB ||
           reader_fail(reader, yaml_get(node, "backlog"), "this is past the limit of %d; use fewer", MAX_TASKS_PER_JOB);
}

static bool check_demand(Reader *reader, const Yaml *node, const JobSpec *job)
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
    if (job->reserve && traits & TRAIT_REVOCABLE)
        return reader_fail(reader, yaml_place(node, "resources"),
                           "revocable resources cannot be reserved; ask for ordinary ones");
    return true;
}

static bool finish_job(Reader *reader, const Yaml *node, void *out)
{
    JobSpec *job = out;

    job->source = node;
    job->reserve |= job->volume != NULL;
    if (yaml_get(node, "backlog"))
        job->tasks.constant = job->backlog;
    return check_timing(reader, node, job) && check_demand(reader, node, job);
}

#define KEY(key, member, type, fallback, help)                                                                         \
    {                                                                                                                  \
        key, &(type), offsetof(JobSpec, member), fallback, help                                                        \
    }
static const FieldType type_volume = {.name = "size", .read = read_volume};

const Schema job_schema = {
    "a job",
    sizeof(JobSpec),
    (const Field[]){
        KEY("at", at, type_time, NULL, "When it is submitted. Default: its framework's start"),
        KEY("tasks", tasks, type_drawn_count, "1", "Drawn for each job"),
        KEY("resources", demand, type_demand, REQUIRED, "Of one task; drawn for each job. `ports: 2` is any two ports"),
        KEY("duration", duration, type_drawn_time, REQUIRED, "Drawn for each task. `forever` makes a service"),
        KEY("every", arrivals.every, type_drawn_time, NULL,
            "The time between jobs; the first comes one draw after `from`"),
        KEY("backlog", backlog, type_count, NULL,
            "In place of `tasks`: keeps so many waiting, and withdraws them at `until`"),
        KEY("from", arrivals.from, type_time, NULL, "When `every` or `backlog` begins. Default: its framework's start"),
        KEY("until", arrivals.until, type_span, "forever", "When it ends"),
        KEY("profile", arrivals.profile, type_profile_name, NULL, "Shapes the rate of `every`"),
        KEY("role", role, type_role, NULL, "One of its framework's roles. Default: any of them"),
        KEY("constraints", constraints, type_constraint_group, NULL,
            "The framework declines agents that do not meet them all"),
        KEY("give_up", give_up, type_span, "forever", "This long after submission, its waiting tasks are abandoned"),
        KEY("reserve", reserve, type_flag, "false", "Each task first reserves its resources, and restarts only there"),
        KEY("volume", volume, type_volume, NULL, "Each task also makes a persistent volume. Implies `reserve`"),
        KEY("running_on", running_on, type_name, NULL, "Its tasks are already running on this agent at time 0"),
        KEY("name", name, type_name, NULL, "For `--set` to pick it by"),
        {0},
    },
    finish_job,
};
