#include "tune/tuning.h"

#include "base/error.h"
#include "base/hash.h"
#include "trace/lookup.h"

#include <math.h>

/* An excess is the logarithm of how many times a measure is past its bound. These are further than any such. */
#define EXCESS_OF_NO_VALUE 100
#define EXCESS_OF_NO_RUN 1e6
#define LEAST_EXCESS 1e-9

static Variant *new_variant(const Tuning *tuning, const Parameters *parameters, const char *const *values,
                            GError **error)
{
    g_autoptr(Trace) trace = NULL;
    g_autoptr(Variant) variant =
        parameters_new_variant(parameters, values, tuning->source, &tuning->request.overrides, &trace, error);

    if (!variant)
        return NULL;
    catalog_add(tuning->catalog, trace);
    return variant_check_schedulers(variant, trace, tuning->request.schedulers, error) ? g_steal_pointer(&variant)
                                                                                       : NULL;
}

static bool takes_value(const Tuning *tuning, uint32_t parameter, const char *value, GError **error)
{
    g_autoptr(Variant) variant =
        new_variant(tuning, &(Parameters){&tuning->parameters.at[parameter], 1, 1}, &value, error);

    return variant != NULL;
}

/* Whether the trace refuses the fractions in its ladder, of which it is shown the first and the last. */
static bool is_count(const Tuning *tuning, uint32_t parameter)
{
    const Rung *first = NULL;
    const Rung *last = NULL;

    VEC_EACH (rung, tuning->ladders[parameter].rungs)
        if (rung->number != floor(rung->number)) {
            first = first ? first : rung;
            last = rung;
        }
    return first && !takes_value(tuning, parameter, first->text, NULL) &&
           !takes_value(tuning, parameter, last->text, NULL);
}

static bool make_ladder(Tuning *tuning, uint32_t parameter, GError **error)
{
    Ladder *ladder = &tuning->ladders[parameter];

    if (!ladder_init(ladder, &tuning->parameters.at[parameter], false, error))
        return false;
    if (ladder->has_range && is_count(tuning, parameter)) {
        ladder_clear(ladder);
        return ladder_init(ladder, &tuning->parameters.at[parameter], true, error);
    }
    /* A range may reach past what is allowed, and a value may need another parameter's; here neither excuses one. */
    if (!ladder->has_range && tuning->parameters.count == 1)
        VEC_EACH (rung, ladder->rungs)
            if (!takes_value(tuning, parameter, rung->text, error))
                return false;
    return true;
}

static bool read_trace(Tuning *tuning, GError **error)
{
    g_autoptr(Trace) trace = NULL;

    tuning->source = variant_load_source(tuning->request.trace, error);
    tuning->present = tuning->source ? variant_new(tuning->source, &tuning->request.overrides, &trace, error) : NULL;
    if (!tuning->present)
        return false;
    tuning->name = g_strdup(trace->name);
    tuning->resolved = trace_dup_resolved(trace);
    tuning->variety = variety_of(trace);
    catalog_add(tuning->catalog, trace);
    for (uint32_t i = 0; i < tuning->parameters.count; i++)
        tuning->present_values[i] = path_dup_value(trace, tuning->parameters.at[i].path);

    g_autoptr(Trace) on_last_seed = variant_new_trace(tuning->present, 3 * tuning->request.seeds - 1, error);
    return on_last_seed != NULL;
}

/* False once the search is over. */
static bool plan_round(Tuning *tuning)
{
    g_autofree const char **values = g_new0(const char *, tuning->parameters.count);
    bool goes_on = search_plan_round(tuning->search);

    while (tuning->traces.count < tuning->search->points.count) {
        const Point *point = tuning->search->points.at[tuning->traces.count];
        PointTrace trace = {0};

        for (uint32_t i = 0; i < tuning->parameters.count; i++)
            values[i] = tuning_get_value(tuning, point, i);
        trace.variant = new_variant(tuning, &tuning->parameters, values, &trace.trouble);
        *vec_add(tuning->traces) = trace;
    }
    return goes_on;
}

static bool begin_search(Tuning *tuning, GError **error)
{
    for (uint32_t i = 0; i < tuning->parameters.count; i++)
        if (!make_ladder(tuning, i, error))
            return false;
    if (tuning->request.wants_most)
        ladder_reverse(&tuning->ladders[0]);
    tuning->search =
        search_new(tuning->ladders, tuning->parameters.count, tuning->request.seeds, tuning->request.goal != NULL);
    plan_round(tuning);
    VEC_EACH (trace, tuning->traces)
        if (trace->variant)
            return true;
    g_propagate_error(error, g_error_copy(tuning->traces.at[0].trouble));
    return false;
}

static bool read_goal(Tuning *tuning, GError **error)
{
    if (!tuning->request.goal)
        return true;
    tuning->goal = metric_new(tuning->catalog, tuning->request.goal, error);
    if (!tuning->goal)
        g_prefix_error(error, "--goal %s: ", tuning->request.goal);
    return tuning->goal != NULL;
}

