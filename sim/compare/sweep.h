/* Gets a plan's runs: from the store if they are there, or else by simulating them on several threads. */
#pragma once

#include "compare/store.h"

typedef struct {
    uint32_t threads;
    uint32_t shard, shards; /* it takes the runs whose number leaves @shard when divided by @shards */
    bool redoes;            /* it takes none from the store */
    void (*show_progress)(uint32_t done, uint32_t total); /* on the calling thread; may be NULL */
} SweepOptions;

typedef struct {
    json_t **results; /* by run; NULL for those of other shards */
    uint32_t count;
    uint32_t simulated, reused;
} Sweep;

/* If a run fails, the other variants are still run and stored, and then NULL is returned. */
Sweep *sweep_run(const Plan *plan, const Store *store, const SweepOptions *options, GError **error);
void sweep_free(Sweep *sweep);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)
