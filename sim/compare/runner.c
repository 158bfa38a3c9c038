#include "compare/runner.h"

#include "base/error.h"
#include "base/memory.h"

#include <pthread.h>
#include <semaphore.h>

/* A framework or role in a result takes about 10 KB, and all else but the series as much as four. */
enum { MOST_ACCOUNTS_KEPT = 4000, SAMPLES_IN_AN_ACCOUNT = 40 };

typedef struct RunRecord RunRecord;

/* It is made, or has an error, or neither. During a round one thread has it. */
struct RunRecord {
    json_t *result; /* NULL if it is not made, or is only in the store */
    GError *error;
    bool is_made, was_stored;
    const Simulation *lent; /* or NULL */

    /* Only while it is requested */
    const Variant *variant;
    uint32_t seed;
    _Atomic(const RunRecord *) *failure; /* a run of its variant that failed in this round, whose error is final */
};

struct Runner {
    Store *store;
    RunnerOptions options;
    GHashTable *records;        /* from "DIGEST SEED" to RunRecord */
    VEC(RunRecord *) requested; /* each once */
    RunnerStop stop;
    RunTally tally;

    atomic_size_t accounts; /* in the results that are kept */
    RunRecord *read_back;   /* one whose result is in memory only for now, or NULL */
    bool has_lost_run;
};

/* What the threads of a round share. Each run is handed out once, and @done is posted once for each. */
typedef struct {
    Runner *runner;
    VEC(RunRecord *) runs;
    atomic_uint next;
    sem_t done;
} WorkQueue;

static void record_free(void *object)
{
    RunRecord *record = object;

    json_decref(record->result);
    g_clear_error(&record->error);
    g_free(record);
}

static bool is_settled(const RunRecord *record)
{
    return record->is_made || record->error;
}

Runner *runner_new(Store *store, const RunnerOptions *options)
{
    Runner *runner = g_new0(Runner, 1);

    g_assert(options->threads > 0 && options->shard < options->shards);
    runner->store = store;
    runner->options = *options;
    runner->records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, record_free);
    return runner;
}

void runner_free(Runner *runner)
{
    g_clear_pointer(&runner->store, store_free);
    g_hash_table_unref(runner->records);
    vec_free(runner->requested);
    g_free(runner);
}

static char *dup_key(const Variant *variant, uint32_t seed)
{
    return g_strdup_printf("%s %u", variant->digest, seed);
}

static RunRecord *get_record(Runner *runner, const Variant *variant, uint32_t seed)
{
    g_autofree char *key = dup_key(variant, seed);
    RunRecord *record = g_hash_table_lookup(runner->records, key);

    if (!record) {
        record = g_new0(RunRecord, 1);
        g_hash_table_insert(runner->records, g_steal_pointer(&key), record);
    }
    return record;
}

void runner_lend(Runner *runner, const Variant *variant, uint32_t seed, const Simulation *simulation)
{
    if (!runner->options.keeps_series)
        get_record(runner, variant, seed)->lent = simulation;
}

void runner_request(Runner *runner, const Variant *variant, uint32_t seed)
{
    RunRecord *record = get_record(runner, variant, seed);

    if (is_settled(record) || record->variant)
        return;
    record->variant = variant;
    record->seed = seed;
    *vec_add(runner->requested) = record;
}

static bool is_interrupted(const Runner *runner)
{
    return runner->options.interruption && atomic_load(runner->options.interruption);
}

bool runner_must_stop(void *object)
{
    const Runner *runner = object;

    return is_interrupted(runner) || (runner->options.deadline && g_get_monotonic_time() >= runner->options.deadline);
}

static bool keeps_no_more(const Runner *runner)
{
    return runner->store && runner->options.spares_memory && atomic_load(&runner->accounts) > MOST_ACCOUNTS_KEPT;
}

static size_t size_in_accounts(const json_t *result)
{
    const json_t *summary = result_get_summary(result);

    return 4 + json_array_size(json_object_get(summary, "frameworks")) +
           json_array_size(json_object_get(summary, "roles")) +
           json_array_size(json_object_get(result, "series")) / SAMPLES_IN_AN_ACCOUNT;
}

static void note_made(Runner *runner, RunRecord *run)
{
    run->is_made = run->result != NULL;
    if (keeps_no_more(runner))
        g_clear_pointer(&run->result, json_decref);
    else if (run->is_made)
        atomic_fetch_add(&runner->accounts, size_in_accounts(run->result));
}

static bool load(Runner *runner, RunRecord *run)
{
    if (!runner->store || runner->options.redoes)
        return false;
    if (keeps_no_more(runner)) {
        run->is_made = store_has(runner->store, run->variant, run->seed);
    } else {
        run->result = store_load(runner->store, run->variant, run->seed);
        note_made(runner, run);
    }
    run->was_stored = run->is_made;
    return run->was_stored;
}

static json_t *simulate_anew(Runner *runner, RunRecord *run)
{
    g_autoptr(Trace) trace = variant_new_trace(run->variant, run->seed, &run->error);
    g_autofree const char **schedulers = variant_dup_schedulers(run->variant, runner->options.schedulers);
    SimulationOptions options = {.schedulers = schedulers, .is_cancelled = runner_must_stop, .canceller = runner};

    return trace ? result_simulate(trace, &options, runner->options.keeps_series && run->seed == 0, &run->error) : NULL;
}

