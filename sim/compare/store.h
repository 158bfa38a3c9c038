/* A result folder, and the finished runs in it: runs-IDENTITY/KEY.json. KEY is a hash of one run's resolved trace, its
 * seed and the program. Any number of threads and processes may share a store. */
#pragma once

#include "compare/result.h"
#include "compare/variant.h"
#include "report/folder.h"

typedef struct Store Store;

/* What the runs are for. */
typedef struct {
    const char *name;    /* the trace's, with which a default folder's begins */
    ResultSource source; /* the input that must not be overwritten, and the text of trace.yaml */
    uint64_t identity;   /* a hash of the question. A folder that holds the runs of another is not taken. */
    uint32_t edition;    /* tells apart the default folders of one identity; may be 0 */
} StoreSubject;

/* In the folder @chosen, or the default if that is NULL. A chosen folder must be empty or be of the same identity and
 * @schedulers, unless @force. Borrows @chosen and the texts of @subject. NULL on failure. */
Store *store_open(StoreSubject subject, const char *const *schedulers, const char *chosen, bool force, GError **error);
void store_free(Store *store);

const char *store_get_path(const Store *store);

/* False, or NULL, if the run is not there or is damaged. The first is far quicker. */
bool store_has(const Store *store, const Variant *variant, uint32_t seed);
json_t *store_load(const Store *store, const Variant *variant, uint32_t seed);
bool store_save(const Store *store, const Variant *variant, uint32_t seed, const json_t *result, GError **error);
bool store_forget(const Store *store, const Variant *variant, uint32_t seed, GError **error);

/* Writes a file of the caller's into the folder. Fails if that would change the input. */
bool store_write_file(const Store *store, const char *name, const char *text, GError **error);

/* Removes one that no longer holds, if it is there and is not the input. */
void store_remove_file(const Store *store, const char *name);

/* The store's folder, locked, for files that are committed together. NULL on failure. */
ResultFolder *store_open_folder(const Store *store, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)
