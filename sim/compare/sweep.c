#include "compare/sweep.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/words.h"

#include <pthread.h>
#include <semaphore.h>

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
    gint *failed; /* by variant; atomic */
    Errand *errands;
    uint32_t count;
    bool redoes;
    gint next; /* atomic */
    sem_t done;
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

static void do_errand(const Crew *crew, Errand *errand)
{
    gint *failed = &crew->failed[errand->run / crew->plan->request.seeds];

    errand->result = crew->redoes ? NULL : store_load(crew->store, errand->run);
    errand->reused = errand->result != NULL;
    if (!errand->reused && !g_atomic_int_get(failed))
        simulate(crew, errand);
    if (errand->trouble)
        g_atomic_int_set(failed, 1);
}

static void *work(void *shared)
{
    Crew *crew = shared;

    memory_guard_thread();
    for (uint32_t i; (i = (uint32_t)g_atomic_int_add(&crew->next, 1)) < crew->count; sem_post(&crew->done))
        do_errand(crew, &crew->errands[i]);
    return NULL;
}

/* With POSIX threads, since ThreadSanitizer cannot see GLib's locks. */
static bool do_errands(Crew *crew, const SweepOptions *options, GError **error)
{
    uint32_t wanted = MAX(MIN(options->threads, crew->count), 1);
    g_autofree pthread_t *threads = g_new(pthread_t, wanted);
    uint32_t started = 0;

    sem_init(&crew->done, 0, 0);
    while (started < wanted && pthread_create(&threads[started], NULL, work, crew) == 0)
        started++;
    for (uint32_t done = 0; options->show_progress && started > 0 && done < crew->count; done++) {
        options->show_progress(done, crew->count);
        sem_wait(&crew->done);
    }
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    sem_destroy(&crew->done);
    return started > 0 || fail_work(error, "cannot start a thread; close other programs, or raise ulimit -u");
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

/* All go before any is made again, so that a sweep that is cut short leaves no old runs among its new ones. */
static bool forget_runs(const Crew *crew, GError **error)
{
    for (uint32_t i = 0; i < crew->count; i++)
        if (!store_forget(crew->store, crew->errands[i].run, error))
            return false;
    return true;
}

Sweep *sweep_run(const Plan *plan, const Store *store, const SweepOptions *options, GError **error)
{
    g_autoptr(Sweep) sweep = g_new0(Sweep, 1);
    g_autofree gint *failed = g_new0(gint, plan->variants.count);
    g_autofree Errand *errands = g_new0(Errand, plan_run_count(plan));
    uint32_t count = 0;

    sweep->count = plan_run_count(plan);
    sweep->results = g_new0(json_t *, sweep->count);
    for (uint32_t run = options->shard; run < sweep->count; run += options->shards)
        errands[count++].run = run;

    Crew crew = {
        .plan = plan, .store = store, .failed = failed, .errands = errands, .count = count, .redoes = options->redoes};
    bool succeeded = (!options->redoes || forget_runs(&crew, error)) && do_errands(&crew, options, error) &&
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
