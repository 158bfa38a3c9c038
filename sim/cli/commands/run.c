#include "cli/command.h"
#include "cli/progress.h"

#include "cli/overrides.h"
#include "cli/shell.h"
#include "compare/requirement.h"
#include "figures/figures.h"
#include "record/recorder.h"
#include "report/fidelity.h"
#include "report/folder.h"
#include "report/harm.h"
#include "report/overview.h"
#include "report/tables.h"
#include "report/terminal.h"
#include "report/views.h"
#include "run/simulation.h"
#include "trace/notes.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
    const Trace *trace;
    ResultFolder *folder;
    const Measures *measures;
    char **schedulers, **views;
    const Requirements *requirements; /* all absolute */
    GString *breaches;                /* a line for each requirement that the run breaks */
    Recorder *recorder;               /* or NULL */
    gboolean no_record, no_plot, json;
    bool shows_progress;
    gint64 next_progress;
} Run;

static void show_progress(Run *run)
{
    gint64 now = g_get_monotonic_time();

    if (now < run->next_progress)
        return;
    run->next_progress = now + G_USEC_PER_SEC / 4;

    bool has_end = run->trace->duration != TIME_FOREVER;
    g_autofree char *line = g_strconcat("simulated ", time_rounded(run->measures->now).text, has_end ? " of " : NULL,
                                        time_rounded(run->trace->duration).text, NULL);
    progress_show(line);
}

static volatile sig_atomic_t interruption;

static void note_interruption(int number)
{
    interruption = number;
}

/* Ends the program from within the simulation. */
static void abandon(Run *run, const char *why)
{
    if (run->shows_progress)
        progress_clear();
    fprintf(stderr, "%s. The run is incomplete: it reached %s.", why, time_rounded(run->measures->now).text);
    if (run->recorder)
        fprintf(stderr, " Its recording so far is in %s", run->folder->staging);
    fputc('\n', stderr);
    folder_free(run->folder);
    if (interruption)
        raise(interruption);
    _exit(ERROR_FAILED);
}

static void watch_events(void *object, const Event *events, size_t count)
{
    Run *run = object;
    g_autoptr(GError) error = NULL;

    if (run->recorder && !recorder_add(run->recorder, events, count, &error))
        abandon(run, error->message);
    if (interruption) {
        if (run->recorder)
            recorder_close(run->recorder, NULL, NULL);
        abandon(run, "Interrupted");
    }
    if (run->shows_progress)
        show_progress(run);
}

/* A second signal ends the program at once. */
static void handle_signals(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND};

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool simulate(Run *run, Simulation *simulation, GError **error)
{
    g_autoptr(Recorder) recorder =
        run->no_record ? NULL : recorder_new(run->folder->staging, run->trace, simulation->measures, error);

    if (!recorder && !run->no_record)
        return false;
    run->recorder = recorder;
    run->measures = simulation->measures;
    run->shows_progress = isatty(STDERR_FILENO);
    run->next_progress = g_get_monotonic_time() + G_USEC_PER_SEC / 2;
    handle_signals(note_interruption);
    simulation_run(simulation);
    handle_signals(SIG_DFL);
    if (run->shows_progress)
        progress_clear();
    return !recorder || recorder_close(recorder, run_outcome_name(simulation->outcome), error);
}

static void check_requirements(const Run *run, const char *summary_text, GString *out)
{
    g_autoptr(json_t) summary = run->requirements->count ? json_loads(summary_text, 0, NULL) : NULL;

    VEC_EACH (requirement, *run->requirements) {
        bool is_met = requirement_is_met(requirement, summary, 0);

        g_string_append_printf(is_met ? out : run->breaches, "%s is %s: %s is %s.\n", requirement->text,
                               is_met ? "kept" : "broken", requirement->metric->name,
                               metric_format(requirement->metric, requirement_read(requirement, summary), false).text);
    }
}

static bool is_anyone_harmed(const Measures *measures)
{
    for (HarmKind kind = 0; kind < HARM_NONE; kind++) {
        g_autoptr(GPtrArray) harmed = entries_dup_harmed(measures, kind);

        if (harmed->len > 0)
            return true;
    }
    return false;
}

