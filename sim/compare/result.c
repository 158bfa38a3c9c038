#include "compare/result.h"

#include "base/error.h"
#include "base/words.h"
#include "compare/distributions.h"
#include "report/summary.h"

#include <math.h>

static double utilization_of(const Sample *sample, NameSet scalars)
{
    double most = 0;

    NAMES_EACH (name, sample->names & scalars)
        if (sample->cluster[STATE_TOTAL][name] > 0)
            most = MAX(most, (double)sample->cluster[STATE_USED][name] / (double)sample->cluster[STATE_TOTAL][name]);
    return most;
}

/* In whole nanoseconds and millionths, which come back from a file exactly. */
static json_t *series_of(const Measures *measures)
{
    json_t *series = json_array();

    VEC_EACH (sample, measures->samples)
        json_array_append_new(series, json_pack("[III]", (json_int_t)sample->time, llround(sample->fairness * 1e6),
                                                llround(utilization_of(sample, measures->state.scalar_names) * 1e6)));
    return series;
}

json_t *result_simulate(const Trace *trace, const SimulationOptions *options, bool with_series, GError **error)
{
    g_autoptr(Simulation) simulation = simulation_new(trace, options, error);

    if (!simulation)
        return NULL;
    simulation->measures->skips_series = !with_series;
    simulation_run(simulation);
    return result_of(simulation, error);
}

json_t *result_of(const Simulation *simulation, GError **error)
{
    const Trace *trace = simulation->trace;
    const Measures *measures = simulation->measures;
    const char *outcome = run_outcome_name(simulation->outcome);
    if (simulation->outcome != RUN_FINISHED && simulation->outcome != RUN_STUCK) {
        (void)fail_work(error, "stopped at %s: %s", time_rounded(measures->now).text,
                        simulation->trouble ? simulation->trouble : outcome);
        return NULL;
    }
    g_autofree char *summary = summary_dup_text(&(RunLabel){trace->name, trace->seed, outcome, NULL}, measures);
    json_t *result = json_pack("{so so so}", "summary", json_loads(summary, 0, NULL), "series",
                               measures->skips_series ? json_array() : series_of(measures), "distributions",
                               distributions_of(measures));
    if (!result)
        (void)fail_work(error, "its summary cannot be read");
    return result;
}

json_t *result_new_specimen(void)
{
    static const char text[] =
        "{duration: 1s, sample: 1s, agents: [{name: a, resources: {" SPECIMEN_RESOURCE ": 1}}], "
        "frameworks: [{name: f, role: r/s, jobs: [{duration: forever, resources: {" SPECIMEN_RESOURCE ": 1}}]}]}";
    g_autoptr(Trace) trace =
        trace_take_document(document_parse("specimen", text, strlen(text), NULL), &(Overrides){0}, NULL);

    g_assert(trace);

    g_autoptr(Simulation) simulation = simulation_new(trace, &(SimulationOptions){0}, NULL);
    simulation_run(simulation);

    g_autofree char *summary = summary_dup_text(&(RunLabel){.name = "specimen"}, simulation->measures);
    g_autofree char *further = summary_dup_further_keys(simulation->measures);
    g_autoptr(json_t) keys = json_loads(further, 0, NULL);
    json_t *specimen = json_loads(summary, 0, NULL);
    for (const char *const *list = WORDS("frameworks", "roles", "subtrees"); *list; list++)
        json_object_update_missing(json_array_get(json_object_get(specimen, *list), 0), keys);
    return specimen;
}

bool summary_is_stuck(const json_t *summary)
{
    const json_t *outcome = json_object_get(summary, "outcome");

    return g_strcmp0(json_string_value(outcome), run_outcome_name(RUN_STUCK)) == 0;
}

char *json_dup_text(const json_t *json, JsonLayout layout)
{
    GString *text = g_string_new(NULL);

    json_append_tree(text, json, layout);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}
