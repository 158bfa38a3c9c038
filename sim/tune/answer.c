#include "tune/answer.h"

#include "compare/cells.h"
#include "compare/outputs.h"

#include <math.h>

enum { MOST_ROWS = 12, MOST_ROWS_OF_A_LINE = 40 };

#define say(out, ...) g_string_append_printf(out, __VA_ARGS__)

static uint32_t count_runs(const Point *point)
{
    return point_count_known(point, 0, point_seed_count(point));
}

static uint32_t count_passes(const Point *point)
{
    return count_runs(point) - point_count_failures(point, 0, point_seed_count(point));
}

/* NULL unless that outcome is known. */
static const json_t *summary_of(const Tuning *tuning, const Point *point, uint32_t seed)
{
    return point->outcomes[seed].is_known ? tuning_get_summary(tuning, tuning_get_variant(tuning, point), seed) : NULL;
}

/* Of the worst so far, which is NAN at first, and the value in @summary, which may be NULL. */
static double worse_of(double worst, const Requirement *requirement, const json_t *summary)
{
    double value = summary ? requirement_read(requirement, summary) : NAN;

    return isinf(worst) ? worst : isinf(value) ? value : (requirement->is_upper ? fmax : fmin)(worst, value);
}

/* Over the runs that it had; NAN if none has a value. */
static double worst_value(const Tuning *tuning, const Point *point, const Requirement *requirement)
{
    double worst = NAN;

    for (uint32_t seed = 0; seed < point_seed_count(point); seed++)
        worst = worse_of(worst, requirement, summary_of(tuning, point, seed));
    return worst;
}

static double read_goal(const Tuning *tuning, const json_t *summary)
{
    if (summary && summary_is_stuck(summary))
        return INFINITY;
    return summary ? metric_read(tuning->goal, summary, !tuning->goal->higher_is_better) : NAN;
}

static double mean_goal(const Tuning *tuning, const Point *point)
{
    g_autofree double *values = g_new(double, point_seed_count(point));

    for (uint32_t seed = 0; seed < point_seed_count(point); seed++)
        values[seed] = read_goal(tuning, summary_of(tuning, point, seed));
    return interval_of(values, point_seed_count(point), tuning->goal->extent).mean;
}

/* The goal of @best against that of the present trace, on the fresh seeds. */
static Estimate estimate_gain(const Tuning *tuning, const Point *best)
{
    uint32_t seeds = point_seed_count(best) - best->main_seeds;
    double *values = g_new(double, 2 * (size_t)seeds);

    for (uint32_t i = 0; i < seeds; i++) {
        values[i] = read_goal(tuning, tuning_get_summary(tuning, tuning->present, best->main_seeds + i));
        values[seeds + i] = read_goal(tuning, summary_of(tuning, best, best->main_seeds + i));
    }

    g_autoptr(Observations) observed = observations_take(values, 2, seeds, tuning->goal->extent);
    return observations_estimate(observed, 1, 0);
}

static bool is_complete(const Tuning *tuning)
{
    return runner_get_stop(tuning->runner) == STOP_NONE;
}

/* The reasons for which its runs fail, as the texts of requirements or as words. Free the array only. */
static const char **dup_reasons(const Tuning *tuning, const Point *point)
{
    static const char *const words[BROKEN_REQUIREMENT] = {[BROKEN_REFUSED] = "refused",
                                                          [BROKEN_ERROR] = "error",
                                                          [BROKEN_STUCK] = "stuck",
                                                          [BROKEN_UNDONE] = "unstarted_work"};
    const char **reasons = g_new0(const char *, BROKEN_REQUIREMENT + tuning->requirements.count + 1);
    uint64_t broken = point_broken(point);
    uint32_t count = 0;

    for (uint32_t i = 0; i < BROKEN_REQUIREMENT; i++)
        if (broken >> i & 1)
            reasons[count++] = words[i];
    for (uint32_t i = 0; i < tuning->requirements.count; i++)
        if (broken & broken_bit_of(i))
            reasons[count++] = tuning->requirements.at[i].text;
    return reasons;
}

static const char *status_of(const Point *point)
{
    return point_fails(point) ? "fails" : point_is_confirmed(point) ? "passes" : "undecided";
}

/* The table */