static void point_to_advice(GString *out, const Run *run)
{
    g_string_append(out, "For the causes, and remedies that are tested: offersim advise");
    shell_append_path(out, run->folder->path);
    shell_append_schedulers(out, (const char *const *)run->schedulers);
    g_string_append_c(out, '\n');
}

static bool report(const Run *run, RunOutcome outcome, GError **error)
{
    RunLabel label = {run->trace->name, run->trace->seed, run_outcome_name(outcome), &run->trace->observed};
    g_autofree char *summary = run->json || run->requirements->count ? summary_dup_text(&label, run->measures) : NULL;
    g_autoptr(GString) overview = g_string_new(NULL);
    g_autoptr(GString) findings = g_string_new(NULL);
    g_autoptr(GString) notes = g_string_new(NULL);

    trace_append_notes(notes, run->trace,
                       (NoteScope){.has_programs = run->schedulers != NULL, .end = run->measures->now});
    findings_append(findings, run->measures);
    g_string_append(findings, notes->str);
    if (!tables_write_series(run->folder->staging, run->measures, error) ||
        !folder_write(run->folder->staging, FINDINGS_FILE, findings->str, error) ||
        !summary_commit(run->folder, &label, run->measures, error))
        return false;
    overview_append(overview, &label, run->measures);
    views_append(overview, run->measures, (const char *const *)run->views);
    fidelity_append(overview, label.observed, run->measures);
    g_string_append_printf(overview, "\n%s\n", findings->str);
    check_requirements(run, summary, overview);
    g_string_append_printf(overview, "Results are in %s\n", run->folder->path);
    if (is_anyone_harmed(run->measures))
        point_to_advice(overview, run);
    if (run->json)
        fputs(summary, stdout);
    terminal_print(run->json ? stderr : stdout, run->json ? notes->str : overview->str);
    return true;
}

static bool fail_unfinished(const Run *run, const Simulation *simulation, GError **error)
{
    g_autoptr(GString) obstacles = g_string_new(NULL);

    if (simulation->outcome != RUN_STUCK)
        return fail_work(error, "The run was stopped at %s: %s.", time_rounded(run->measures->now).text,
                         simulation->trouble);
    findings_append_obstacles(obstacles, run->measures);
    return fail_work(error,
                     "The run was stuck at %s: %s.\n%sMend that, or give the "
                     "trace a 'duration'.",
                     time_rounded(run->measures->now).text, simulation->trouble, obstacles->str);
}

/* Sets @unfinished if the run was stuck or stopped. It has its results all the same. */
static bool run_into_folder(Run *run, GError **unfinished, GError **error)
{
    WorkTables tables;
    SimulationOptions options = {
        tables_row_reader(&tables), {watch_events, NULL, run}, (const char *const *)run->schedulers, NULL, NULL};
    g_autoptr(Simulation) simulation =
        tables_create_work(&tables, run->folder->staging, error) ? simulation_new(run->trace, &options, error) : NULL;

    bool done = simulation && simulate(run, simulation, error);

    if (!tables_close_work(&tables, done ? error : NULL) || !done || !report(run, simulation->outcome, error))
        return false;
    if (simulation->outcome != RUN_FINISHED)
        fail_unfinished(run, simulation, unfinished);
    return true;
}

/* Says so if both the run and its figures failed. */
static bool conclude(const Run *run, GError *unfinished, GError **error)
{
    g_autoptr(GError) undrawn = NULL;

    if (!unfinished)
        return (run->no_plot || figures_draw_or_advise(run->folder->path, error)) &&
               (!run->breaches->len || fail_work(error, "%s", g_strchomp(run->breaches->str)));
    if (!run->no_plot && !figures_draw_or_advise(run->folder->path, &undrawn))
        fprintf(stderr, "%s\n", undrawn->message);
    g_propagate_error(error, unfinished);
    return false;
}

