/* A trace with a policy and changes applied: what compare, tune and advise run on many seeds. */
#pragma once

#include "trace/trace.h"

/* It does not change once a run of it is requested, so threads may share it. The trace that it describes has been read
 * once without error. Two variants with one digest give the same runs. */
typedef struct {
    const Document *source; /* as the file has it */
    char *policy;           /* or NULL */
    GStrv sets;             /* "PATH=VALUE", in the order in which they are applied */
    uint64_t first_seed;
    char *digest;          /* of its resolved trace on the first seed, and of its scheduler */
    const char *scheduler; /* "FRAMEWORK=COMMAND" for this variant alone, or NULL */
} Variant;

/* Reads the trace @path, or the trace.yaml of the result folder @path. NULL on failure. */
Document *variant_load_source(const char *path, GError **error);

/* Borrows @source and copies @overrides. NULL if the trace is refused. If @checked is not NULL, it is given the trace
 * on the first seed. */
Variant *variant_new(const Document *source, const Overrides *overrides, Trace **checked, GError **error);

/* @base, on the same seeds, with @sets applied after its own. */
Variant *variant_new_changed(const Variant *base, const char *const *sets, Trace **checked, GError **error);
void variant_free(Variant *variant);

/* At most once. Borrows @scheduler. */
void variant_add_scheduler(Variant *variant, const char *scheduler);

/* @common, which may be NULL, and its own: for SimulationOptions. Free the array only. */
const char **variant_dup_schedulers(const Variant *variant, const char *const *common);

/* Whether those suit @trace, which is one of its traces and can then not be run. */
bool variant_check_schedulers(const Variant *variant, const Trace *trace, const char *const *common, GError **error);

/* A trace for one run. @seed counts from 0, which is the first seed. NULL on failure. */
Trace *variant_new_trace(const Variant *variant, uint32_t seed, GError **error);

/* The text of trace.yaml. */
char *trace_dup_resolved(const Trace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variant, variant_free)