static bool is_one_line(const Tuning *tuning)
{
    return tuning->parameters.count == 1 && tuning->search->points.count <= MOST_ROWS_OF_A_LINE;
}

static int compare_rows(const void *a, const void *b, void *object)
{
    const Tuning *tuning = object;
    const Point *left = *(const Point *const *)a;
    const Point *right = *(const Point *const *)b;
    const Point *best = tuning_get_best(tuning);

    if (is_one_line(tuning))
        return point_compare_rungs(left, right) * (tuning->request.wants_most ? -1 : 1);
    if (left == best || right == best)
        return (right == best) - (left == best);
    if (count_runs(left) != count_runs(right))
        return COMPARE(count_runs(right), count_runs(left));
    return point_excess(left) != point_excess(right) ? COMPARE(point_excess(left), point_excess(right))
                                                     : point_compare_rungs(left, right);
}

/* Of Point: those that had a run. */
static GPtrArray *dup_rows(const Tuning *tuning)
{
    GPtrArray *rows = g_ptr_array_new();

    VEC_EACH (point, tuning->search->points)
        if (count_runs(*point) > 0)
            g_ptr_array_add(rows, *point);
    g_ptr_array_sort_with_data(rows, compare_rows, (void *)tuning);
    return rows;
}

static Grid *new_grid(const Tuning *tuning)
{
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);

    VEC_EACH (parameter, tuning->parameters)
        g_ptr_array_add(headings, g_strdup(parameters_get_short_path(&tuning->parameters, parameter)));
    g_ptr_array_add(headings, g_strdup("seeds that pass"));
    VEC_EACH (requirement, tuning->requirements)
        g_ptr_array_add(headings, g_strconcat("worst ", requirement->metric->name, NULL));
    if (tuning->goal)
        g_ptr_array_add(headings, g_strconcat("mean ", tuning->goal->name, NULL));
    g_ptr_array_add(headings, g_strdup("outcome"));
    g_ptr_array_add(headings, NULL);
    return grid_new((const char *const *)headings->pdata);
}

static void add_row(Grid *grid, const Tuning *tuning, const Point *point)
{
    g_autofree const char **reasons = dup_reasons(tuning, point);
    bool has_own_reason = point_fails(point) && point_broken(point) % (1U << BROKEN_REQUIREMENT);

    for (uint32_t i = 0; i < tuning->parameters.count; i++)
        grid_cell(grid, "%s", tuning_get_value(tuning, point, i));
    grid_cell(grid, "%u of %u", count_passes(point), count_runs(point));
    VEC_EACH (requirement, tuning->requirements)
        grid_metric(grid, "", requirement->metric, worst_value(tuning, point, requirement), false);
    if (tuning->goal)
        grid_metric(grid, "", tuning->goal, mean_goal(tuning, point), false);
    grid_cell(grid, "%s", point == tuning_get_best(tuning) ? "best" : has_own_reason ? reasons[0] : status_of(point));
}

void answer_append_table(GString *out, const Tuning *tuning)
{
    g_autoptr(GPtrArray) rows = dup_rows(tuning);
    g_autoptr(Grid) grid = new_grid(tuning);
    guint shown = is_one_line(tuning) ? rows->len : MIN(rows->len, MOST_ROWS);

    say(out, "%s: %u setting%s tried%s\n", tuning->name, rows->len, words_plural(rows->len),
        shown < rows->len ? "; these had the most seeds" : "");
    for (guint i = 0; i < shown; i++)
        add_row(grid, tuning, rows->pdata[i]);
    if (shown > 0)
        grid_append(out, grid);
}

/* The sentences */

static void say_values(GString *out, const Tuning *tuning, const Point *point, bool with_present)
{
    for (uint32_t i = 0; i < tuning->parameters.count; i++) {
        say(out, "%s%s=%s", i ? ", " : "", tuning->parameters.at[i].path, tuning_get_value(tuning, point, i));
        if (with_present && tuning->present_values[i])
            say(out, " (now %s)", tuning->present_values[i]);
    }
}

