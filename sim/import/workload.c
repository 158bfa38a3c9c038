/* From logged jobs to a trace: a framework for each user, a role for each group, a task for each processor. */
#include "import/workload.h"

#include "base/error.h"
#include "base/words.h"
#include "yaml/document.h"

#include <stdlib.h>

enum { MOST_DEFAULT_AGENTS = 32 };

void workload_clear(Workload *workload)
{
    vec_free(workload->jobs);
    g_string_free(workload->notes, TRUE);
}

static int compare_jobs(const void *a, const void *b)
{
    const LoggedJob *left = a;
    const LoggedJob *right = b;

    if (left->user != right->user)
        return COMPARE(left->user, right->user);
    return left->submitted != right->submitted ? COMPARE(left->submitted, right->submitted)
                                               : COMPARE(left->order, right->order);
}

static ShortText name_of(const char *kind, int64_t number)
{
    ShortText name;

    g_snprintf(name.text, sizeof name.text, "%s-%s", kind, number < 0 ? "unknown" : number_fixed(number, 0).text);
    return name;
}

/* Appends the framework of the user of @first, and returns the next user's first job. */
static const LoggedJob *append_framework(GString *out, const LoggedJob *first, const LoggedJob *end, SimTime origin)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GString) roles = g_string_new(NULL);
    const LoggedJob *last = first;

    for (; last < end && last->user == first->user; last++)
        if (g_hash_table_add(groups, (int64_t *)&last->group))
            g_string_append_printf(roles, "%s%s", roles->len ? ", " : "", name_of("group", last->group).text);

    bool has_several = g_hash_table_size(groups) > 1;
    g_string_append_printf(out, has_several ? "  - name: %s\n    roles: [%s]\n" : "  - name: %s\n    role: %s\n",
                           name_of("user", first->user).text, roles->str);
    g_string_append(out, "    suppress: true\n    jobs:\n");
    for (const LoggedJob *job = first; job < last; job++) {
        g_string_append(g_string_append(out, "      - {at: "), time_exact(job->submitted - origin).text);
        g_string_append(g_string_append(out, ", tasks: "), number_fixed(job->processors, 0).text);
        g_string_append(g_string_append(out, ", resources: \"cpus:1\", duration: "), time_exact(job->duration).text);
        if (has_several)
            g_string_append(g_string_append(out, ", role: "), name_of("group", job->group).text);
        g_string_append(out, "}\n");
    }
    return last;
}

static void append_agents(GString *out, uint64_t processors, uint32_t agents)
{
    const uint64_t counts[] = {agents - processors % agents, processors % agents};

    g_string_append(out, "agents:\n");
    for (uint64_t extra = 0; extra < 2 && counts[extra] > 0; extra++)
        g_string_append_printf(
            out, "  - {name: %s, count: %" G_GUINT64_FORMAT ", resources: {cpus: %" G_GUINT64_FORMAT "}}\n",
            extra ? "large-node" : "node", counts[extra], processors / agents + extra);
}

static void append_head(GString *out, const Workload *workload, const char *name)
{
    g_auto(GStrv) lines = g_strsplit(workload->notes->str, "\n", -1);

    for (char **line = lines; **line; line++)
        g_string_append_printf(out, "# %s\n", *line);
    g_string_append(out, "name: ");
    yaml_append_text(out, &(Yaml){.type = NODE_TEXT, .quoted = true, .text = name}, true);
    g_string_append(out, "\ndescription: Imported from a Standard Workload Format log.\n");
}

/* Where the trace's clock starts in the log's. Times this late are dates, not offsets. */
static SimTime find_origin(Workload *workload)
{
    SimTime first = TIME_FOREVER;

    VEC_EACH (job, workload->jobs)
        first = MIN(first, job->submitted);
    if (first < 10 * 365 * TIME_DAY)
        return 0;
    g_string_append_printf(workload->notes, "Assumed that submit times are dates: time 0 is the first, %s.\n",
                           time_exact(first).text);
    return first;
}

static uint64_t choose_processors(Workload *workload, const ImportOptions *options)
{
    uint64_t widest = 0;

    if (options->processors || workload->processors)
        return options->processors ? options->processors : workload->processors;
    VEC_EACH (job, workload->jobs)
        widest = MAX(widest, job->processors);
    g_string_append(
        workload->notes,
        "Assumed a machine as wide as the widest job, as the header has no MaxProcs; --processors changes that.\n");
    return widest;
}

bool workload_write_trace(Workload *workload, const ImportOptions *options, GString *out, GError **error)
{
    uint64_t processors = choose_processors(workload, options);
    uint32_t agents = options->agents ? options->agents : (uint32_t)MIN(processors, MOST_DEFAULT_AGENTS);
    SimTime origin = find_origin(workload);
    const LoggedJob *end = workload->jobs.at + workload->jobs.count;
    g_autoptr(GString) frameworks = g_string_new("frameworks:\n");
    uint32_t users = 0;
    uint64_t tasks = 0;

    if (agents == 0 || agents > processors)
        return fail_input(error, "--agents %u: there are only %s processors; ask for no more agents than that", agents,
                          number_grouped(processors).text);
    VEC_EACH (job, workload->jobs) {
        tasks += job->processors;
        if (job->submitted - origin > TIME_LIMIT || tasks > MAX_TASKS)
            return fail_input(error, "%s: the log is past the limit of %d years or %d tasks; import a part of it",
                              options->name, MAX_YEARS, MAX_TASKS);
    }
    vec_sort(workload->jobs, compare_jobs);
    for (const LoggedJob *job = workload->jobs.at; job < end; users++)
        job = append_framework(frameworks, job, end, origin);

    g_string_append_printf(workload->notes,
                           "Made %s framework%s (one a user, suppressing when idle, with a role for each group) and %s "
                           "task%s (one a processor).\n"
                           "Assumed %s processor%s in %s agent%s, and no need for memory.\n"
                           "Assumed that a job's tasks start independently, and that a job is ready when submitted; "
                           "logged waits are not used.\n",
                           number_grouped(users).text, words_plural(users), number_grouped(tasks).text,
                           words_plural((double)tasks), number_grouped(processors).text,
                           words_plural((double)processors), number_grouped(agents).text, words_plural(agents));
    append_head(out, workload, options->name);
    append_agents(out, processors, agents);
    g_string_append_len(out, frameworks->str, (gssize)frameworks->len);
    return true;
}