static ResultFolder *open_folder(const Trace *trace, const char *chosen, bool force, GError **error)
{
    g_autoptr(GString) resolved = g_string_new(NULL);
    g_autofree char *comparison = chosen ? g_build_filename(chosen, "comparison.json", NULL) : NULL;

    if (chosen && g_file_test(comparison, G_FILE_TEST_EXISTS)) {
        (void)fail_input(error, "-o %s: the folder holds a comparison; name another for this run", chosen);
        return NULL;
    }
    yaml_append_text(resolved, &trace->document->root, false);

    ResultSource source = {trace->document->name, resolved->str};
    g_autoptr(ResultFolder) folder = chosen ? folder_open_chosen(chosen, force, source, error)
                                            : folder_open_default(trace->name, resolved->str, source, error);
    return folder && folder_write(folder->staging, TRACE_FILE, resolved->str, error) ? g_steal_pointer(&folder) : NULL;
}

static bool read_requirements(Requirements *requirements, Catalog **catalog, const Trace *trace, char **texts,
                              GError **error)
{
    if (!texts)
        return true;
    *catalog = catalog_new();
    catalog_add(*catalog, trace);
    if (!requirements_parse(requirements, *catalog, (const char *const *)texts, error))
        return false;

    const Requirement *relative = requirements_find_relative(requirements);
    return !relative || fail_input(error,
                                   "--require %s: a bound with a sign is relative, and one run has nothing to be set "
                                   "against; use 'offersim compare BEFORE AFTER --gate'",
                                   relative->text);
}

static bool run_command(const CommandHelp *help, char **arguments, GError **error)
{
    g_auto(OverrideOptions) changes = {0};
    g_autofree char *output = NULL;
    g_auto(GStrv) schedulers = NULL;
    g_auto(GStrv) views = NULL;
    g_auto(GStrv) bounds = NULL;
    g_autoptr(Catalog) catalog = NULL;
    g_auto(Requirements) requirements = {0};
    g_autoptr(GString) breaches = g_string_new(NULL);
    gboolean force = FALSE;
    Run run = {.requirements = &requirements, .breaches = breaches};
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The result folder (default: results/NAME-HASH)", "DIR"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace the results in a folder that is not empty", NULL},
        OVERRIDE_OPTIONS(changes),
        SCHEDULER_OPTION(schedulers),
        {"require", 0, 0, G_OPTION_ARG_STRING_ARRAY, &bounds,
         "Exit with 1 if the run breaks this bound; may be repeated", "'MEASURE<VALUE'"},
        {"by", 0, 0, G_OPTION_ARG_STRING_ARRAY, &views,
         "Also show use and waits by 'entry' of agents, by 'role' subtree, or by an attribute; may be repeated",
         "WHAT"},
        {"no-record", 0, 0, G_OPTION_ARG_NONE, &run.no_record, "Write no recording", NULL},
        {"no-plot", 0, 0, G_OPTION_ARG_NONE, &run.no_plot, "Draw no figures and no report.html", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &run.json, "Print summary.json in place of the tables", NULL},
        {0},
    };
    g_auto(GStrv) operands = command_parse(help, arguments, options, 1, 1, error);
    Overrides overrides = overrides_of(&changes);
    g_autoptr(Trace) trace = operands ? trace_load(operands[0], &overrides, error) : NULL;
    g_autoptr(ResultFolder) folder = trace && views_check(trace, (const char *const *)views, error) &&
                                             read_requirements(&requirements, &catalog, trace, bounds, error)
                                         ? open_folder(trace, output, force, error)
                                         : NULL;

    run.schedulers = schedulers;
    run.views = views;
    run.trace = trace;
    run.folder = folder;

    GError *unfinished = NULL;
    if (!folder || !run_into_folder(&run, &unfinished, error))
        return false;
    /* The figures are made from the files, and may need as much memory again. */
    run.trace = NULL;
    g_clear_pointer(&trace, trace_free);
    return conclude(&run, unfinished, error);
}

const Command command_run = {
    {"run", "TRACE", "Simulate a trace, write a result folder, and say what stands out",
     "offersim run workloads/idle-frameworks.yaml --set frameworks.idle.refuse=2m"},
    run_command,
};
