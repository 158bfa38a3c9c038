#include "cli/runs.h"

#include "base/error.h"
#include "cli/progress.h"

#include <signal.h>
#include <unistd.h>

enum { MOST_THREADS = 1024, MOST_SHARDS = 1000000 };

static atomic_int interruption;

void runs_options_clear(RunsOptions *options)
{
    char *texts[] = {options->output, options->seed, options->threads, options->shard, options->budget};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->sets);
    g_strfreev(options->schedulers);
    g_strfreev(options->tried_schedulers);
}

static bool parse_count(const char *text, uint32_t most, uint32_t *count)
{
    guint64 value;

    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL))
        return false;
    *count = (uint32_t)value;
    return true;
}

bool runs_read_count(const char *option, const char *text, uint32_t most, uint32_t *count, GError **error)
{
    return !text || parse_count(text, most, count) ||
           fail_input(error, "%s %s: write a whole number from 1 to %u", option, text, most);
}

static bool read_shard(const char *text, RunnerOptions *runner, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", -1);

    if (g_strv_length(parts) != 2 || !parse_count(parts[1], MOST_SHARDS, &runner->shards) ||
        !parse_count(parts[0], runner->shards, &runner->shard))
        return fail_input(error, "--shard %s: write I/N with I from 1 to N, such as 2/3", text);
    runner->shard--;
    return true;
}

static bool read_budget(const char *text, RunnerOptions *runner, GError **error)
{
    SimTime budget = TIME_FOREVER;

    if (text && (!time_parse(text, &budget, NULL) || budget <= 0))
        return fail_input(error, "--budget %s: write a time above 0, such as 90s or 10m", text);
    runner->deadline = budget == TIME_FOREVER ? 0 : g_get_monotonic_time() + budget / 1000;
    return true;
}

/* A scheduler's program may read any file, so nothing shows whether its stored runs are still good. */
static bool distrusts_store(const RunsOptions *options)
{
    return options->force || options->schedulers || options->tried_schedulers;
}

bool runs_read_options(RunsOptions *options, GError **error)
{
    options->runner = (RunnerOptions){
        .threads = g_get_num_processors(),
        .redoes = distrusts_store(options) && !options->reuse,
        .schedulers = (const char *const *)options->schedulers,
        .interruption = &interruption,
        .show_progress = isatty(STDERR_FILENO) ? progress_show : NULL,
    };
    return runs_read_count("-j", options->threads, MOST_THREADS, &options->runner.threads, error) &&
           read_shard(options->shard, &options->runner, error) && read_budget(options->budget, &options->runner, error);
}

Runner *runs_open(const RunsOptions *options, StoreSubject subject, GError **error)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    const GStrv lists[] = {options->schedulers, options->tried_schedulers};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **scheduler = lists[i]; scheduler && *scheduler; scheduler++)
            g_ptr_array_add(programs, *scheduler);
    g_ptr_array_add(programs, NULL);

    Store *store = store_open(subject, (const char *const *)programs->pdata, options->output, options->force, error);
    return store ? runner_new(store, &options->runner) : NULL;
}

static void note_interruption(int number)
{
    atomic_store(&interruption, number);
}

void runs_catch_interruption(void)
{
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void runs_raise_interruption(void)
{
    if (atomic_load(&interruption)) {
        fflush(stdout);
        raise(atomic_load(&interruption));
    }
}

void runs_append_tally(GString *out, const Runner *runner)
{
    RunTally tally = runner_get_tally(runner);

    g_string_append_printf(out, "%u run%s made, %u found stored.", tally.made, words_plural(tally.made), tally.found);
}

void runs_report_shard(const RunsOptions *options, const Runner *runner, bool as_json)
{
    g_autoptr(GString) out = g_string_new(NULL);
    RunTally tally = runner_get_tally(runner);

    if (as_json) {
        JsonWriter line = json_start_object(out, JSON_SPACED);

        json_put_integer(&line, "format", 1);
        json_put_text(&line, "shard", options->shard);
        json_put_integer(&line, "made", tally.made);
        json_put_integer(&line, "found", tally.found);
        json_end_line(&line);
    } else {
        g_string_printf(out, "Shard %s: ", options->shard);
        runs_append_tally(out, runner);
        g_string_append_printf(out, " The same command %s gathers %s\n",
                               distrusts_store(options) ? "with --reuse in place of --shard" : "without --shard",
                               store_get_path(runner_get_store(runner)));
    }
    fputs(out->str, stdout);
}
