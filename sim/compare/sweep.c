#include "compare/sweep.h"

#include "base/error.h"
#include "base/words.h"

enum { MOST_TROUBLES_SHOWN = 5 };

/* One thread has it at a time. */
typedef struct {
    uint32_t run;
    json_t *result;
    GError *trouble;
    bool reused;
} Errand;

typedef struct {
    const Plan *plan;
    const Store *store;
    GAsyncQueue *done;
    gint *failed; /* by variant; atomic */
} Crew;

static void simulate(const Crew *crew, Errand *errand)
{
    const Plan *plan = crew->plan;
    uint32_t seed = errand->run % plan->request.seeds;
    g_autoptr(Trace) trace =
        plan_new_trace(plan, &plan->variants.at[errand->run / plan->request.seeds], seed, &errand->trouble);

    errand->result = trace ? result_simulate(trace, plan->request.schedulers, seed == 0, &errand->trouble) : NULL;
    if (errand->result)
        store_save(crew->store, errand->run, errand->result, &errand->trouble);
}

static void work(void *task, void *shared)
{
    const Crew *crew = shared;
    Errand *errand = task;
    gint *failed = &crew->failed[errand->run / crew->plan->request.seeds];

    errand->result = store_load(crew->store, errand->run);
    errand->reused = errand->result != NULL;
    if (!errand->reused && !g_atomic_int_get(failed))
        simulate(crew, errand);
    if (errand->trouble)
        g_atomic_int_set(failed, 1);
    g_async_queue_push(crew->done, errand);
}

static bool do_errands(Crew *crew, Errand *errands, uint32_t count, const SweepOptions *options, GError **error)
{
    GThreadPool *threads = g_thread_pool_new(work, crew, (gint)MAX(MIN(options->threads, count), 1), TRUE, error);

    if (!threads)
        return false;
    for (uint32_t i = 0; i < count; i++)
        g_thread_pool_push(threads, &errands[i], NULL);
    for (uint32_t done = 0; done < count; done++) {
        if (options->show_progress)
            options->show_progress(done, count);
        g_async_queue_pop(crew->done);
    }
    g_thread_pool_free(threads, FALSE, TRUE);
    return true;
}

/* Tells of each variant's first trouble. */
static bool check_troubles(const Plan *plan, const Errand *errands, uint32_t count, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const Variant *last = NULL;
    uint32_t failed = 0;

    for (const Errand *errand = errands; errand < errands + count; errand++) {
        const Variant *variant = &plan->variants.at[errand->run / plan->request.seeds];

        if (!errand->trouble || variant == last)
            continue;
        last = variant;
        if (failed++ < MOST_TROUBLES_SHOWN)
            g_string_append_printf(text, "%s, seed %" G_GUINT64_FORMAT ": %s\n", variant->label,
                                   plan->first_seed + errand->run % plan->request.seeds, errand->trouble->message);
    }
    return failed == 0 || fail_work(error, "%s%u variant%s failed, so there is no comparison. Finished runs are kept.",
                                    text->str, failed, words_plural(failed));
}

Sweep *sweep_run(const Plan *plan, const Store *store, const SweepOptions *options, GError **error)
{
    g_autoptr(Sweep) sweep = g_new0(Sweep, 1);
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    g_autofree gint *failed = g_new0(gint, plan->variants.count);
    g_autofree Errand *errands = g_new0(Errand, plan_run_count(plan));
    uint32_t count = 0;

    sweep->count = plan_run_count(plan);
    sweep->results = g_new0(json_t *, sweep->count);
    for (uint32_t run = options->shard; run < sweep->count; run += options->shards)
        errands[count++].run = run;

    bool succeeded = do_errands(&(Crew){plan, store, done, failed}, errands, count, options, error) &&
                     check_troubles(plan, errands, count, error);
    for (Errand *errand = errands; errand < errands + count; errand++) {
        sweep->results[errand->run] = errand->result;
        *(errand->reused ? &sweep->reused : &sweep->simulated) += 1;
        g_clear_error(&errand->trouble);
    }
    return succeeded ? g_steal_pointer(&sweep) : NULL;
}

void sweep_free(Sweep *sweep)
{
    for (uint32_t run = 0; run < sweep->count; run++)
        json_decref(sweep->results[run]);
    g_free(sweep->results);
    g_free(sweep);
}