static void simulate(Runner *runner, RunRecord *run)
{
    run->result = run->lent ? result_of(run->lent, &run->error) : simulate_anew(runner, run);
    /* It was cancelled, or Ctrl-C ended its scheduler. */
    if (!run->result && runner_must_stop(runner))
        g_clear_error(&run->error);
    if (run->result && runner->store && !store_save(runner->store, run->variant, run->seed, run->result, &run->error))
        g_clear_pointer(&run->result, json_decref);
    note_made(runner, run);
    if (run->error)
        atomic_store(run->failure, run);
}

static void obtain(Runner *runner, RunRecord *run)
{
    if (run->error || load(runner, run))
        return;

    const RunRecord *failure = atomic_load(run->failure);
    if (failure)
        run->error = g_error_copy(failure->error);
    else if (!runner_must_stop(runner))
        simulate(runner, run);
}

static void *work(void *shared)
{
    WorkQueue *queue = shared;

    memory_guard_thread();
    for (uint32_t i; (i = atomic_fetch_add(&queue->next, 1)) < queue->runs.count; sem_post(&queue->done))
        obtain(queue->runner, queue->runs.at[i]);
    return NULL;
}

static void show_progress_until_done(WorkQueue *queue, const char *title)
{
    void (*show)(const char *line) = queue->runner->options.show_progress;

    for (uint32_t done = 0; done < queue->runs.count; done += sem_wait(&queue->done) == 0) {
        g_autofree char *line =
            g_strdup_printf("%s%s%u of %u runs", title ? title : "", title ? ": " : "", done, queue->runs.count);

        show(line);
    }
    show("");
}

/* With POSIX threads, since ThreadSanitizer cannot see GLib's locks. */
static void work_on_threads(WorkQueue *queue, const char *title)
{
    uint32_t wanted = MIN(queue->runner->options.threads, queue->runs.count);
    g_autofree pthread_t *threads = g_new(pthread_t, wanted);
    uint32_t started = 0;

    sem_init(&queue->done, 0, 0);
    while (started < wanted && pthread_create(&threads[started], NULL, work, queue) == 0)
        started++;
    if (started > 0 && queue->runner->options.show_progress)
        show_progress_until_done(queue, title);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    sem_destroy(&queue->done);
    for (uint32_t i = 0; started == 0 && i < queue->runs.count; i++)
        if (!queue->runs.at[i]->error)
            (void)fail_work(&queue->runs.at[i]->error,
                            "cannot start a thread; close other programs, or raise ulimit -u");
}

static void make_own_runs(Runner *runner, const char *title)
{
    g_autoptr(GHashTable) failures = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    WorkQueue queue = {.runner = runner};

    for (uint32_t i = runner->options.shard; i < runner->requested.count; i += runner->options.shards) {
        RunRecord *run = *vec_add(queue.runs) = runner->requested.at[i];

        if (!g_hash_table_contains(failures, run->variant))
            g_hash_table_insert(failures, (void *)run->variant, g_malloc0(sizeof *run->failure));
        run->failure = g_hash_table_lookup(failures, run->variant);
        /* All go before any is made again, so that a round that is cut short leaves no old runs among its new ones. */
        if (runner->store && runner->options.redoes)
            store_forget(runner->store, run->variant, run->seed, &run->error);
    }
    work_on_threads(&queue, title);
    VEC_EACH (run, queue.runs)
        if ((*run)->is_made)
            *((*run)->was_stored ? &runner->tally.found : &runner->tally.made) += 1;
    vec_free(queue.runs);
}

bool runner_run_round(Runner *runner, const char *title)
{
    bool is_complete = true;

    if (runner->stop == STOP_NONE)
        make_own_runs(runner, title);
    VEC_EACH (run, runner->requested) {
        /* Other shards may have stored theirs. */
        is_complete = is_complete && (is_settled(*run) || load(runner, *run));
        (*run)->variant = NULL;
        (*run)->failure = NULL;
    }
    runner->requested.count = 0;
    if (!is_complete && runner->stop == STOP_NONE)
        runner->stop = is_interrupted(runner) ? STOP_INTERRUPTED : runner_must_stop(runner) ? STOP_BUDGET : STOP_SHARD;
    return is_complete;
}

static RunRecord *find_record(const Runner *runner, const Variant *variant, uint32_t seed)
{
    g_autofree char *key = dup_key(variant, seed);

    return g_hash_table_lookup(runner->records, key);
}

json_t *runner_get_result(const Runner *runner, const Variant *variant, uint32_t seed, GError **error)
{
    const RunRecord *record = find_record(runner, variant, seed);

    if (record && record->error)
        g_propagate_error(error, g_error_copy(record->error));
    return record ? record->result : NULL;
}

const json_t *runner_read_result(Runner *runner, const Variant *variant, uint32_t seed)
{
    RunRecord *record = find_record(runner, variant, seed);

    if (!record || !record->is_made || record->result)
        return record ? record->result : NULL;
    if (runner->read_back)
        g_clear_pointer(&runner->read_back->result, json_decref);
    runner->read_back = record;
    record->result = store_load(runner->store, variant, seed);
    runner->has_lost_run |= !record->result;
    return record->result;
}

bool runner_has_lost_run(const Runner *runner)
{
    return runner->has_lost_run;
}

RunnerStop runner_get_stop(const Runner *runner)
{
    return runner->stop;
}

RunTally runner_get_tally(const Runner *runner)
{
    return runner->tally;
}

const Store *runner_get_store(const Runner *runner)
{
    return runner->store;
}