Tuning *tuning_new(const TuningRequest *request, GError **error)
{
    g_autoptr(Tuning) tuning = g_new0(Tuning, 1);
    bool has_parameters = parameters_parse(&tuning->parameters, request->varies, error);

    tuning->request = *request;
    tuning->catalog = catalog_new();
    tuning->ladders = g_new0(Ladder, tuning->parameters.count);
    tuning->present_values = g_new0(char *, tuning->parameters.count);
    /* Measures are read last, since they may name a framework that only some points have. */
    return has_parameters && read_trace(tuning, error) && begin_search(tuning, error) && read_goal(tuning, error) &&
                   requirements_parse(&tuning->requirements, tuning->catalog, request->requirements, error)
               ? g_steal_pointer(&tuning)
               : NULL;
}

void tuning_free(Tuning *tuning)
{
    VEC_EACH (trace, tuning->traces) {
        g_clear_pointer(&trace->variant, variant_free);
        g_clear_error(&trace->trouble);
    }
    vec_free(tuning->traces);
    g_clear_pointer(&tuning->search, search_free);
    g_clear_pointer(&tuning->goal, metric_free);
    requirements_clear(&tuning->requirements);
    catalog_free(tuning->catalog);
    for (uint32_t i = 0; i < tuning->parameters.count; i++) {
        ladder_clear(&tuning->ladders[i]);
        g_free(tuning->present_values[i]);
    }
    g_free(tuning->ladders);
    g_free(tuning->present_values);
    parameters_clear(&tuning->parameters);
    g_free(tuning->name);
    g_free(tuning->resolved);
    g_clear_pointer(&tuning->present, variant_free);
    g_clear_pointer(&tuning->source, document_free);
    g_free(tuning);
}

StoreSubject tuning_subject_of(const Tuning *tuning)
{
    uint64_t hash = hash_combine(hash_text("tune"), hash_text(tuning->present->digest));

    /* Not the values, so that a wider range finds the runs of a narrower one. */
    VEC_EACH (parameter, tuning->parameters)
        hash = hash_combine(hash, hash_text(parameter->path));
    return (StoreSubject){tuning->name, {tuning->source->name, tuning->resolved}, hash, 0};
}

const json_t *tuning_get_summary(const Tuning *tuning, const Variant *variant, uint32_t seed)
{
    return variant ? result_get_summary(runner_get_result(tuning->runner, variant, seed, NULL)) : NULL;
}

static Work work_in(const json_t *summary)
{
    return work_of(json_object_get(summary, "cluster"));
}

/* Whether the run leaves more work than @other, in a way that could flatter its goal. */
static bool leaves_more(Work work, Work other)
{
    return work_dropped_part(work) > fmax(work_dropped_part(other), 0) + DROPPED_MARGIN ||
           work_undone_part(work) > fmax(work_undone_part(other), 0) + UNDONE_MARGIN;
}

static bool leaves_far_more(Work work, Work other)
{
    return work_undone_part(work) > fmax(work_undone_part(other), 0) + GROSS_MARGIN;
}

static bool needs_fullest(const Tuning *tuning, const json_t *summary)
{
    return (tuning->goal ? leaves_more : leaves_far_more)(work_in(summary), (Work){0});
}

static void find_fullest(Tuning *tuning)
{
    double least = INFINITY;

    if (requirements_find_relative(&tuning->requirements)) {
        tuning->fullest = tuning->present;
        return;
    }
    VEC_EACH (trace, tuning->traces) {
        Work work = work_in(tuning_get_summary(tuning, trace->variant, 0));

        if (work_undone_part(work) < least) {
            least = work_undone_part(work);
            tuning->fullest = trace->variant;
        }
    }
}

static void add_breach(Outcome *outcome, uint64_t reason, double excess)
{
    outcome->broken |= reason;
    outcome->excess += fmax(excess, LEAST_EXCESS);
}

static void judge_requirements(const Tuning *tuning, Outcome *outcome, const json_t *summary, const json_t *present)
{
    for (uint32_t i = 0; i < tuning->requirements.count; i++) {
        const Requirement *requirement = &tuning->requirements.at[i];
        double value = requirement_read(requirement, summary);
        double limit = requirement_limit(requirement, requirement_read(requirement, present));

        if (!requirement_is_met(requirement, summary, requirement_read(requirement, present)))
            add_breach(outcome, broken_bit_of(i),
                       isfinite(value) && isfinite(limit) ? fabs(log_of_measure(value) - log_of_measure(limit))
                                                          : EXCESS_OF_NO_VALUE);
    }
}

