/* What a comparison keeps of one run: {"summary": as summary.json, "series": [[time, fairness, utilization], ...]}.
 * The series is in nanoseconds and millionths. */
#pragma once

#include "base/json_writer.h"
#include "run/simulation.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Runs @trace. NULL if the run neither finished nor got stuck. The series is empty unless @with_series. */
json_t *result_simulate(const Trace *trace, const SimulationOptions *options, bool with_series, GError **error);

/* The same for one that has been run. */
json_t *result_of(const Simulation *simulation, GError **error);

/* The summary of a tiny run with one of each kind of account, each with every key, and this one resource. */
#define SPECIMEN_RESOURCE "cpus"
json_t *result_new_specimen(void);

static inline json_t *result_get_summary(const json_t *result)
{
    return json_object_get(result, "summary");
}

bool summary_is_stuck(const json_t *summary);

static inline bool result_is_stuck(const json_t *result)
{
    return summary_is_stuck(result_get_summary(result));
}

/* With a final newline. */
char *json_dup_text(const json_t *json, JsonLayout layout);
