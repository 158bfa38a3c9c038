/* A search for the values of some parameters that meet requirements, made with real runs of a trace. */
#pragma once

#include "compare/requirement.h"
#include "compare/runner.h"
#include "compare/variety.h"
#include "tune/search.h"

/* From the command line. The lists are NULL-terminated; @varies has at least one entry, and @seeds is above 0. */
typedef struct {
    const char *trace; /* a file or a result folder */
    Overrides overrides;
    const char *const *varies, *const *requirements, *const *schedulers;
    const char *goal;
    bool wants_most; /* of the first parameter, where there is no goal */
    uint32_t seeds;
} TuningRequest;

/* The bits of Outcome.broken. That of a requirement is its index above BROKEN_REQUIREMENT, or else the last. */
enum { BROKEN_REFUSED, BROKEN_ERROR, BROKEN_STUCK, BROKEN_UNDONE, BROKEN_REQUIREMENT, BROKEN_LAST = 63 };

/* What a point is as a trace. @trouble is set if @variant is NULL, and otherwise once one of its runs has failed. */
typedef struct {
    Variant *variant;
    GError *trouble;
} PointTrace;

typedef struct {
    TuningRequest request;
    Document *source;
    Variant *present; /* the trace as it is, with the overrides */
    char *name, *resolved;
    Variety variety;
    Parameters parameters;
    Ladder *ladders;       /* by parameter */
    char **present_values; /* likewise; each may be NULL */
    Catalog *catalog;
    Requirements requirements;
    Metric *goal; /* or NULL */

    Search *search;
    VEC(PointTrace) traces; /* by the number of a point; there is one for each of the search's */
    Runner *runner;         /* borrowed, from tuning_run() on */

    /* What shows how much work can be done: @present if a bound is relative to it, and otherwise the point of the first
     * round that leaves the least undone. NULL while none has had work. */
    const Variant *fullest;
} Tuning;

/* Reads the trace and checks the request. Borrows what @request points to. NULL on failure. */
Tuning *tuning_new(const TuningRequest *request, GError **error);
void tuning_free(Tuning *tuning);

/* For the store of its runs. It borrows from @tuning. */
StoreSubject tuning_subject_of(const Tuning *tuning);

/* Goes on until the search is over or @runner stops. Fails only if no point could be run at all. */
bool tuning_run(Tuning *tuning, Runner *runner, GError **error);

static inline const char *tuning_get_value(const Tuning *tuning, const Point *point, uint32_t parameter)
{
    return tuning->ladders[parameter].rungs.at[point->rungs[parameter]].text;
}

static inline const Variant *tuning_get_variant(const Tuning *tuning, const Point *point)
{
    return tuning->traces.at[point->number].variant;
}

/* NULL if @variant is, or if the run has failed or has not been made. */
const json_t *tuning_get_summary(const Tuning *tuning, const Variant *variant, uint32_t seed);

/* As the search's; but NULL too if it has no mean of the goal. */
const Point *tuning_get_best(const Tuning *tuning);

static inline uint64_t broken_bit_of(uint32_t requirement)
{
    return UINT64_C(1) << MIN(BROKEN_REQUIREMENT + requirement, BROKEN_LAST);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tuning, tuning_free)
