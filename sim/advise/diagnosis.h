/* One recorded run of a variant on its first seed: who waited in it, and why. */
#pragma once

#include "compare/runner.h"
#include "explain/inquiry.h"
#include "run/simulation.h"

/* The recording is in a temporary folder that goes with it. */
typedef struct {
    Trace *trace;
    Simulation *simulation; /* finished or stuck */
    char *folder;
    VEC(Inquiry *) inquiries; /* each has a recording of its own */
} Diagnosis;

/* NULL if the run fails, or if @runner must stop first. */
Diagnosis *diagnosis_new(const Variant *variant, Runner *runner, const char *const *schedulers, GError **error);
void diagnosis_free(Diagnosis *diagnosis);

/* The entry that has the framework or is called @name. NULL, with advice, if there is none. */
const FrameworkAccount *diagnosis_find_entry(const Diagnosis *diagnosis, const char *name, GError **error);

/* Why @entry waited. It lasts as long as @diagnosis. NULL on failure. */
const Inquiry *diagnosis_explain(Diagnosis *diagnosis, const FrameworkAccount *entry, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)
