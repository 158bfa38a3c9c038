#include "compare/store.h"

#include "allocator/plugins.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/input.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { KEY_LENGTH = 32 };

/* How a stored run begins. The rest of the object follows, and the digits are a hash of that. */
#define HEAD_FORMAT "{\"check\":\"%016" G_GINT64_MODIFIER "x\","
#define HEAD_LENGTH (sizeof "{\"check\":\"0123456789abcdef\"," - 1)

struct Store {
    StoreSubject subject;
    const char *chosen;
    char *identity; /* what names a default folder */
    char *path, *runs;
    uint64_t program;
};

/* 0 if it cannot be read. */
static uint64_t hash_file(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;

    return file ? XXH3_64bits(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) : 0;
}

/* Of this executable, its plugins, and the files that the schedulers' commands name: an edit to any may change a run.
 */
static uint64_t hash_programs(const char *const *schedulers)
{
    uint64_t executable = hash_file("/proc/self/exe");
    /* A build that cannot be told from others shares runs with none. */
    uint64_t hash = hash_combine(hash_text(OFFERSIM_VERSION), executable ? executable : (uint64_t)g_get_real_time());

    hash += plugins_digest();
    for (; schedulers && *schedulers; schedulers++) {
        const char *command = strchr(*schedulers, '=');
        g_auto(GStrv) words = NULL;

        hash = hash_combine(hash, hash_text(*schedulers));
        if (command && g_shell_parse_argv(command + 1, NULL, &words, NULL))
            for (char **word = words; *word; word++)
                hash = hash_combine(hash, hash_file(*word));
    }
    return hash;
}

static uint64_t hash_with_schedulers(uint64_t hash, const char *const *schedulers)
{
    for (; schedulers && *schedulers; schedulers++)
        hash = hash_combine(hash, hash_text(*schedulers));
    return hash;
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void remove_runs(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_regex_match_simple("^[0-9a-f]{32}\\.json(\\.\\w{6})?$", name, 0, 0))
            g_unlink(path);
    }
    g_rmdir(folder);
}

/* Or the comparison that was replaced would later take the folder for its own. */
static void remove_other_comparisons(const char *folder, const char *own_runs)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_regex_match_simple("^runs-[0-9a-f]{16}$", name, 0, 0) && !g_str_equal(name, own_runs))
            remove_runs(path);
        else if (g_str_equal(name, "comparison.json") || g_str_equal(name, "tuning.json"))
            g_unlink(path);
    }
}

ResultFolder *store_open_folder(const Store *store, GError **error)
{
    return store->chosen ? folder_open_chosen(store->chosen, true, store->subject.source, error)
                         : folder_open_default(store->subject.name, store->identity, store->subject.source, error);
}

static bool make_runs_folder(Store *store, const char *path, const char *runs, GError **error)
{
    store->path = g_strdup(path);
    store->runs = g_build_filename(path, runs, NULL);
    return g_mkdir_with_parents(store->runs, 0777) == 0 ||
           fail_work(error, "cannot make the folder %s: %s", store->runs, g_strerror(errno));
}

static bool claim_default(Store *store, const char *runs, GError **error)
{
    ResultFolder *folder = store_open_folder(store, error);

    if (!folder)
        return false;
    bool made = make_runs_folder(store, folder->path, runs, error);
    folder_free(folder);
    /* Opening took it away, and the folder may hold a finished comparison. */
    return made && folder_write(store->path, TRACE_FILE, store->subject.source.resolved, error);
}

static bool claim_chosen(Store *store, const char *runs, bool force, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    g_autoptr(ResultFolder) folder =
        holds(store->chosen, runs) ? NULL : folder_open_chosen(store->chosen, force, store->subject.source, &refusal);

    if (folder && force)
        remove_other_comparisons(folder->path, runs);
    /* Asked again, since another shard may have begun a moment ago. */
    if (!refusal || holds(store->chosen, runs))
        return make_runs_folder(store, store->chosen, runs, error);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

Store *store_open(StoreSubject subject, const char *const *schedulers, const char *chosen, bool force, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    g_autofree char *runs =
        g_strdup_printf("runs-%016" G_GINT64_MODIFIER "x", hash_with_schedulers(subject.identity, schedulers));

    store->subject = subject;
    store->chosen = chosen;
    store->identity = g_strdup_printf("%s %u", runs, subject.edition);
    store->program = hash_programs(schedulers);
    return (chosen
                ? folder_spares_input(chosen, store->subject.source, error) && claim_chosen(store, runs, force, error)
                : claim_default(store, runs, error))
               ? g_steal_pointer(&store)
               : NULL;
}

void store_free(Store *store)
{
    g_free(store->identity);
    g_free(store->path);
    g_free(store->runs);
    g_free(store);
}

const char *store_get_path(const Store *store)
{
    return store->path;
}

bool store_write_file(const Store *store, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, name, NULL);

    if (input_is_at(store->subject.source.input, path) && !folder_file_says(store->path, name, text))
        return fail_input(error, "%s is the trace being read, and would be replaced; name another folder with -o",
                          path);
    return folder_write(store->path, name, text, error);
}

void store_remove_file(const Store *store, const char *name)
{
    g_autofree char *path = g_build_filename(store->path, name, NULL);

    if (!input_is_at(store->subject.source.input, path))
        g_unlink(path);
}

static char *dup_run_path(const Store *store, const Variant *variant, uint32_t seed)
{
    g_autofree char *facts = g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, variant->digest,
                                             variant->first_seed + seed, store->program);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts, -1);

    return g_strdup_printf("%s/%.*s.json", store->runs, KEY_LENGTH, key);
}

static ShortText head_of(const char *rest)
{
    ShortText head;

    g_snprintf(head.text, sizeof head.text, HEAD_FORMAT, hash_text(rest));
    return head;
}

/* NULL if it is not there, or is damaged. */
static char *dup_run_text(const Store *store, const Variant *variant, uint32_t seed)
{
    g_autofree char *path = dup_run_path(store, variant, seed);
    g_autofree char *text = NULL;
    bool is_whole = g_file_get_contents(path, &text, NULL, NULL) && strlen(text) > HEAD_LENGTH &&
                    g_str_has_prefix(text, head_of(text + HEAD_LENGTH).text);

    return is_whole ? g_steal_pointer(&text) : NULL;
}

bool store_has(const Store *store, const Variant *variant, uint32_t seed)
{
    g_autofree char *text = dup_run_text(store, variant, seed);

    return text != NULL;
}

json_t *store_load(const Store *store, const Variant *variant, uint32_t seed)
{
    g_autofree char *text = dup_run_text(store, variant, seed);

    return text ? json_loads(text, 0, NULL) : NULL;
}

bool store_save(const Store *store, const Variant *variant, uint32_t seed, const json_t *result, GError **error)
{
    g_autofree char *path = dup_run_path(store, variant, seed);
    g_autofree char *object = json_dup_text(result, JSON_TIGHT);
    g_autofree char *text = g_strconcat(head_of(object + 1).text, object + 1, NULL);

    /* By a rename, but with no wait for the disk: a file that a power cut damages is only run again. */
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                    0666, error);
}

bool store_forget(const Store *store, const Variant *variant, uint32_t seed, GError **error)
{
    g_autofree char *path = dup_run_path(store, variant, seed);

    return g_unlink(path) == 0 || errno == ENOENT || fail_work(error, "cannot replace %s: %s", path, g_strerror(errno));
}
