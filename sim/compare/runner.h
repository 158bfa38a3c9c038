/* Gets runs in rounds: from memory or the store if they are there, or else by simulating them on several threads.
 *
 *     runner_request(runner, variant, seed);  as often as needed
 *     runner_run_round(runner, "title");
 *     runner_get_result(runner, variant, seed, &error);
 *
 * Only one thread may call these. */
#pragma once

#include "compare/store.h"

#include <stdatomic.h>

typedef struct Runner Runner;

/* All but @threads and @shards may be zero. */
typedef struct {
    uint32_t threads;
    uint32_t shard, shards; /* of a round, it makes the runs whose place leaves @shard when divided by @shards */
    bool redoes;            /* it takes none from the store */
    bool keeps_series;      /* in the result of a variant's first seed */
    bool spares_memory;     /* it keeps only so many results, and leaves the rest to runner_read_result() */
    const char *const *schedulers;
    gint64 deadline;                         /* by g_get_monotonic_time() */
    const atomic_int *interruption;          /* the runner stops once this is not 0 */
    void (*show_progress)(const char *line); /* on the calling thread; an empty line ends a round */
} RunnerOptions;

/* Why a round lacks runs. Once a runner has stopped it makes no more, and those under way are cancelled. */
typedef enum { STOP_NONE, STOP_SHARD, STOP_BUDGET, STOP_INTERRUPTED } RunnerStop;

/* Each run counts once, however often it is requested. */
typedef struct {
    uint32_t made, found; /* simulated, and taken from the store */
} RunTally;

/* Takes @store, which may be NULL. Borrows what @options point to. */
Runner *runner_new(Store *store, const RunnerOptions *options);
void runner_free(Runner *runner);

/* Adds a run to the next round, unless it is known. Runs start in this order. Borrows @variant until that round ends.
 */
void runner_request(Runner *runner, const Variant *variant, uint32_t seed);

/* The caller has made this run itself, with no series. If it is requested, it is not simulated again. Borrows
 * @simulation until the last round. */
void runner_lend(Runner *runner, const Variant *variant, uint32_t seed, const Simulation *simulation);

/* Returns whether each requested run now has a result or an error; if not, runner_get_stop() says why. Once a run has
 * failed, those of its variant that have not started share its error. @title is for the progress line; may be NULL. */
bool runner_run_round(Runner *runner, const char *title);

/* As compare/result.h describes; it lasts as long as the runner. NULL with @error set if the run failed, and NULL alone
 * if it has not been made. */
json_t *runner_get_result(const Runner *runner, const Variant *variant, uint32_t seed, GError **error);

/* For a runner that spares memory, whose other results runner_get_result() does not give. This one lasts until
 * another is read. NULL if the run is not made, or if it has gone from the store, which the second then tells. */
const json_t *runner_read_result(Runner *runner, const Variant *variant, uint32_t seed);
bool runner_has_lost_run(const Runner *runner);

RunnerStop runner_get_stop(const Runner *runner);

/* Whether the deadline has passed or an interruption has come, for a caller with long work of its own. It takes a
 * Runner, and any thread may call it. */
bool runner_must_stop(void *object);

RunTally runner_get_tally(const Runner *runner);
const Store *runner_get_store(const Runner *runner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)