static void say_failure(GString *out, const Tuning *tuning, const Point *point)
{
    static const char *const phrases[BROKEN_REQUIREMENT] = {
        [BROKEN_REFUSED] = "is refused",
        [BROKEN_ERROR] = "cannot be run",
        [BROKEN_STUCK] = "gets stuck",
        [BROKEN_UNDONE] = "never starts most of the work that other values start"};
    uint64_t broken = point_broken(point);
    const char *lead = " ";

    say_values(out, tuning, point, false);
    for (uint32_t i = 0; i < BROKEN_REQUIREMENT; i++)
        if (broken >> i & 1) {
            say(out, "%s%s", lead, phrases[i]);
            lead = " and ";
        }
    for (uint32_t i = 0; i < tuning->requirements.count; i++) {
        const Requirement *requirement = &tuning->requirements.at[i];

        if (broken & broken_bit_of(i)) {
            say(out, "%sbreaks %s (%s)", lead, requirement->text,
                metric_format(requirement->metric, worst_value(tuning, point, requirement), false).text);
            lead = " and ";
        }
    }
    say(out, ".\n");
}

static void say_seeds(GString *out, const Point *best)
{
    uint32_t fresh = point_seed_count(best) - best->main_seeds;

    if (!point_is_confirmed(best))
        say(out, "It is not confirmed: it passes on %u of the %u seeds that it had, and an answer needs %u.\n",
            count_passes(best), count_runs(best), point_seed_count(best));
    else if (count_passes(best) == count_runs(best))
        say(out, "It passes on all %u seeds.\n", count_runs(best));
    else
        say(out, "It passes on the first %u seeds, and on %u of %u more. For a rarer miss, raise --seeds.\n",
            best->main_seeds, count_passes(best) - best->main_seeds, fresh);
}

static void say_gain(GString *out, const Tuning *tuning, const Point *best)
{
    const Metric *goal = tuning->goal;
    Estimate gain = estimate_gain(tuning, best);

    say(out, "On the %u seeds that did not choose it, %s is %s, against %s for the trace as it is: %s.\n",
        point_seed_count(best) - best->main_seeds, goal->name, metric_format(goal, gain.value.mean, false).text,
        metric_format(goal, gain.reference.mean, false).text,
        gain.clear_change == 0                        ? "no clear difference"
        : gain.clear_change == metric_good_sign(goal) ? "clearly better"
                                                      : "clearly worse");

    uint32_t failures = 0;
    for (uint32_t seed = best->main_seeds; seed < point_seed_count(best); seed++) {
        const json_t *present = tuning_get_summary(tuning, tuning->present, seed);
        bool fails = false;

        VEC_EACH (requirement, tuning->requirements)
            fails |= present && !requirement_is_met(requirement, present, requirement_read(requirement, present));
        failures += fails;
    }
    if (failures > 0)
        say(out, "The trace as it is breaks a requirement on %u of them.\n", failures);
}

static bool differs_in_first_alone(const Point *point, const Point *other)
{
    return memcmp(point->rungs + 1, other->rungs + 1, (point->dimensions - 1) * sizeof *point->rungs) == 0;
}

static void say_neighbours(GString *out, const Tuning *tuning, const Point *best)
{
    const Point *next = NULL;
    const Point *beyond = NULL;

    VEC_EACH (each, tuning->search->points) {
        const Point *point = *each;

        if (!point_fails(point) || !differs_in_first_alone(point, best))
            continue;
        if (point->rungs[0] + 1 == best->rungs[0])
            next = point;
        if (point->rungs[0] > best->rungs[0] && (!beyond || point->rungs[0] < beyond->rungs[0]))
            beyond = point;
    }
    if (best->rungs[0] == 0 && tuning->ladders[0].is_ordered)
        say(out, "That is the %s; widen the range%s.\n",
            tuning->request.wants_most ? "highest value given, so more may pass"
                                       : "lowest value given, so less may pass",
            tuning->request.wants_most ? "" : ", or add --most for the most that passes");
    if (next)
        say_failure(out, tuning, next);
    if (beyond && tuning->ladders[0].is_ordered)
        say_failure(g_string_append(out, tuning->request.wants_most ? "Less is not always safe: "
                                                                    : "More is not always safe: "),
                    tuning, beyond);
}

