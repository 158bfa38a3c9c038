#include "figures/comparison.h"

#include "base/words.h"
#include "figures/fairness.h"
#include "figures/intervals.h"
#include "figures/sweeps.h"

enum { MOST_TABLE_ROWS = 200 };

static void add_table(const ComparisonSource *source)
{
    Album *album = source->album;
    const GArray *chosen = comparison_choose_variants(source, MOST_TABLE_ROWS);
    GPtrArray *header = album_add_row(album);

    g_ptr_array_add(header, (char *)comparison_label_key(source));
    for (size_t i = 0; i < json_array_size(source->metrics); i++)
        g_ptr_array_add(header, (char *)json_text_at(json_array_get(source->metrics, i), "name"));
    for (guint i = 0; i < chosen->len; i++) {
        const json_t *variant = json_array_get(source->variants, g_array_index(chosen, unsigned, i));
        GPtrArray *row = album_add_row(album);

        g_ptr_array_add(row, arena_printf(album->arena, "%s%s", variant_label(source, variant), variant_mark(variant)));
        for (size_t j = 0; j < json_array_size(source->metrics); j++) {
            const json_t *metric = json_array_get(source->metrics, j);

            g_ptr_array_add(row, arena_strdup(album->arena,
                                              metric_text(metric, variant_interval(variant, metric, false).mean).text));
        }
    }
    if (comparison_explain_mark(source))
        g_string_append_printf(album->remarks, "%s\n", comparison_explain_mark(source));
    if (chosen->len < json_array_size(source->variants))
        g_string_append(album->remarks, "The table has only some of the variants; comparison.csv has all.\n");
}

bool album_add_comparison(Album *album, const char *folder, Window window, GError **error)
{
    const json_t *json = result_file_read_json(album->arena, folder, "comparison.json", error);
    ComparisonSource source = {
        .folder = folder,
        .album = album,
        .variants = json_object_get(json, "variants"),
        .metrics = json_object_get(json, "metrics"),
        .policies = json_object_get(json, "policies"),
        .varied = json_object_get(json, "varied"),
        .seeds = json_array_size(json_object_get(json, "seeds")),
        .has_one_workload = g_str_equal(json_text_at(json, "seeds_vary"), "chance_only"),
    };
    size_t count = json_array_size(source.variants);

    if (!json)
        return false;
    for (size_t i = 0; i < json_array_size(source.metrics); i++)
        if (json_equal(json_object_get(json_array_get(source.metrics, i), "name"), json_object_get(json, "goal")))
            source.goal = json_array_get(source.metrics, i);
    if (!source.goal || count == 0)
        return result_file_fail(folder, "comparison.json", "it has no variants or no goal", error);
    album->title = json_text_at(json, "name");
    album->finding = json_text_at(json_object_get(json, "verdict"), "text");
    album->subtitle = arena_printf(album->arena, "%zu variant%s, judged by %s. Means over %zu seed%s.", count,
                                   words_plural((double)count), json_text_at(json, "goal"), source.seeds,
                                   words_plural((double)source.seeds));
    add_table(&source);
    comparison_add_sweep(&source);
    comparison_add_intervals(&source);
    return comparison_add_fairness(&source, window, error);
}
