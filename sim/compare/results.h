/* The results of a plan's runs, which may be too many to keep in memory. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* @get borrows the result of a run, by its number in the plan. That lasts until another run is asked for. It
 * may have to be read from a file, so read all that is needed of a run at one go. If it can no longer be read, it is
 * NULL, and @is_whole is false from then on. A run that a stopped variant lacks is NULL too. */
typedef struct {
    const json_t *(*get)(void *source, uint32_t run);
    bool (*is_whole)(const void *source);
    void *source;
} Results;

static inline const json_t *results_get(Results results, uint32_t run)
{
    return results.get(results.source, run);
}

static inline json_t *results_get_summary(Results results, uint32_t run)
{
    return json_object_get(results_get(results, run), "summary");
}