static void say_best(GString *out, const Tuning *tuning, const Point *best)
{
    const char *so_far = is_complete(tuning) ? "" : " so far";

    if (tuning->goal)
        say(out, "Best%s for %s: ", so_far, tuning->goal->name);
    else if (!tuning->ladders[0].is_ordered)
        say(out, "The %s that passes%s: ", tuning->request.wants_most ? "last" : "first", so_far);
    else
        say(out, "The %s that passes%s: ", tuning->request.wants_most ? "most" : "least", so_far);
    say_values(out, tuning, best, true);
    say(out, ".\n");
    say_seeds(out, best);
    if (tuning->goal && is_complete(tuning))
        say_gain(out, tuning, best);
    else if (is_complete(tuning))
        say_neighbours(out, tuning, best);
}

static void say_no_best(GString *out, const Tuning *tuning)
{
    const Point *closest = search_get_closest(tuning->search);

    if (search_get_best(tuning->search)) {
        say(out,
            "Nothing that passes has a mean of %s, since work is left unfinished or there is nothing to measure; "
            "choose another --goal.\n",
            tuning->goal->name);
        return;
    }
    say(out, is_complete(tuning) ? "Nothing that was tried passes. Widen the ranges, or vary another path.\n"
                                 : "Nothing has passed so far.\n");
    if (closest)
        say_failure(g_string_append(out, "The closest: "), tuning, closest);
}

static void say_troubles(GString *out, const Tuning *tuning)
{
    const GError *first = NULL;
    uint32_t count = 0;

    VEC_EACH (trace, tuning->traces)
        if (trace->trouble && count++ == 0)
            first = trace->trouble;
    if (first)
        say(out, "%u setting%s could not be run, and count%s as failing. The first: %s\n", count, words_plural(count),
            count == 1 ? "s" : "", first->message);
}

void answer_append_sentences(GString *out, const Tuning *tuning)
{
    const Point *best = tuning_get_best(tuning);

    if (!is_complete(tuning))
        say(out, "%s before the search ended. The same command goes on from the stored runs.\n",
            runner_get_stop(tuning->runner) == STOP_BUDGET ? "The budget ran out" : "Interrupted");
    if (best)
        say_best(out, tuning, best);
    else
        say_no_best(out, tuning);
    say_troubles(out, tuning);
    g_string_append(out, variety_get_caveat(tuning->variety));
}

/* JSON */

static void put_point(JsonWriter *object, const Tuning *tuning, const Point *point)
{
    g_autofree const char **reasons = dup_reasons(tuning, point);
    JsonWriter inner = json_begin_object(object, "values");

    for (uint32_t i = 0; i < tuning->parameters.count; i++)
        json_put_text(&inner, tuning->parameters.at[i].path, tuning_get_value(tuning, point, i));
    json_end(&inner);
    json_put_text(object, "outcome", status_of(point));
    json_put_integer(object, "seeds", count_runs(point));
    json_put_integer(object, "passed", count_passes(point));
    inner = json_begin_array(object, "broken");
    for (const char **reason = reasons; *reason; reason++)
        json_put_text(&inner, NULL, *reason);
    json_end(&inner);
    inner = json_begin_array(object, "worst");
    VEC_EACH (requirement, tuning->requirements)
        json_put_real(&inner, NULL, worst_value(tuning, point, requirement));
    json_end(&inner);
    json_put_real(object, "goal", tuning->goal ? mean_goal(tuning, point) : NAN);
}

static void put_takes(JsonWriter *object, const Tuning *tuning, const Point *best)
{
    g_autoptr(Trace) tuned = variant_new_trace(tuning_get_variant(tuning, best), 0, NULL);
    JsonWriter list = json_begin_array(object, "takes");
    Remedies remedies = 0;

    for (uint32_t i = 0; tuned && i < tuning->parameters.count; i++)
        if (g_strcmp0(tuning->present_values[i], tuning_get_value(tuning, best, i)) != 0)
            remedies |= remedies_of_path(tuning->parameters.at[i].path, tuned);

    g_autofree const char **phrases = remedies_dup_phrases(remedies);
    for (const char **phrase = phrases; *phrase; phrase++)
        json_put_text(&list, NULL, *phrase);
    json_end(&list);
}

