#include "compare/digest.h"

#include <math.h>

static double find_worst_undone(const Catalog *catalog, const json_t *summary)
{
    const json_t *frameworks = json_object_get(summary, "frameworks");
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GHashTableIter iterator;
    void *sum;
    double worst = NAN;

    for (size_t i = 0; i < json_array_size(frameworks); i++) {
        const json_t *framework = json_array_get(frameworks, i);
        char *entry = g_hash_table_lookup(catalog->frameworks, json_string_value(json_object_get(framework, "name")));

        g_assert(entry);
        if (!g_hash_table_contains(entries, entry))
            g_hash_table_insert(entries, entry, g_new0(Work, 1));
        work_add(g_hash_table_lookup(entries, entry), work_of(framework));
    }
    for (g_hash_table_iter_init(&iterator, entries); g_hash_table_iter_next(&iterator, NULL, &sum);)
        worst = fmax(worst, work_undone_part(*(Work *)sum));
    return worst;
}

RunDigest run_digest_of(const Metric *cluster, const json_t *summary)
{
    return (RunDigest){metric_read_work(cluster, summary), find_worst_undone(cluster->catalog, summary),
                       summary_is_stuck(summary)};
}
