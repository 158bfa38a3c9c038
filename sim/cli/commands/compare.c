#include "cli/command.h"
#include "cli/progress.h"

#include "base/words.h"
#include "cli/overrides.h"
#include "compare/outputs.h"
#include "compare/sweep.h"
#include "figures/figures.h"

#include <unistd.h>

enum { DEFAULT_SEEDS = 10, MOST_SEEDS = 10000, MOST_THREADS = 1024, MOST_SHARDS = 1000000 };

typedef struct {
    char *output, *goal, *seed, *seeds, *threads, *shard;
    GStrv policies, sets, varies, requirements, schedulers;
    gboolean force, reuse, no_plot, json;
} Options;

static void options_clear(Options *options)
{
    char *texts[] = {options->output, options->goal, options->seed, options->seeds, options->threads, options->shard};
    GStrv lists[] = {options->policies, options->sets, options->varies, options->requirements, options->schedulers};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static GStrv parse_options(const CommandHelp *help, char **arguments, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "The result folder (default: results/NAME-HASH)",
         "DIR"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &options->force,
         "Replace the results in that folder, and make every run again", NULL},
        {"reuse", 0, 0, G_OPTION_ARG_NONE, &options->reuse, "Use stored runs even with --scheduler or --force", NULL},
        {"policy", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->policies,
         "The policies; the first is the reference (default: all, or baseline with --vary)", "A,B,..."},
        {"set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->sets, "Change a value in every variant; may be repeated",
         "PATH=VALUE"},
        {"vary", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->varies, "Try each of these values; may be repeated",
         "PATH=V1,V2,..."},
        {"goal", 0, 0, G_OPTION_ARG_STRING, &options->goal, "What the verdict judges by (default: wait.mean)",
         "MEASURE"},
        {"require", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->requirements,
         "A bound that the best must keep on every seed; may be repeated", "'MEASURE<VALUE'"},
        {"seeds", 0, 0, G_OPTION_ARG_STRING, &options->seeds, "The runs of each variant (default: 10)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &options->seed, "The first seed (default: the trace's)", "N"},
        {"jobs", 'j', 0, G_OPTION_ARG_STRING, &options->threads, "The runs at a time (default: one a core)", "N"},
        {"shard", 0, 0, G_OPTION_ARG_STRING, &options->shard, "Only store part I of N of the runs, from 1", "I/N"},
        SCHEDULER_OPTION(options->schedulers),
        {"no-plot", 0, 0, G_OPTION_ARG_NONE, &options->no_plot, "Draw no figures", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print comparison.json in place of the tables", NULL},
        {0},
    };

    return command_parse(help, arguments, entries, 1, 1, error);
}

static bool parse_count(const char *text, uint32_t most, uint32_t *count)
{
    guint64 value;

    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL))
        return false;
    *count = (uint32_t)value;
    return true;
}

/* Leaves @count as it is if the option was not given. */
static bool read_count(const char *option, const char *text, uint32_t most, uint32_t *count, GError **error)
{
    return !text || parse_count(text, most, count) ||
           fail_input(error, "%s %s: write a whole number from 1 to %u", option, text, most);
}

static bool read_shard(const char *text, SweepOptions *sweep, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", -1);

    if (g_strv_length(parts) != 2 || !parse_count(parts[1], MOST_SHARDS, &sweep->shards) ||
        !parse_count(parts[0], sweep->shards, &sweep->shard))
        return fail_input(error, "--shard %s: write I/N with I from 1 to N, such as 2/3", text);
    sweep->shard--;
    return true;
}

static void show_progress(uint32_t done, uint32_t total)
{
    g_autofree char *line = g_strdup_printf("%u of %u runs", done, total);

    progress_show(line);
}

static void append_tally(GString *out, const Sweep *sweep)
{
    g_string_append_printf(out, "%u run%s made, %u found stored.", sweep->simulated, words_plural(sweep->simulated),
                           sweep->reused);
}

