/* The figures of a comparison. Each function adds its figures to the album, from the folder's files. */
#pragma once

#include "figures/timeline.h"

typedef struct {
    const char *folder;
    Album *album;
    const json_t *variants, *metrics, *policies, *varied; /* lists in comparison.json */
    const json_t *goal;                                   /* one of the metrics */
    size_t seeds;
    bool has_one_workload; /* the seeds cannot vary it */
} ComparisonSource;

/* A mean with its 95% interval, which has no width where there is none. All are NAN if there is no mean. */
typedef struct {
    double mean, low, high;
} Range;

/* comparison.c: all of them, and the words of the page. */
bool album_add_comparison(Album *album, const char *folder, Window window, GError **error);

Range variant_range(const json_t *variant, const json_t *metric, bool of_difference);

/* What follows the label of a variant that is ruled out, and otherwise "". */
const char *variant_mark(const json_t *variant);

/* A sentence on that mark, or NULL if no variant has it. */
const char *comparison_explain_mark(const ComparisonSource *source);

/* Its policy and values, without the paths. */
const char *variant_label(const ComparisonSource *source, const json_t *variant);

/* The colour of its policy. */
const char *variant_colour(const ComparisonSource *source, const json_t *variant);

/* All the variants' indices if there are at most @most, and otherwise the first's and those of an even spread from the
 * best for the goal to the worst. They keep their order. */
GArray *comparison_choose_variants(const ComparisonSource *source, unsigned most);

/* Says in the note how the @shown were chosen, and what stands in their labels. */
void comparison_note_variants(const ComparisonSource *source, Figure *figure, unsigned shown);

/* Says in the note if the intervals are of chance alone. */
void comparison_note_seeds(const ComparisonSource *source, Figure *figure);

/* Its name, its unit and which way is better. */
const char *metric_title(Arena *arena, const json_t *metric);
ShortText metric_text(const json_t *metric, double value);

/* intervals.c */
void comparison_add_intervals(const ComparisonSource *source);

/* Fits the x or y axis of @panel to its intervals; it is logarithmic if they are far apart. */
void panel_fit_intervals(Panel *panel, bool of_y);

/* sweeps.c: a curve or a heat map, if any value was varied. */
void comparison_add_sweep(const ComparisonSource *source);

/* courses.c */
bool comparison_add_courses(const ComparisonSource *source, Window window, GError **error);
