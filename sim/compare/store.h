/* A comparison's folder, and the finished runs in it: runs-PLAN/KEY.json. PLAN is a hash of the variants, and KEY of
 * one run's resolved trace, its seed and the program. Any number of threads and processes may share a store. */
#pragma once

#include "compare/plan.h"
#include "compare/result.h"
#include "report/folder.h"

typedef struct Store Store;

/* In the folder @chosen, or the default if that is NULL. A chosen folder must be empty or hold the same variants,
 * unless @force. Borrows @plan and @chosen. NULL on failure. */
Store *store_open(const Plan *plan, const char *chosen, bool force, GError **error);
void store_free(Store *store);

const char *store_get_path(const Store *store);

/* NULL if the run is not there, or is damaged. */
json_t *store_load(const Store *store, uint32_t run);
bool store_save(const Store *store, uint32_t run, const json_t *result, GError **error);
bool store_forget(const Store *store, uint32_t run, GError **error);

/* The store's folder, locked, for the gathered files. NULL on failure. */
ResultFolder *store_open_folder(const Store *store, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)
