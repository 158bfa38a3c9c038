/* What a comparison is to run: policies x values x seeds. A plan does not change, so threads may share it. */
#pragma once

#include "compare/parameter.h"
#include "compare/remedy.h"
#include "compare/result.h"
#include "compare/variant.h"
#include "compare/variety.h"

/* From the command line. The lists are NULL-terminated, and all but @seeds may be NULL. */
typedef struct {
    const char *const *policies; /* each "A,B,..." */
    const char *const *sets, *const *varies, *const *schedulers;
    const char *first_seed;
    uint32_t seeds;
} PlanRequest;

typedef struct {
    const char *policy;
    const char **values; /* by parameter */
    char *label;
    Variant *variant;
    Remedies remedies; /* for its policy, and the values in which it differs from the first variant */
    bool policy_changes_workload;
} PlanVariant;

typedef struct {
    PlanRequest request;
    Document *source; /* as the file has it */
    GStrv policies;
    VEC(Parameter) parameters;
    VEC(PlanVariant) variants; /* by policy, then by each parameter in turn: the last changes fastest */

    /* Of the trace with --set and --seed applied */
    char *name, *resolved;
    uint64_t first_seed;

    GPtrArray *notes; /* on what --set and --vary give, if they hold in every variant */

    /* The names in any variant. A framework's leads to that of its entry; the others are sets. */
    GHashTable *frameworks, *roles, *resources;

    json_t *specimen; /* a summary that shows which keys there are, before any real run has been made */
    Variety variety;  /* the least of any variant */
} Plan;

/* Reads the trace and checks every variant. Borrows @path and what @request points to. NULL on failure. */
Plan *plan_new(const char *path, const PlanRequest *request, GError **error);
void plan_free(Plan *plan);

/* The policy and the values of all parameters but @skipped, which may be NULL, for people. */
char *plan_dup_label(const Plan *plan, const PlanVariant *variant, const Parameter *skipped);

/* The number of combinations of values, which is that of each policy's variants. */
static inline uint32_t plan_setting_count(const Plan *plan)
{
    return plan->variants.count / g_strv_length(plan->policies);
}

/* Runs are numbered by variant, then by seed. */
static inline uint32_t plan_run_count(const Plan *plan)
{
    return plan->variants.count * plan->request.seeds;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
