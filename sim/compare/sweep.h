/* Gets all of a plan's runs, in one round. */
#pragma once

#include "compare/plan.h"
#include "compare/runner.h"

/* For the store of @plan's runs. It borrows from @plan. */
StoreSubject sweep_subject_of(const Plan *plan);

/* The results by run, borrowed from @runner; those that were not made are NULL. Free the array only. If a run fails,
 * the other variants are still run and stored, and then NULL is returned. */
json_t **sweep_run(const Plan *plan, Runner *runner, GError **error);

/* Whether @variant is the unchanged trace of a result folder, and yet its run on the folder's seed is another. */
bool sweep_contradicts_folder(const Plan *plan, json_t *const *results, uint32_t variant);