/* A scheduler's program may read any file, so nothing shows whether its stored runs are still good. */
static bool distrusts_store(const Options *options)
{
    return options->force || options->schedulers;
}

static void report_shard(const Options *options, const Sweep *sweep, const Store *store)
{
    g_autoptr(GString) out = g_string_new(NULL);

    append_tally(out, sweep);
    if (options->json)
        printf("{\"format\": 1, \"shard\": \"%s\", \"made\": %u, \"found\": %u}\n", options->shard, sweep->simulated,
               sweep->reused);
    else
        printf("Shard %s: %s The same command %s gathers %s\n", options->shard, out->str,
               distrusts_store(options) ? "with --reuse in place of --shard" : "without --shard",
               store_get_path(store));
}

static bool report(const Options *options, const Comparison *comparison, const Sweep *sweep, const Store *store,
                   GError **error)
{
    g_autoptr(Verdict) verdict = verdict_new(comparison);
    g_autofree char *json = comparison_dup_json(comparison, verdict);
    g_autoptr(ResultFolder) folder = store_open_folder(store, error);
    g_autoptr(GString) tables = g_string_new(NULL);

    if (!folder || !comparison_write_files(comparison, json, folder, error))
        return false;
    if (!options->json) {
        comparison_append_tables(tables, comparison, verdict);
        append_tally(g_string_append_c(tables, '\n'), sweep);
        g_string_append_printf(tables, " Results are in %s\n", folder->path);
    }
    fputs(options->json ? json : tables->str, stdout);
    return options->no_plot || figures_draw_or_advise(folder->path, error);
}

static bool compare(const Options *options, const Plan *plan, const SweepOptions *how, GError **error)
{
    g_autoptr(Comparison) comparison =
        comparison_new(plan, options->goal, (const char *const *)options->requirements, error);
    g_autoptr(Store) store = comparison ? store_open(plan, options->output, options->force, error) : NULL;
    g_autoptr(Sweep) sweep = store ? sweep_run(plan, store, how, error) : NULL;

    if (store && how->show_progress)
        progress_clear();
    if (!sweep)
        return false;
    if (options->shard) {
        report_shard(options, sweep, store);
        return true;
    }
    comparison_set_results(comparison, sweep->results);
    return report(options, comparison, sweep, store, error);
}

static bool compare_command(const CommandHelp *help, char **arguments, GError **error)
{
    g_auto(Options) options = {0};
    g_auto(GStrv) operands = parse_options(help, arguments, &options, error);
    SweepOptions how = {.threads = g_get_num_processors(),
                        .redoes = distrusts_store(&options) && !options.reuse,
                        .show_progress = isatty(STDERR_FILENO) ? show_progress : NULL};
    PlanRequest request = {
        .policies = (const char *const *)options.policies,
        .sets = (const char *const *)options.sets,
        .varies = (const char *const *)options.varies,
        .schedulers = (const char *const *)options.schedulers,
        .first_seed = options.seed,
        .seeds = DEFAULT_SEEDS,
    };

    if (!operands || !read_count("--seeds", options.seeds, MOST_SEEDS, &request.seeds, error) ||
        !read_count("-j", options.threads, MOST_THREADS, &how.threads, error) ||
        !read_shard(options.shard, &how, error))
        return false;

    g_autoptr(Plan) plan = plan_new(operands[0], &request, error);
    for (guint i = 0; plan && i < plan->notes->len; i++)
        fprintf(stderr, "Note: %s\n", (const char *)plan->notes->pdata[i]);
    return plan && compare(&options, plan, &how, error);
}

const Command command_compare = {
    {"compare", "TRACE", "Run policies and values over many seeds, and say which is best",
     "offersim compare workloads/idle-frameworks.yaml --policy mesos,adaptive --vary frameworks.idle.count=2,6,20"},
    compare_command,
};
