/* One --vary: a path of the trace, and the values that it takes. */
#pragma once

#include "base/vec.h"
#include "compare/variant.h"

/* The value that leaves the trace as it is. */
#define VALUE_UNCHANGED "unchanged"

/* It has at least one value, and no two are the same text. */
typedef struct {
    char *path;
    GStrv values;
    uint32_t count;
    bool is_numeric;   /* its values, but for the unranked, are all numbers, all durations or all sizes */
    uint32_t unranked; /* 1 if the first value is the trace's own and is not of the others' kind, or else 0 */
    uint32_t *order;   /* indices of the values: the unranked first, and the rest rising if numeric, or else as typed */
} Parameter;

typedef VEC(Parameter) Parameters;

typedef enum { VALUE_NUMBER, VALUE_DURATION, VALUE_SIZE, VALUE_KINDS } ValueKind;

/* Durations are given in seconds, with INFINITY for forever, and sizes in MB. A bare number is of every kind. */
bool value_read(const char *text, ValueKind kind, double *number);

/* Reads "PATH=V1,V2,...". Clear @parameter afterwards, even on failure. */
bool parameter_parse(Parameter *parameter, const char *text, GError **error);
void parameter_clear(Parameter *parameter);

/* Reads each of @texts, which may be NULL. Clear @parameters afterwards, even on failure. */
bool parameters_parse(Parameters *parameters, const char *const *texts, GError **error);
void parameters_clear(Parameters *parameters);

/* Puts the trace's own value first, unless one of the values means the same. A @present of NULL is one that has no
 * text. */
void parameter_include_present(Parameter *parameter, const char *present);

/* variant_new(), with @values, one for each parameter, applied after @overrides. A refusal names --vary. */
Variant *parameters_new_variant(const Parameters *parameters, const char *const *values, const Document *source,
                                const Overrides *overrides, Trace **checked, GError **error);

/* Splits at the commas that are outside brackets and quotes, and trims the parts. */
GStrv split_at_top_commas(const char *text);
