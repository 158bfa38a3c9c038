#include "advise/outputs.h"

#include "advise/assumption.h"
#include "advise/case.h"
#include "compare/yardstick.h"
#include "explain/answer.h"
#include "explain/wording.h"
#include "report/overview.h"
#include "report/victims.h"
#include "trace/notes.h"

#include <math.h>

enum { MOST_LISTED = 4 };

static const Remedy *remedy_at(const Problem *problem, guint index)
{
    return problem->remedies->pdata[index];
}

static char *dup_mended_name(uint32_t index)
{
    return index == 0 ? g_strdup("mended.yaml") : g_strdup_printf("mended-%u.yaml", index + 1);
}

static char *dup_mended_path(const Advice *advice, const Problem *problem)
{
    g_autofree char *name = dup_mended_name((uint32_t)(problem - advice->problems.at));

    return g_build_filename(store_get_path(runner_get_store(advice->runner)), name, NULL);
}

/* A remedy's parts, put together. */
typedef struct {
    GString *what;
    GPtrArray *who, *how; /* NULL-terminated */
} Description;

static void description_clear(Description *description)
{
    g_string_free(description->what, TRUE);
    g_ptr_array_unref(description->who);
    g_ptr_array_unref(description->how);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

static Description describe(const Remedy *remedy)
{
    g_autoptr(GPtrArray) changes = remedy_dup_changes(remedy);
    Description description = {g_string_new(NULL), g_ptr_array_new(), g_ptr_array_new()};

    for (guint i = 0; i < changes->len; i++) {
        const Change *change = changes->pdata[i];

        g_string_append_printf(description.what, "%s%s", i ? "; and " : "", change->what->str);
        g_ptr_array_extend(description.how, change->how, NULL, NULL);
        for (guint k = 0; k < change->who->len; k++)
            if (!g_ptr_array_find_with_equal_func(description.who, change->who->pdata[k], g_str_equal, NULL))
                g_ptr_array_add(description.who, change->who->pdata[k]);
    }
    description.what->str[0] = g_ascii_toupper(description.what->str[0]);
    g_ptr_array_add(description.who, NULL);
    g_ptr_array_add(description.how, NULL);
    return description;
}

/* Whether room is what it lacks, and nothing that works and is harmless does without more agents. */
static bool is_too_small(const Problem *problem)
{
    Cause cause = problem_get_cause(problem);

    return (cause == CAUSE_FULL || cause == CAUSE_FRAGMENTED || cause == CAUSE_GANG) && problem->remedies->len > 0 &&
           remedy_get_effort(remedy_at(problem, 0)) == EFFORT_MACHINES;
}

static void append_list(GString *out, const char *label, const char *const *items, const char *between)
{
    guint count = g_strv_length((char **)items);

    g_string_append_printf(out, "      %-7s", label);
    for (guint i = 0; i < MIN(count, MOST_LISTED); i++)
        g_string_append_printf(out, "%s%s", i ? between : "", items[i]);
    if (count > MOST_LISTED)
        g_string_append_printf(out, "%sand %u more; --json lists all", between, count - MOST_LISTED);
    g_string_append_c(out, '\n');
}

static char *dup_cost_text(const SideEffect *cost)
{
    GString *text = g_string_new(NULL);

    if (cost->measure) {
        ShortText (*words)(double) = cost->measure->is_part ? percent_text : seconds_rounded;

        g_string_printf(text, "%s, whose %s goes from %s to %s", cost->framework, cost->measure->noun,
                        words(cost->before).text, words(cost->after).text);
        return g_string_free(text, FALSE);
    }
    g_string_printf(text, "%s, whose mean wait goes from %s to %s", cost->framework,
                    seconds_rounded(cost->wait_before).text, seconds_rounded(cost->wait).text);
    if (cost->started < 0.97 * cost->started_before)
        g_string_append_printf(text, ", and which starts %s fewer tasks",
                               percent_text(1 - cost->started / cost->started_before).text);
    return g_string_free(text, FALSE);
}

static GStrv dup_cost_texts(const Remedy *remedy)
{
    GPtrArray *texts = g_ptr_array_new();

    for (guint i = 0; i < remedy->costs->len; i++)
        g_ptr_array_add(texts, dup_cost_text(&g_array_index(remedy->costs, SideEffect, i)));
    if (texts->len == 0)
        g_ptr_array_add(texts, g_strdup("nobody in this trace"));
    g_ptr_array_add(texts, NULL);
    return (GStrv)g_ptr_array_free(texts, FALSE);
}

static void append_remedy(GString *out, const Remedy *remedy, char letter)
{
    static const char next_line[] = "\n             ";
    const Benefit *benefit = &remedy->benefit;
    g_auto(Description) description = describe(remedy);
    g_auto(GStrv) costs = dup_cost_texts(remedy);
    g_auto(GStrv) sets = remedy_dup_sets(remedy);

    g_string_append_printf(out, "\n   %c. %s.\n      wait   from %s to %s, on %u %sseed%s%s\n", letter,
                           description.what->str, seconds_rounded(benefit->before).text,
                           seconds_rounded(benefit->after).text, benefit->seeds, remedy->is_confirmed ? "fresh " : "",
                           words_plural(benefit->seeds),
                           benefit->effect < EFFECT_WORKS ? "; it helps, but is no cure" : "");
    append_list(out, "harms", (const char *const *)costs, next_line);
    append_list(out, "who", (const char *const *)description.who->pdata, ", ");
    append_list(out, "how", (const char *const *)description.how->pdata, next_line);
    append_list(out, "--set", (const char *const *)sets, next_line);
}

static void append_conclusion(GString *out, const Problem *problem)
{
    const Remedy *advised = problem->remedies->len > 0 ? remedy_at(problem, 0) : NULL;

    if (!problem->is_searched) {
        g_string_append_printf(out, "   The search was stopped%s.\n",
                               advised ? ", so these are the best so far" : " before it found a remedy");
    } else if (!advised) {
        g_string_append_printf(out, "   Of what it can try, nothing helps (%u remed%s, alone and together).\n",
                               problem->tried, problem->tried == 1 ? "y" : "ies");
    } else if (advised->benefit.effect < EFFECT_WORKS) {
        g_string_append(out, "   Nothing that was tried cures that, alone or together.\n");
    } else if (problem_get_cause(problem) == CAUSE_TOO_LARGE) {
        g_string_append(out, "   If its tasks really need that much, the cluster needs larger agents.\n");
    } else if (is_too_small(problem)) {
        g_auto(Description) description = describe(advised);

        description.what->str[0] = g_ascii_tolower(description.what->str[0]);
        g_string_append_printf(out, "   The cluster is too small for its work: %s.\n", description.what->str);
    }
}

/* NULL if there is no yardstick. */
static char *dup_yardstick_words(const Problem *problem)
{
    return isnan(problem->wait_under_requests)
               ? NULL
               : yardstick_dup_sentence("its", mean_wait_of(problem->entry), problem->wait_under_requests);
}

static void append_problem(GString *out, const Advice *advice, const Problem *problem)
{
    const Blame *blame = &problem->inquiry->blame;
    CauseList causes = blame_list_causes(blame);
    const Harm *harm = framework_get_harm(problem->entry);
    uint64_t never_started = harm->overdue.count + harm->given_up.count + harm->torn_down.count > 0
                                 ? problem->entry->account.tally.counts[TALLY_TASKS_NEVER_STARTED]
                                 : 0;

    g_string_append_printf(out, "\n%u. %s waits %s on average", (unsigned)(problem - advice->problems.at) + 1,
                           problem->entry->entry_name, seconds_rounded(mean_wait_of(problem->entry)).text);
    if (never_started > 0)
        g_string_append_printf(out, ", and %s of its tasks never start%s", number_grouped(never_started).text,
                               never_started == 1 ? "s" : "");
    g_string_append(out, ".\n");
    for (const Cause *cause = causes.at; *cause != CAUSES; cause++) {
        double part = blame->charges[*cause].task_seconds / blame->task_seconds;

        if (cause > causes.at && part < 0.2)
            break;
        g_string_append_printf(out, "   %s of that is because ", percent_text(part).text);
        append_because(out, problem->inquiry, *cause);
        g_string_append(out, ".\n");
    }
    append_besides(out, problem->inquiry, "   ");

    g_autofree char *yardstick = dup_yardstick_words(problem);
    if (yardstick)
        g_string_append_printf(out, "   %s\n", yardstick);
    if (problem->cured_with) {
        const Benefit *benefit = &remedy_at(problem, 0)->benefit;

        g_string_append_printf(out, "   Remedy a of problem %u cures this too: from %s to %s.\n",
                               (unsigned)(problem->cured_with - advice->problems.at) + 1,
                               seconds_rounded(benefit->before).text, seconds_rounded(benefit->after).text);
        return;
    }
    append_conclusion(out, problem);
    for (guint i = 0; i < problem->remedies->len; i++)
        append_remedy(out, remedy_at(problem, i), (char)('a' + i));
    if (problem->remedies->len > 0) {
        g_autofree char *path = dup_mended_path(advice, problem);

        g_string_append_printf(out, "\n   The trace with remedy a is %s\n", path);
    }
}

void advice_append_words(GString *out, const Advice *advice)
{
    const Diagnosis *diagnosis = advice_get_diagnosis(advice);
    guint count = advice->problems.count + advice->further->len;
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autofree char *assumption = assumption_dup_words(diagnosis->trace);

    if (assumption)
        g_string_append_printf(out, "%s\n\n", assumption);
    g_string_append_printf(out, "%s, seed %" G_GUINT64_FORMAT ": ", diagnosis->trace->name, diagnosis->trace->seed);
    if (count == 0)
        g_string_append(out, "no framework waits long enough to need a remedy.\n");
    else
        g_string_append_printf(out, "%u problem%s\n", count, count == 1 ? "." : "s, the worst first.");
    VEC_EACH (problem, advice->problems)
        append_problem(out, advice, problem);
    for (guint i = 0; i < MIN(advice->further->len, MOST_LISTED); i++) {
        const FrameworkAccount *entry = advice->further->pdata[i];

        g_string_append_printf(out, "%s%s (%s)",
                               i ? ", " : "\nThese wait long too, and --framework gives advice for each: ",
                               entry->entry_name, seconds_rounded(mean_wait_of(entry)).text);
    }
    if (advice->further->len > 0)
        g_string_append(out, advice->further->len > MOST_LISTED ? " and more.\n" : ".\n");
    trace_append_notes(
        notes, diagnosis->trace,
        (NoteScope){.has_programs = advice->schedulers != NULL, .end = diagnosis->simulation->measures->now});
    if (notes->len > 0 && count > 0)
        g_string_append_printf(out, "\n%s", notes->str);
}

static void put_texts(JsonWriter *object, const char *key, const char *const *texts)
{
    JsonWriter list = json_begin_array(object, key);

    for (; *texts; texts++)
        json_put_text(&list, NULL, *texts);
    json_end(&list);
}

static void put_remedy(JsonWriter *list, const Remedy *remedy)
{
    static const char *const effects[] = {"none", "helps", "works", "cures"};
    static const char *const efforts[] = {"operator", "framework_option", "framework_code", "machines"};
    g_auto(Description) description = describe(remedy);
    g_auto(GStrv) sets = remedy_dup_sets(remedy);
    g_autofree char *how = g_strjoinv("; ", (char **)description.how->pdata);
    JsonWriter object = json_begin_object(list, NULL);

    json_put_text(&object, "what", description.what->str);
    put_texts(&object, "set", (const char *const *)sets);
    json_put_real(&object, "wait", remedy->benefit.after);
    json_put_real(&object, "wait_before", remedy->benefit.before);
    json_put_text(&object, "effect", effects[remedy->benefit.effect]);
    json_put_integer(&object, "seeds", remedy->benefit.seeds);
    json_put_flag(&object, "confirmed", remedy->is_confirmed);
    json_put_text(&object, "effort", efforts[remedy_get_effort(remedy)]);
    put_texts(&object, "who", (const char *const *)description.who->pdata);
    json_put_text(&object, "how", how);

    JsonWriter costs = json_begin_array(&object, "costs");
    for (guint i = 0; i < remedy->costs->len; i++) {
        const SideEffect *cost = &g_array_index(remedy->costs, SideEffect, i);
        JsonWriter each = json_begin_object(&costs, NULL);
        g_autofree char *text = dup_cost_text(cost);

        json_put_text(&each, "framework", cost->framework);
        json_put_text(&each, "text", text);
        json_put_text(&each, "measure", cost->measure ? cost->measure->key : "wait");
        json_put_real(&each, "wait", cost->wait);
        json_put_real(&each, "wait_before", cost->wait_before);
        json_put_real(&each, "tasks_started", cost->started);
        json_put_real(&each, "tasks_started_before", cost->started_before);
        json_put_flag(&each, "severe", cost->is_severe);
        json_end(&each);
    }
    json_end(&costs);
    json_end(&object);
}

/* The entries that its main cause is laid to. */
static void put_others(JsonWriter *object, const Advice *advice, const Problem *problem)
{
    Case known = {.trace = advice_get_diagnosis(advice)->trace,
                  .blame = &problem->inquiry->blame,
                  .cause = problem_get_cause(problem)};
    g_autoptr(GPtrArray) others = case_dup_blamed_frameworks(&known);
    JsonWriter list = json_begin_array(object, "others");

    for (guint i = 0; cause_blames_others(known.cause) && i < others->len; i++)
        json_put_text(&list, NULL, ((const FrameworkSpec *)others->pdata[i])->entry.entry_name);
    json_end(&list);
}

static void put_yardstick(JsonWriter *problem_object, const Problem *problem)
{
    g_autofree char *words = dup_yardstick_words(problem);

    if (!words) {
        json_put_text(problem_object, "yardstick", NULL);
        return;
    }

    JsonWriter object = json_begin_object(problem_object, "yardstick");
    json_put_real(&object, "wait", problem->wait_under_requests);
    json_put_real(&object, "part", yardstick_part(mean_wait_of(problem->entry), problem->wait_under_requests));
    json_put_text(&object, "text", words);
    json_end(&object);
}

static void put_problem(JsonWriter *list, const Advice *advice, const Problem *problem)
{
    JsonWriter object = json_begin_object(list, NULL);
    g_autoptr(GString) because = g_string_new(NULL);
    g_autofree char *mended = problem->remedies->len > 0 ? dup_mended_path(advice, problem) : NULL;

    append_because(because, problem->inquiry, problem_get_cause(problem));
    json_put_text(&object, "framework", problem->entry->entry_name);
    json_put_text(&object, "cause", cause_texts[problem_get_cause(problem)].key);
    json_put_text(&object, "because", because->str);
    put_others(&object, advice, problem);
    json_put_real(&object, "wait", mean_wait_of(problem->entry));
    put_yardstick(&object, problem);
    json_put_flag(&object, "too_small", is_too_small(problem));
    json_put_integer(&object, "tried", problem->tried);
    json_put_text(&object, "mended", mended);

    JsonWriter remedies = json_begin_array(&object, "remedies");
    for (guint i = 0; i < problem->remedies->len; i++)
        put_remedy(&remedies, remedy_at(problem, i));
    json_end(&remedies);
    answer_put_causes(&object, problem->inquiry);
    json_end(&object);
}

static void put_assumption(JsonWriter *object, const Trace *trace)
{
    g_autoptr(GPtrArray) entries = trace_dup_assuming_entries(trace);
    g_autofree char *words = assumption_dup_words(trace);
    JsonWriter list = json_begin_array(object, "assumed_demand");

    for (guint i = 0; i < entries->len; i++)
        json_put_text(&list, NULL, ((const FrameworkSpec *)entries->pdata[i])->entry.entry_name);
    json_end(&list);
    json_put_text(object, "assumption", words);
}

void advice_append_json(GString *out, const Advice *advice)
{
    JsonWriter object = json_start_object(out, JSON_INDENTED);

    json_put_integer(&object, "format", 1);
    json_put_text(&object, "name", advice_get_diagnosis(advice)->trace->name);
    json_put_flag(&object, "complete", runner_get_stop(advice->runner) == STOP_NONE);
    put_assumption(&object, advice_get_diagnosis(advice)->trace);

    JsonWriter list = json_begin_array(&object, "problems");
    VEC_EACH (problem, advice->problems)
        put_problem(&list, advice, problem);
    json_end(&list);
    list = json_begin_array(&object, "further_problems");
    for (guint i = 0; i < advice->further->len; i++)
        json_put_text(&list, NULL, ((const FrameworkAccount *)advice->further->pdata[i])->entry_name);
    json_end(&list);
    json_end_line(&object);
}

bool advice_write_files(const Advice *advice, GError **error)
{
    const Store *store = runner_get_store(advice->runner);
    g_autoptr(GString) json = g_string_new(NULL);

    for (uint32_t i = 0; i < MOST_PROBLEMS; i++) {
        g_autofree char *name = dup_mended_name(i);

        store_remove_file(store, name);
    }
    VEC_EACH (problem, advice->problems) {
        g_autofree char *name = dup_mended_name((uint32_t)(problem - advice->problems.at));

        if (problem->remedies->len == 0)
            continue;

        g_autoptr(Trace) trace = variant_new_trace(remedy_at(problem, 0)->variant, 0, error);
        g_autofree char *text = trace ? trace_dup_resolved(trace) : NULL;
        if (!text || !store_write_file(store, name, text, error))
            return false;
    }
    advice_append_json(json, advice);

    g_autofree char *resolved = trace_dup_resolved(advice_get_diagnosis(advice)->trace);
    return store_write_file(store, TRACE_FILE, resolved, error) &&
           store_write_file(store, "advice.json", json->str, error);
}
