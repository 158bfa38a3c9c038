#include "figures/comparison.h"

#include "base/error.h"
#include "base/words.h"
#include "figures/chosen_measures.h"
#include "figures/distributions.h"
#include "figures/fairness.h"
#include "figures/html.h"
#include "figures/intervals.h"
#include "figures/recommendation.h"
#include "figures/scene.h"
#include "figures/sweeps.h"

enum { MOST_TABLE_ROWS = 200 };

static const json_t *variant_at(const ComparisonSource *source, const GArray *chosen, guint index)
{
    return json_array_get(source->variants, g_array_index(chosen, unsigned, index));
}

static void append_table(const ComparisonSource *source)
{
    Album *album = source->album;
    const GArray *chosen = comparison_choose_variants(source, MOST_TABLE_ROWS);
    size_t metrics = json_array_size(source->metrics);
    const char **headings = arena_array(album->arena, const char *, metrics + 2);
    double *means = arena_array(album->arena, double, metrics * chosen->len);

    headings[0] = comparison_label_key(source);
    for (size_t i = 0; i < metrics; i++) {
        headings[i + 1] = json_text_at(json_array_get(source->metrics, i), "name");
        for (guint row = 0; row < chosen->len; row++)
            means[i * chosen->len + row] =
                variant_interval(variant_at(source, chosen, row), json_array_get(source->metrics, i), false).mean;
    }
    html_section(album->answer, "variants", "All variants");

    HtmlTable table = html_table(album->answer, 1, headings);
    for (guint row = 0; row < chosen->len; row++) {
        html_cell(&table, "%s%s", variant_label(source, variant_at(source, chosen, row)),
                  variant_mark(variant_at(source, chosen, row)));
        for (size_t i = 0; i < metrics; i++)
            html_cell(
                &table, "%s",
                metric_column_text(json_array_get(source->metrics, i), means + i * chosen->len, chosen->len, row).text);
    }
    html_table_end(&table);
    html_paragraphs(album->answer, "aside", comparison_explain_mark(source) ? comparison_explain_mark(source) : "");
    if (source->has_stopped)
        html_paragraphs(album->answer, "aside", STOPPED_NOTE);
    if (chosen->len < json_array_size(source->variants))
        html_paragraphs(album->answer, "aside", "The table has only some of the variants; comparison.csv has all.");
}

/* Each with how @variant does on it. */
static const char *list_requirements(const ComparisonSource *source, const json_t *variant)
{
    GString *lines = arena_string(source->album->arena);
    const json_t *each;
    size_t i;

    json_array_foreach (json_object_get(variant, "requirements"), i, each) {
        const json_t *met = json_object_get(each, "met");

        g_string_append_printf(lines, "%s: ", json_text_at(each, "require"));
        if (met)
            g_string_append(lines, json_is_true(met) ? "kept\n" : "broken\n");
        else
            g_string_append_printf(lines, "kept on %zu of %zu seeds\n",
                                   json_array_size(json_object_get(each, "passed")), source->seeds);
    }
    return lines->str;
}

/* The goal, and whatever else gets clearly worse. */
static void append_changes(const ComparisonSource *source, const json_t *first, const json_t *best)
{
    const json_t *harmed = json_object_get(best, "most_harmed_framework");
    const json_t *wait = json_object_get(harmed, "wait");
    Album *album = source->album;
    const char *worse = json_join(album->arena, json_object_get(best, "worse"), ", ");

    recommendation_append_change(album->answer, json_text_at(source->goal, "name"),
                                 variant_interval(first, source->goal, false).mean,
                                 variant_interval(best, source->goal, false).mean, metric_spelling(source->goal));
    html_term(album->answer, "Clearly worse", *worse ? worse : "none of the cluster's measures", false);
    if (json_is_object(harmed))
        html_term(album->answer, "It harms most",
                  arena_printf(album->arena, "%s, whose mean wait grows by %s", json_text_at(harmed, "name"),
                               seconds_rounded(json_number_at(json_object_get(wait, "difference"), "mean")).text),
                  false);
}

