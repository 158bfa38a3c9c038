#include "explain/answer.h"

#include "base/quote.h"
#include "base/words.h"
#include "report/grid.h"
#include "report/overview.h"
#include "resources/text.h"

#include <stdlib.h>

enum { MOST_NAMED = 6, MOST_CULPRITS = 12, MOST_GROUPS = 30 };

typedef struct {
    Cause cause;
    SimTime time;
} Part;

static int compare_parts(const void *a, const void *b)
{
    const Part *left = a;
    const Part *right = b;

    return left->time != right->time ? COMPARE(right->time, left->time) : COMPARE(left->cause, right->cause);
}

static double part_of_wait(const Inquiry *inquiry, double seconds)
{
    return seconds / time_seconds(inquiry->waited);
}

static void append_names(GString *out, const GArray *culprits, bool passed)
{
    unsigned count = 0;

    for (guint i = 0; i < culprits->len; i++)
        if (g_array_index(culprits, Culprit, i).seconds[passed] > 0 && count++ < MOST_NAMED)
            g_string_append_printf(out, "%s%s", count == 1 ? " (" : ", ", g_array_index(culprits, Culprit, i).name);
    if (count > MOST_NAMED)
        g_string_append_printf(out, " and %u more", count - MOST_NAMED);
    g_string_append(out, count ? ")" : "");
}

static void append_culprits(GString *out, const Inquiry *inquiry, const GArray *culprits)
{
    g_autoptr(Grid) grid =
        grid_new((const char *const[]){"in its way", "sat on offers", "passed them round", "part", NULL});

    for (guint i = 0; i < MIN(culprits->len, MOST_CULPRITS); i++) {
        const Culprit *culprit = &g_array_index(culprits, Culprit, i);

        grid_cell(grid, "%s", culprit->name);
        grid_cell(grid, "%s", time_rounded(time_round(culprit->seconds[0] * 1e9)).text);
        grid_cell(grid, "%s", time_rounded(time_round(culprit->seconds[1] * 1e9)).text);
        grid_cell(grid, "%s", percent_text(part_of_wait(inquiry, culprit->seconds[0] + culprit->seconds[1])).text);
    }
    if (culprits->len > 0)
        grid_append(g_string_append_c(out, '\n'), grid);
    if (culprits->len > MOST_CULPRITS)
        g_string_append_printf(out, "and %u more; --json lists all\n", culprits->len - MOST_CULPRITS);
}

static void append_words(GString *out, const Inquiry *inquiry, const Part *parts, const GArray *culprits,
                         const char *command)
{
    g_autoptr(Grid) grid = grid_new((const char *const[]){"cause", "time", "part", NULL});
    Cause main_cause = parts[0].cause;
    const char *when = inquiry->judge.recording->facts.settings.warmup > 0 ? " after the warm-up" : "";

    if (inquiry->waited == 0) {
        g_string_append_printf(out, "%s never had to wait%s.\n", inquiry->name, when);
        return;
    }
    g_string_append_printf(out, "%s waited mostly because %s", inquiry->name, cause_texts[main_cause].because);
    if (main_cause == CAUSE_HELD || main_cause == CAUSE_PASSED_ROUND)
        append_names(out, culprits, main_cause == CAUSE_PASSED_ROUND);
    g_string_append_printf(out, ".\nThat is %s of the %s in which it had a task waiting%s.\n\n",
                           percent_text(part_of_wait(inquiry, time_seconds(parts[0].time))).text,
                           time_rounded(inquiry->waited).text, when);
    for (size_t i = 0; i < CAUSES && parts[i].time > 0; i++) {
        grid_cell(grid, "%s", cause_texts[parts[i].cause].label);
        grid_cell(grid, "%s", time_rounded(parts[i].time).text);
        grid_cell(grid, "%s", percent_text(part_of_wait(inquiry, time_seconds(parts[i].time))).text);
    }
    grid_append(out, grid);
    append_culprits(out, inquiry, culprits);
    g_string_append_printf(out, "\nThe likely remedy is to %s. To test that:\n  %s\n", cause_texts[main_cause].remedy,
                           command);
}

static void append_json(GString *out, const Inquiry *inquiry, const Part *parts, const GArray *culprits,
                        const char *command)
{
    append_quoted(g_string_append(out, "{\"framework\": "), inquiry->name);
    g_string_append_printf(out, ", \"waited\": %s, \"causes\": [", time_exact(inquiry->waited).text);
    for (size_t i = 0; i < CAUSES && parts[i].time > 0; i++)
        g_string_append_printf(out, "%s{\"cause\": \"%s\", \"seconds\": %s}", i ? ", " : "",
                               cause_texts[parts[i].cause].key, time_exact(parts[i].time).text);
    g_string_append(out, "], \"others\": [");
    for (guint i = 0; i < culprits->len; i++) {
        const Culprit *culprit = &g_array_index(culprits, Culprit, i);

        append_quoted(g_string_append(out, i ? ", {\"name\": " : "{\"name\": "), culprit->name);
        g_string_append_printf(out, ", \"held\": %.9g, \"passed_round\": %.9g}", culprit->seconds[0],
                               culprit->seconds[1]);
    }
    g_string_append_c(out, ']');
    if (command)
        append_quoted(g_string_append(out, ", \"command\": "), command);
    g_string_append(out, "}\n");
}

