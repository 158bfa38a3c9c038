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
} Parameter;

/* Reads "PATH=V1,V2,...". Clear @parameter afterwards, even on failure. */
bool parameter_parse(Parameter *parameter, const char *text, GError **error);
void parameter_clear(Parameter *parameter);

/* Splits at the commas that are outside brackets and quotes, and trims the parts. */
GStrv split_at_top_commas(const char *text);