static void append_recommendation(const ComparisonSource *source, const json_t *verdict)
{
    Album *album = source->album;
    GString *out = album->answer;
    const json_t *index = json_object_get(verdict, "best");
    const json_t *first = json_array_get(source->variants, 0);
    const json_t *best =
        json_is_integer(index) ? json_array_get(source->variants, (size_t)json_integer_value(index)) : NULL;
    bool is_clear = json_is_true(json_object_get(verdict, "clear"));

    html_section(out, "recommendation", "Recommendation");
    g_string_append(out, "<dl>\n");
    html_term(
        out, "The goal",
        arena_printf(album->arena, "a %s %s", json_text_at(source->goal, "better"), json_text_at(source->goal, "name")),
        false);
    html_term(out, "Before", json_text_at(first, "label"), false);
    html_term(out, "Required, before", list_requirements(source, first), false);
    if (!best) {
        html_term(out, "Choose", "none: no variant does what is asked", false);
    } else if (best == first) {
        html_term(out, "Choose",
                  is_clear ? "what there was before, which is clearly best; nobody need act"
                           : "what there was before, since nothing is clearly better; nobody need act",
                  false);
    } else {
        html_term(out, "Choose",
                  arena_printf(album->arena, "%s%s", json_text_at(best, "label"),
                               is_clear ? "" : ", though it is not clearly ahead of all the others"),
                  false);
        html_term(out, "Required, after", list_requirements(source, best), false);
        append_changes(source, first, best);
        recommendation_append_actors(album, json_object_get(verdict, "takes"));
    }
    g_string_append(out, "</dl>\n");
}

static bool chooses_measures(const FigureChoice *choice)
{
    return choice->measures || choice->frameworks || choice->roles;
}

/* The figures of measures take any that the runs have. The others are of the whole cluster. */
static bool obey_choice(ComparisonSource *source, GError **error)
{
    const FigureChoice *choice = source->album->choice;

    if (!chooses_measures(choice))
        return true;
    if (words_find((const char *const[]){"measures", "differences", "curve", "heat-map", NULL}, choice->figure) >= 0)
        return comparison_choose_measures(source, error);
    return !(choice->frameworks || choice->roles) ||
           fail_input(error,
                      "--figure %s: of a comparison's figures, only measures, differences, curve and heat-map take "
                      "--framework or --role",
                      choice->figure);
}

/* A verdict may begin by repeating the requirements, which the recommendation has. */
static const char *answer_of(const char *verdict)
{
    while (g_str_has_prefix(verdict, "Required") && strchr(verdict, '\n'))
        verdict = strchr(verdict, '\n') + 1;
    return verdict;
}

bool album_add_comparison(Album *album, const char *folder, GError **error)
{
    const json_t *json =
        result_file_read_json_without(album->arena, folder, "comparison.json", (LongLists){.key = "runs"}, error);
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
    for (size_t i = 0; i < count; i++)
        source.has_stopped |= variant_count_seeds(&source, json_array_get(source.variants, i)) < source.seeds;
    album->title = json_text_at(json, "name");
    album->finding = answer_of(json_text_at(json_object_get(json, "verdict"), "text"));
    album->subtitle =
        arena_printf(album->arena, "A comparison of %zu variant%s, judged by %s. Means over %s%zu seed%s.", count,
                     words_plural((double)count), json_text_at(json, "goal"), source.has_stopped ? "up to " : "",
                     source.seeds, words_plural((double)source.seeds));
    append_recommendation(&source, json_object_get(json, "verdict"));
    album_add_scene(album, folder, NULL);
    append_table(&source);
    if (!obey_choice(&source, error))
        return false;
    comparison_add_sweep(&source);
    comparison_add_intervals(&source);
    return comparison_add_distributions(&source, error) && comparison_add_fairness(&source, album_window(album), error);
}