void answer_append(GString *out, const Inquiry *inquiry, const char *trace_path, bool as_json)
{
    g_autoptr(GArray) culprits = inquiry_dup_culprits(inquiry);
    Part parts[CAUSES];

    for (Cause cause = 0; cause < CAUSES; cause++)
        parts[cause] = (Part){cause, inquiry->by_cause[cause]};
    qsort(parts, CAUSES, sizeof *parts, compare_parts);

    const __typeof__(inquiry->samples[0]) *sample = &inquiry->samples[parts[0].cause];
    Case known = {
        &inquiry->judge.recording->facts, trace_path, sample->framework, sample->role, sample->owner, sample->demand};
    g_autofree char *command = inquiry->waited > 0 ? cause_dup_command(parts[0].cause, &known) : NULL;
    (as_json ? append_json : append_words)(out, inquiry, parts, culprits, command);
}

typedef struct {
    Verdict verdict;
    AgentId agent;
} AgentVerdict;

static int compare_reasons(const AgentVerdict *left, const AgentVerdict *right)
{
    return left->verdict.cause != right->verdict.cause ? COMPARE(right->verdict.cause, left->verdict.cause)
                                                       : COMPARE(left->verdict.culprit, right->verdict.culprit);
}

static int compare_verdicts(const void *a, const void *b)
{
    int order = compare_reasons(a, b);

    return order ? order : COMPARE(((const AgentVerdict *)a)->agent, ((const AgentVerdict *)b)->agent);
}

static const char *label_on_agent(Cause cause)
{
    static const char *const labels[CAUSES] = {
        [CAUSE_NO_AGENT] = "not active", [CAUSE_VOLUME_AWAY] = "its volume is on another agent", [CAUSE_FULL] = "full"};

    return labels[cause] ? labels[cause] : cause_texts[cause].label;
}

static void append_group(GString *out, const Recording *recording, const AgentVerdict *first, uint32_t count,
                         bool as_json)
{
    const char *culprit =
        first->verdict.culprit == NO_ID ? NULL : recording_framework(recording, first->verdict.culprit)->name;

    if (as_json) {
        g_string_append_printf(out, "{\"cause\": \"%s\"", cause_texts[first->verdict.cause].key);
        if (culprit)
            append_quoted(g_string_append(out, ", \"other\": "), culprit);
        for (uint32_t i = 0; i < count; i++)
            append_quoted(g_string_append(out, i ? ", " : ", \"agents\": ["),
                          recording_agent_name(recording, first[i].agent));
        g_string_append(out, "]}");
        return;
    }
    g_string_append_printf(out, "%s agent%s: %s%s%s%s:", number_grouped(count).text, words_plural(count),
                           label_on_agent(first->verdict.cause), culprit ? " (" : "", culprit ? culprit : "",
                           culprit ? ")" : "");
    for (uint32_t i = 0; i < MIN(count, MOST_NAMED); i++)
        g_string_append_printf(out, " %s", recording_agent_name(recording, first[i].agent));
    g_string_append(out, count > MOST_NAMED ? " ...\n" : "\n");
}

static void append_groups(GString *out, Inquiry *inquiry, const JobState *job, SimTime time, bool as_json)
{
    const Recording *recording = inquiry->judge.recording;
    VEC(AgentVerdict) all = {0};
    uint32_t next = 0;

    for (AgentId id = 0; id < recording->state.agents.count; id++)
        if (recording->state.agents.at[id].present)
            *vec_add(all) = (AgentVerdict){inquiry_verdict(inquiry, job, id, time), id};
    vec_sort(all, compare_verdicts);
    for (uint32_t groups = 0; next < all.count && (as_json || groups < MOST_GROUPS); groups++) {
        uint32_t first = next;

        while (next < all.count && compare_reasons(&all.at[first], &all.at[next]) == 0)
            next++;
        append_group(g_string_append(out, as_json && first ? ", " : ""), recording, &all.at[first], next - first,
                     as_json);
    }
    if (next < all.count)
        g_string_append_printf(out, "and %s more agents; --json lists all\n", number_grouped(all.count - next).text);
    vec_free(all);
}

void answer_append_moment(GString *out, Inquiry *inquiry, SimTime time, bool as_json)
{
    const JobState *job = inquiry_oldest_job(inquiry);
    const char *demand = job ? resources_get_text(inquiry->judge.recording->pool, job->demand) : "";

    if (as_json) {
        append_quoted(g_string_append(out, "{\"framework\": "), inquiry->name);
        g_string_append_printf(out, ", \"time\": %s, \"resources\": ", time_exact(time).text);
        append_quoted(out, demand);
        g_string_append(out, ", \"groups\": [");
    } else if (job) {
        g_string_append_printf(out,
                               "Just after %s s, %s's oldest waiting task (job %" G_GINT64_FORMAT
                               ", %s) had waited %s. Why it had no agent:\n\n",
                               time_exact(time).text, inquiry->name, job->number, demand,
                               time_rounded(time - job_waiting_since(job)).text);
    } else {
        g_string_append_printf(out, "Just after %s s, %s had no task waiting.\n", time_exact(time).text, inquiry->name);
    }
    if (job)
        append_groups(out, inquiry, job, time, as_json);
    g_string_append(out, as_json ? "]}\n" : "");
}
