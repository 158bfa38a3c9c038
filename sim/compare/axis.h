/* One --vary: a path of the trace, and the values that it takes. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *path;
    GStrv values;
    uint32_t count;
    bool is_numeric; /* its values are all numbers, all durations or all sizes */
    uint32_t *order; /* indices of the values: rising if they are numeric, or else as typed */
} Axis;

/* Reads "PATH=V1,V2,...". Clear @axis afterwards, even on failure. */
bool axis_parse(Axis *axis, const char *text, GError **error);
void axis_clear(Axis *axis);

/* Splits at the commas that are outside brackets and quotes, and trims the parts. */
GStrv split_at_top_commas(const char *text);