/* The trace as it is, on those of the answer's seeds on which it was run. */
static void put_before(JsonWriter *whole, const Tuning *tuning, const Point *best)
{
    JsonWriter object = json_begin_object(whole, "before");
    JsonWriter list = json_begin_array(&object, "worst");
    uint32_t runs = 0;

    VEC_EACH (requirement, tuning->requirements) {
        double worst = NAN;

        for (uint32_t seed = 0; seed < point_seed_count(best); seed++)
            worst = worse_of(worst, requirement, tuning_get_summary(tuning, tuning->present, seed));
        json_put_real(&list, NULL, worst);
    }
    json_end(&list);
    for (uint32_t seed = 0; seed < point_seed_count(best); seed++)
        runs += tuning_get_summary(tuning, tuning->present, seed) != NULL;
    json_put_integer(&object, "seeds", runs);
    json_end(&object);
}

static void put_measure(JsonWriter *list, const Metric *metric)
{
    g_autoptr(json_t) json = metric_as_json(metric);

    json_put_tree(list, NULL, json);
}

static void put_best(JsonWriter *whole, const Tuning *tuning, const Point *best)
{
    JsonWriter object = json_begin_object(whole, "best");

    put_point(&object, tuning, best);
    json_put_flag(&object, "confirmed", point_is_confirmed(best));
    put_takes(&object, tuning, best);
    if (tuning->goal && is_complete(tuning)) {
        Estimate gain = estimate_gain(tuning, best);
        JsonWriter fresh = json_begin_object(&object, "on_fresh_seeds");

        json_put_real(&fresh, "goal", gain.value.mean);
        json_put_real(&fresh, "present_goal", gain.reference.mean);
        json_put_flag(&fresh, "clear", gain.clear_change != 0);
        json_end(&fresh);
    }
    json_end(&object);
    put_before(whole, tuning, best);
}

static void put_question(JsonWriter *whole, const Tuning *tuning)
{
    JsonWriter inner = json_begin_array(whole, "requirements");

    VEC_EACH (requirement, tuning->requirements)
        json_put_text(&inner, NULL, requirement->text);
    json_end(&inner);
    json_put_text(whole, "goal", tuning->goal ? tuning->goal->name : NULL);
    inner = json_begin_array(whole, "measures");
    VEC_EACH (requirement, tuning->requirements)
        put_measure(&inner, requirement->metric);
    if (tuning->goal)
        put_measure(&inner, tuning->goal);
    json_end(&inner);
    inner = json_begin_object(whole, "present");
    for (uint32_t i = 0; i < tuning->parameters.count; i++)
        json_put_text(&inner, tuning->parameters.at[i].path, tuning->present_values[i]);
    json_end(&inner);
}

char *answer_dup_json(const Tuning *tuning)
{
    GString *out = g_string_new(NULL);
    JsonWriter whole = json_start_object(out, JSON_INDENTED);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) rows = dup_rows(tuning);
    const Point *best = tuning_get_best(tuning);
    RunTally tally = runner_get_tally(tuning->runner);

    answer_append_sentences(text, tuning);
    json_put_integer(&whole, "format", 1);
    json_put_text(&whole, "name", tuning->name);
    put_question(&whole, tuning);
    if (best)
        put_best(&whole, tuning, best);
    else
        json_put_text(&whole, "best", NULL);
    json_put_text(&whole, "text", g_strchomp(text->str));
    json_put_flag(&whole, "complete", is_complete(tuning));
    json_put_integer(&whole, "runs", tally.made + tally.found);

    JsonWriter tried = json_begin_array(&whole, "tried");
    for (guint i = 0; i < rows->len; i++) {
        JsonWriter object = json_begin_object(&tried, NULL);

        put_point(&object, tuning, rows->pdata[i]);
        json_end(&object);
    }
    json_end(&tried);
    json_end_line(&whole);
    return g_string_free(out, FALSE);
}

bool answer_write_files(const Tuning *tuning, const char *json, GError **error)
{
    const Store *store = runner_get_store(tuning->runner);
    const Point *best = tuning_get_best(tuning);
    g_autoptr(Trace) tuned = best ? variant_new_trace(tuning_get_variant(tuning, best), 0, error) : NULL;
    g_autofree char *text = tuned ? trace_dup_resolved(tuned) : NULL;

    if (!best)
        store_remove_file(store, TUNED_FILE);
    return store_write_file(store, TRACE_FILE, tuning->resolved, error) &&
           (!best || (text && store_write_file(store, TUNED_FILE, text, error))) &&
           store_write_file(store, "tuning.json", json, error);
}
