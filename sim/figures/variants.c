#include "figures/variants.h"

#include "base/vec.h"

#include <math.h>

#define RULED_OUT_MARK "\u2020"

Interval variant_interval(const json_t *variant, const json_t *metric, bool of_difference)
{
    const json_t *value = json_object_get(json_object_get(variant, "metrics"), json_text_at(metric, "name"));
    const json_t *interval = of_difference ? json_object_get(value, "difference") : value;
    double mean = json_is_number(json_object_get(interval, "mean")) ? json_number_at(interval, "mean") : NAN;

    if (!json_is_number(json_object_get(interval, "low")))
        return (Interval){mean, mean, mean};
    return (Interval){mean, json_number_at(interval, "low"), json_number_at(interval, "high")};
}

bool variant_differs_clearly(const json_t *variant, const json_t *metric)
{
    const json_t *value = json_object_get(json_object_get(variant, "metrics"), json_text_at(metric, "name"));

    return json_is_true(json_object_get(json_object_get(value, "difference"), "clear"));
}

const char *variant_mark(const json_t *variant)
{
    return json_is_string(json_object_get(variant, "ruled_out")) ? " " RULED_OUT_MARK : "";
}

const char *comparison_explain_mark(const ComparisonSource *source)
{
    for (size_t i = 0; i < json_array_size(source->variants); i++)
        if (*variant_mark(json_array_get(source->variants, i)))
            return RULED_OUT_MARK " marks a variant that cannot be best: it fails a requirement or leaves work undone.";
    return NULL;
}

size_t variant_count_seeds(const ComparisonSource *source, const json_t *variant)
{
    json_int_t seeds = json_integer_value(json_object_get(variant, "seeds"));

    return seeds > 0 ? MIN((size_t)seeds, source->seeds) : source->seeds;
}

const char *variant_label(const ComparisonSource *source, const json_t *variant)
{
    g_autoptr(GString) label = g_string_new(json_text_at(variant, "policy"));

    for (size_t i = 0; i < json_array_size(source->varied); i++) {
        const char *path = json_text_at(json_array_get(source->varied, i), "path");

        g_string_append_printf(label, ", %s", json_text_at(json_object_get(variant, "values"), path));
    }
    if (variant_count_seeds(source, variant) < source->seeds)
        g_string_append_printf(label, " (%zu seeds)", variant_count_seeds(source, variant));
    return arena_strdup(source->album->arena, label->str);
}

const char *variant_colour(const ComparisonSource *source, const json_t *variant)
{
    unsigned rank = 0;

    while (rank < PALETTE_COLOURS &&
           !json_equal(json_array_get(source->policies, rank), json_object_get(variant, "policy")))
        rank++;
    return rank_colour(rank);
}

static int compare_merits(const void *a, const void *b, void *object)
{
    const ComparisonSource *source = object;
    double left = variant_interval(json_array_get(source->variants, *(const unsigned *)a), source->goal, false).mean;
    double right = variant_interval(json_array_get(source->variants, *(const unsigned *)b), source->goal, false).mean;

    if (isnan(left) || isnan(right))
        return COMPARE(isnan(left) != 0, isnan(right) != 0);
    return g_str_equal(json_text_at(source->goal, "better"), "higher") ? COMPARE(right, left) : COMPARE(left, right);
}

static int compare_indices(const void *a, const void *b)
{
    return COMPARE(*(const unsigned *)a, *(const unsigned *)b);
}

GArray *comparison_choose_variants(const ComparisonSource *source, unsigned most)
{
    GArray *chosen = arena_items(source->album->arena, sizeof(unsigned));
    unsigned first = 0;

    for (unsigned i = 1; i < json_array_size(source->variants); i++)
        g_array_append_val(chosen, i);
    g_array_sort_with_data(chosen, compare_merits, (void *)source);
    for (size_t i = 0; chosen->len >= most && i < most - 1; i++)
        g_array_index(chosen, unsigned, i) = g_array_index(chosen, unsigned, i *(chosen->len - 1) / (most - 2));
    g_array_set_size(chosen, MIN(chosen->len, most - 1));
    g_array_append_val(chosen, first);
    g_array_sort(chosen, compare_indices);
    return chosen;
}

const char *comparison_label_key(const ComparisonSource *source)
{
    const char *key = "policy";

    for (size_t i = 0; i < json_array_size(source->varied); i++)
        key = arena_printf(
            source->album->arena, "%s, %s", key,
            text_shortened(source->album->arena, json_text_at(json_array_get(source->varied, i), "path"), 60));
    return key;
}

void comparison_note_variants(const ComparisonSource *source, Figure *figure, unsigned shown)
{
    if (json_array_size(source->varied))
        figure_note(figure, "Labels give: %s.", comparison_label_key(source));
    if (shown < json_array_size(source->variants))
        figure_note(figure, "Of %zu variants, the first and %u more, spread from the best for the goal to the worst.",
                    json_array_size(source->variants), shown - 1);
}

void comparison_note_seeds(const ComparisonSource *source, Figure *figure)
{
    if (source->has_one_workload && source->seeds > 1)
        figure_note(figure, "Every seed has the same jobs, so the intervals say nothing about other workloads.");
    if (source->has_stopped)
        figure_note(figure, "%s", STOPPED_NOTE);
}

const char *metric_title(Arena *arena, const json_t *metric)
{
    const char *unit = json_text_at(metric, "unit");

    return arena_printf(arena, "%s%s%s%s %s", json_text_at(metric, "name"), *unit ? " (" : "", unit, *unit ? ")" : "",
                        g_str_equal(json_text_at(metric, "better"), "higher") ? "\u2191" : "\u2193");
}

Spelling metric_spelling(const json_t *metric)
{
    return *json_text_at(metric, "unit") ? seconds_rounded : amount_text;
}

ShortText metric_text(const json_t *metric, double value)
{
    return isnan(value) ? (ShortText){"none"} : metric_spelling(metric)(value);
}

ShortText metric_column_text(const json_t *metric, const double *values, size_t count, size_t index)
{
    return *json_text_at(metric, "unit") && !isnan(values[index]) ? column_time_text(values, count, index)
                                                                  : metric_text(metric, values[index]);
}

void comparison_caption_goal(const ComparisonSource *source, Figure *figure)
{
    unsigned best = 0;
    unsigned worst = 0;

    for (unsigned i = 1; i < json_array_size(source->variants); i++) {
        if (variant_count_seeds(source, json_array_get(source->variants, i)) < source->seeds)
            continue;
        best = compare_merits(&i, &best, (void *)source) < 0 ? i : best;
        worst = compare_merits(&i, &worst, (void *)source) > 0 ? i : worst;
    }

    const json_t *ends[] = {json_array_get(source->variants, best), json_array_get(source->variants, worst)};
    const char *texts[G_N_ELEMENTS(ends)];
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        texts[i] = arena_printf(figure->arena, "%s (%s%s)",
                                metric_text(source->goal, variant_interval(ends[i], source->goal, false).mean).text,
                                variant_label(source, ends[i]), variant_mark(ends[i]));
    const char *lead = source->has_stopped ? "Among the variants with all seeds, the" : "The";
    if (best == worst)
        figure_caption(figure, "%s goal, %s, is %s, and no variant differs.", lead, json_text_at(source->goal, "name"),
                       texts[0]);
    else
        figure_caption(figure, "%s goal, %s, goes from %s at best to %s at worst.", lead,
                       json_text_at(source->goal, "name"), texts[0], texts[1]);
}