static Outcome judge(Tuning *tuning, Probe probe)
{
    PointTrace *trace = &tuning->traces.at[probe.point->number];
    const json_t *summary = tuning_get_summary(tuning, trace->variant, probe.seed);
    const json_t *fullest = tuning_get_summary(tuning, tuning->fullest, probe.seed);
    Outcome outcome = {.is_known = true, .goal = NAN};

    if (!summary) {
        if (!trace->trouble)
            runner_get_result(tuning->runner, trace->variant, probe.seed, &trace->trouble);
        add_breach(&outcome, 1U << (trace->variant ? BROKEN_ERROR : BROKEN_REFUSED), EXCESS_OF_NO_RUN);
        return outcome;
    }
    if (summary_is_stuck(summary)) {
        add_breach(&outcome, 1U << BROKEN_STUCK, EXCESS_OF_NO_VALUE);
        return outcome;
    }
    judge_requirements(tuning, &outcome, summary, tuning_get_summary(tuning, tuning->present, probe.seed));
    if (!outcome.broken && fullest && leaves_far_more(work_in(summary), work_in(fullest)))
        add_breach(&outcome, 1U << BROKEN_UNDONE, EXCESS_OF_NO_VALUE);
    if (tuning->goal) {
        double goal = metric_read(tuning->goal, summary, !tuning->goal->higher_is_better);

        outcome.goal = isinf(goal) ? goal : -metric_good_sign(tuning->goal) * goal;
        outcome.leaves_work = fullest && leaves_more(work_in(summary), work_in(fullest));
    }
    return outcome;
}

static bool run_probes(Tuning *tuning, const char *title)
{
    VEC_EACH (probe, tuning->search->round) {
        const Variant *variant = tuning_get_variant(tuning, probe->point);

        if (variant)
            runner_request(tuning->runner, variant, probe->seed);
        if (variant && requirements_find_relative(&tuning->requirements))
            runner_request(tuning->runner, tuning->present, probe->seed);
    }
    return runner_run_round(tuning->runner, title);
}

/* Some work may be left whatever the values, so a run that leaves any is set against that of the fullest point. */
static bool run_fullest(Tuning *tuning, const char *title)
{
    if (!tuning->fullest)
        find_fullest(tuning);
    VEC_EACH (probe, tuning->search->round) {
        const json_t *summary = tuning_get_summary(tuning, tuning_get_variant(tuning, probe->point), probe->seed);

        if (tuning->fullest && needs_fullest(tuning, summary))
            runner_request(tuning->runner, tuning->fullest, probe->seed);
    }
    return runner_run_round(tuning->runner, title);
}

/* Whether the runs that judge() reads are there; of a round that was cut short, some are not. */
static bool can_judge(const Tuning *tuning, Probe probe)
{
    const json_t *summary = tuning_get_summary(tuning, tuning_get_variant(tuning, probe.point), probe.seed);

    return summary &&
           (!requirements_find_relative(&tuning->requirements) ||
            tuning_get_summary(tuning, tuning->present, probe.seed)) &&
           (!needs_fullest(tuning, summary) || tuning_get_summary(tuning, tuning->fullest, probe.seed));
}

static bool run_round(Tuning *tuning, uint32_t number)
{
    g_autofree char *title = g_strdup_printf("round %u", number);
    bool is_whole = run_probes(tuning, title);

    is_whole = run_fullest(tuning, title) && is_whole;
    VEC_EACH (probe, tuning->search->round)
        if (is_whole || can_judge(tuning, *probe))
            probe->point->outcomes[probe->seed] = judge(tuning, *probe);
    return is_whole;
}

/* Where no run succeeds, the fault is not in the values. */
static bool check_any_ran(const Tuning *tuning, GError **error)
{
    const GError *trouble = NULL;

    VEC_EACH (trace, tuning->traces) {
        if (trace->variant && !trace->trouble)
            return true;
        trouble = trace->variant && !trouble ? trace->trouble : trouble;
    }
    g_assert(trouble);
    return fail_work(error, "No run could be made, whatever the values: %s", trouble->message);
}

bool tuning_run(Tuning *tuning, Runner *runner, GError **error)
{
    tuning->runner = runner;
    for (uint32_t number = 1; run_round(tuning, number); number++) {
        if (number == 1 && !check_any_ran(tuning, error))
            return false;
        if (!plan_round(tuning))
            break;
    }

    /* The best was chosen on the main seeds, so it is on the fresh ones that it is set against the present trace. */
    const Point *best = tuning_get_best(tuning);
    for (uint32_t seed = tuning->request.seeds; best && tuning->goal && seed < point_seed_count(best); seed++)
        runner_request(runner, tuning->present, seed);
    /* With no goal, a few runs show what the requirements' measures were before. */
    for (uint32_t seed = 0; best && !tuning->goal && seed < MIN(tuning->request.seeds, 3); seed++)
        runner_request(runner, tuning->present, seed);
    runner_run_round(runner, "the trace as it is");
    return true;
}

const Point *tuning_get_best(const Tuning *tuning)
{
    const Point *best = search_get_best(tuning->search);

    return best && tuning->goal && isinf(point_mean_goal(best, MIN(point_depth(best), best->main_seeds))) ? NULL : best;
}
