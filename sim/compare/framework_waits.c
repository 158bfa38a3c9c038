#include "compare/framework_waits.h"

#include <math.h>

struct FrameworkWaits {
    const Plan *plan;
    GHashTable *by_name; /* from an interned name to its waits by run */
};

static double *new_unknown_waits(uint32_t runs)
{
    double *waits = g_new(double, runs);

    for (uint32_t run = 0; run < runs; run++)
        waits[run] = NAN;
    return waits;
}

FrameworkWaits *framework_waits_new(const Plan *plan)
{
    FrameworkWaits *waits = g_new(FrameworkWaits, 1);

    *waits = (FrameworkWaits){plan, g_hash_table_new(g_str_hash, g_str_equal)};
    return waits;
}

void framework_waits_add(FrameworkWaits *waits, uint32_t run, const json_t *summary)
{
    const json_t *frameworks = json_object_get(summary, "frameworks");

    for (size_t i = 0; i < json_array_size(frameworks); i++) {
        const char *name;
        double wait;

        if (json_unpack(json_array_get(frameworks, i), "{ss s{sF}}", "name", &name, "wait", "mean", &wait) != 0)
            continue;
        if (!g_hash_table_contains(waits->by_name, name))
            g_hash_table_insert(waits->by_name, (char *)g_intern_string(name),
                                new_unknown_waits(plan_run_count(waits->plan)));
        ((double *)g_hash_table_lookup(waits->by_name, name))[run] = wait;
    }
}

static void consider(WorstWaits *found, FrameworkWait framework_wait)
{
    if (framework_wait.wait.clear_change < 0 &&
        framework_wait.wait.difference.mean < found->most_helped.wait.difference.mean)
        found->most_helped = framework_wait;
    if (framework_wait.wait.value.mean > found->longest.wait.value.mean)
        found->longest = framework_wait;
    if (framework_wait.wait.clear_change > 0 &&
        framework_wait.wait.difference.mean > found->most_harmed.wait.difference.mean)
        found->most_harmed = framework_wait;
}

WorstWaits *framework_waits_take_worst(FrameworkWaits *waits)
{
    const Plan *plan = waits->plan;
    g_autoptr(GHashTable) by_name = waits->by_name;
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(by_name), (GCompareFunc)g_strcmp0);
    WorstWaits *found = g_new0(WorstWaits, plan->variants.count);

    for (const GList *name = names; name; name = name->next) {
        g_autoptr(Observations) observed =
            observations_take_uneven(g_hash_table_lookup(by_name, name->data), plan->variants.count,
                                     plan->request.seeds, plan->seed_counts, (Extent){0, INFINITY});

        for (uint32_t variant = 0; variant < plan->variants.count; variant++)
            if (observations_mean(observed, variant) >= 0)
                consider(&found[variant], (FrameworkWait){name->data, observations_estimate(observed, variant, 0)});
    }
    g_free(waits);
    return found;
}
