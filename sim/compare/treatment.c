#include "compare/treatment.h"

/* From a framework's name to its mean wait by seed. */
static GHashTable *collect_waits(const Comparison *comparison, uint32_t variant)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    uint32_t seeds = comparison->plan->request.seeds;

    for (uint32_t seed = 0; seed < seeds; seed++) {
        const json_t *summary = result_get_summary(comparison_get_result(comparison, variant, seed));
        const json_t *frameworks = json_object_get(summary, "frameworks");

        for (size_t i = 0; i < json_array_size(frameworks); i++) {
            const char *name;
            double wait;

            if (json_unpack(json_array_get(frameworks, i), "{ss s{sF}}", "name", &name, "wait", "mean", &wait) != 0)
                continue;
            if (!g_hash_table_contains(table, name))
                g_hash_table_insert(table, (char *)name, g_new0(double, seeds));
            ((double *)g_hash_table_lookup(table, name))[seed] = wait;
        }
    }
    return table;
}

Treatments treatments_of(const Comparison *comparison, uint32_t variant)
{
    g_autoptr(GHashTable) waits = collect_waits(comparison, variant);
    g_autoptr(GHashTable) references = collect_waits(comparison, 0);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(waits), (GCompareFunc)g_strcmp0);
    Treatments found = {0};

    for (const GList *name = names; name; name = name->next) {
        const double *own = g_hash_table_lookup(waits, name->data);
        const double *reference = g_hash_table_lookup(references, name->data);
        Estimate wait = estimate_of(own, reference ? reference : own, comparison->plan->request.seeds);

        if (wait.value.mean > found.worst.wait.value.mean)
            found.worst = (Treatment){name->data, wait};
        if (wait.is_clear && wait.difference.mean > found.most_harmed.wait.difference.mean)
            found.most_harmed = (Treatment){name->data, wait};
    }
    return found;
}
