#include "compare/catalog.h"

Catalog *catalog_new(void)
{
    Catalog *catalog = g_new(Catalog, 1);

    catalog->frameworks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    catalog->roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    catalog->resources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    catalog->specimen = result_new_specimen();
    return catalog;
}

void catalog_add(Catalog *catalog, const Trace *trace)
{
    for (uint32_t i = 0; i < trace->frameworks.count; i++) {
        const FrameworkSpec *framework = &trace->frameworks.at[i];

        g_hash_table_insert(catalog->frameworks, g_strdup(framework_report_name(framework)),
                            g_strdup(framework->entry.entry_name));
        for (uint32_t r = 0; r < framework->roles.count; r++)
            g_hash_table_add(catalog->roles, g_strdup(framework->roles.at[r]->text));
    }
    for (uint32_t i = 0; i < trace->roles.count; i++)
        g_hash_table_add(catalog->roles, g_strdup(trace->roles.at[i].path->text));
    for (uint32_t i = 0; i < trace->pool->vocabulary.name_count; i++)
        g_hash_table_add(catalog->resources, g_strdup(trace->pool->vocabulary.names[i]));
}

void catalog_free(Catalog *catalog)
{
    g_hash_table_unref(catalog->frameworks);
    g_hash_table_unref(catalog->roles);
    g_hash_table_unref(catalog->resources);
    json_decref(catalog->specimen);
    g_free(catalog);
}
