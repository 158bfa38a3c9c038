/* From a workload to the text of a trace. */
#include "import/workload.h"

#include "base/error.h"
#include "yaml/document.h"

#include <stdlib.h>

void trace_append_text(GString *out, const char *text)
{
    static const char *const keywords[] = {"null", "true", "false", "yes", "no", "on", "off", "y", "n", NULL};
    bool is_word = g_ascii_isalpha(*text) && words_find(keywords, text) < 0 && !strpbrk(text, ",:?[]{}");

    yaml_append_text(out, &(Yaml){.type = NODE_TEXT, .quoted = !is_word, .text = text}, true);
}

static void append_key(GString *out, const char *lead, const char *text)
{
    trace_append_text(g_string_append(out, lead), text);
}

/* node-a to node-z, then node-aa. Digits would run into the numbers of the copies. */
static const char *make_up_name(Workload *workload, uint32_t index)
{
    g_autoptr(GString) name = g_string_new(NULL);

    if (workload->agents->len == 1)
        return "node";
    for (index++; index > 0; index = (index - 1) / 26)
        g_string_prepend_c(name, (char)('a' + (index - 1) % 26));
    return workload_intern(workload, g_string_prepend(name, "node-")->str);
}

static void append_agent_name(GString *out, AgentPlace place)
{
    g_string_append_printf(out, "%s-%0*u", place.group->name, number_width(place.group->count), place.number);
}

static void append_agents(GString *out, Workload *workload)
{
    g_autoptr(GString) events = g_string_new(NULL);

    g_string_append(out, "agents:\n");
    for (uint32_t i = 0; i < workload->agents->len; i++) {
        AgentGroup *group = workload->agents->pdata[i];

        if (!group->name)
            group->name = make_up_name(workload, i);
        g_string_append_printf(out, "  - {name: %s, count: %u", group->name, group->count);
        append_key(out, ", resources: ", group->resources);
        g_string_append_printf(out, "%s}", group->more ? group->more : "");
        if (group->first_host)
            g_string_append_printf(out, "  # %s%s", group->first_host, group->count > 1 ? " and its like" : "");
        g_string_append_c(out, '\n');
        for (uint32_t number = 1; group->is_inactive && number <= group->count; number++) {
            append_agent_name(g_string_append(events, "  - {at: 0s, deactivate_agent: {name: "),
                              (AgentPlace){group, number});
            g_string_append(events, "}}\n");
        }
    }
    if (events->len > 0)
        g_string_append(g_string_append(out, "events:\n"), events->str);
}

static void append_job(GString *out, const ImportedJob *job)
{
    if (job->running_on.group)
        append_agent_name(g_string_append(out, "      - {running_on: "), job->running_on);
    else
        g_string_append(g_string_append(out, "      - {at: "), time_exact(job->submitted).text);
    g_string_append(g_string_append(out, ", tasks: "), number_fixed(job->tasks, 0).text);
    append_key(out, ", resources: ", job->resources);
    g_string_append(g_string_append(out, ", duration: "),
                    job->duration == TIME_FOREVER ? "forever" : time_exact(job->duration).text);
    if (job->framework->roles->len > 1)
        append_key(out, ", role: ", job->role);
    g_string_append(g_string_append(out, job->more ? job->more : ""), "}\n");
}

static void append_framework(GString *out, ImportedFramework *framework, const ImportedJob *jobs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        framework_add_role(framework, jobs[i].role);

    bool has_several = framework->roles->len > 1;
    append_key(out, "  - name: ", framework->name);
    for (uint32_t i = 0; i < framework->roles->len; i++)
        append_key(out, i > 0 ? ", " : has_several ? "\n    roles: [" : "\n    role: ", framework->roles->pdata[i]);
    g_string_append(g_string_append(out, has_several ? "]\n" : "\n"), framework->settings);
    if (count == 0)
        return;
    if (framework->is_passing)
        g_string_append_printf(out, "    start: %s\n    stop: done\n", time_exact(jobs->submitted).text);
    g_string_append(out, "    jobs:\n");
    for (uint32_t i = 0; i < count; i++)
        append_job(out, &jobs[i]);
}

static int compare_frameworks(const ImportedFramework *a, const ImportedFramework *b)
{
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->index, b->index);
}

static int compare_listed_frameworks(const void *a, const void *b)
{
    return compare_frameworks(*(ImportedFramework *const *)a, *(ImportedFramework *const *)b);
}

static int compare_jobs(const void *a, const void *b)
{
    const ImportedJob *left = a;
    const ImportedJob *right = b;

    if (left->framework != right->framework)
        return compare_frameworks(left->framework, right->framework);
    return left->submitted != right->submitted ? COMPARE(left->submitted, right->submitted)
                                               : COMPARE(left->order, right->order);
}

/* Returns how many it wrote. */
static uint32_t append_frameworks(GString *out, Workload *workload)
{
    uint32_t written = 0;

    vec_sort(workload->jobs, compare_jobs);
    g_ptr_array_sort(workload->frameworks, compare_listed_frameworks);
    g_string_append(out, "frameworks:\n");
    for (uint32_t i = 0, next = 0; i < workload->frameworks->len; i++) {
        ImportedFramework *framework = workload->frameworks->pdata[i];
        uint32_t first = next;

        while (next < workload->jobs.count && workload->jobs.at[next].framework == framework)
            next++;
        if (next > first || framework->is_standing) {
            append_framework(out, framework, next > first ? &workload->jobs.at[first] : NULL, next - first);
            written++;
        }
    }
    if (written == 0)
        g_string_append(out, "  []\n");
    return written;
}

static void prepend_notes(GString *out, const Workload *workload)
{
    g_auto(GStrv) lines = g_strsplit(workload->notes->str, "\n", -1);
    g_autoptr(GString) comments = g_string_new(NULL);

    for (char **line = lines; **line; line++)
        g_string_append_printf(comments, "# %s\n", *line);
    g_string_prepend(out, comments->str);
}

bool workload_write_trace(Workload *workload, GString *out, GError **error)
{
    uint64_t tasks = 0;
    uint64_t agents = 0;

    VEC_EACH (job, workload->jobs)
        tasks += job->tasks;
    for (uint32_t i = 0; i < workload->agents->len; i++)
        agents += ((AgentGroup *)workload->agents->pdata[i])->count;
    if (tasks > MAX_TASKS || agents > MAX_AGENTS || workload->frameworks->len > MAX_FRAMEWORKS)
        return fail_input(error, "%s: past the limit of %d tasks, %d agents or %d frameworks; import a part of it",
                          workload->name, MAX_TASKS, MAX_AGENTS, MAX_FRAMEWORKS);
    append_key(out, "name: ", workload->name);
    g_string_append_printf(out, "\ndescription: %s\n%s", workload->description, workload->settings->str);
    append_agents(out, workload);

    uint32_t frameworks = append_frameworks(out, workload);
    g_auto(GStrv) lookalikes = lookalikes_dup_sentences(workload->names);
    for (char **sentence = lookalikes; *sentence; sentence++)
        workload_note(workload, "%s", *sentence);
    workload_note(workload, "Made %s agent%s, %s framework%s and %s task%s.", number_grouped(agents).text,
                  words_plural((double)agents), number_grouped(frameworks).text, words_plural(frameworks),
                  number_grouped(tasks).text, words_plural((double)tasks));
    prepend_notes(out, workload);
    return true;
}
