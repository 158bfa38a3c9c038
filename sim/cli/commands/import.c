#include "cli/command.h"

#include "base/input.h"
#include "base/words.h"
#include "import/swf.h"

#include <stdio.h>

static bool read_logs(char **paths, Workload *workload, GError **error)
{
    for (; *paths; paths++) {
        g_autoptr(GString) text = input_read(*paths, error);

        if (!text || !swf_read(input_name(*paths), text, workload, error))
            return false;
    }
    return true;
}

static bool write_trace(const char *path, const GString *trace, GError **error)
{
    if (path && strcmp(path, "-") != 0)
        return g_file_set_contents_full(path, trace->str, (gssize)trace->len, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                        error);
    fputs(trace->str, stdout);
    return true;
}

static bool check_options(const char *format, const char *output, bool force, gint64 processors, int agents,
                          GError **error)
{
    if (!words_equal(format, "swf"))
        return fail_input(error, "offersim import: unknown format '%s'; use swf", format);
    if (processors < 0 || (double)processors > MAX_AMOUNT || agents < 0 || agents > MAX_AGENTS)
        return fail_input(error, "offersim import: --processors takes 1 to %g, and --agents 1 to %d", MAX_AMOUNT,
                          MAX_AGENTS);
    if (!output || strcmp(output, "-") == 0 || !g_file_test(output, G_FILE_TEST_EXISTS))
        return true;
    if (!g_file_test(output, G_FILE_TEST_IS_REGULAR))
        return fail_input(error, "-o %s: this is not an ordinary file; name one, or leave -o out for standard output",
                          output);
    return force ||
           fail_input(error, "-o %s: the file is there already; name another, or add --force to replace it", output);
}

static bool run(const CommandHelp *help, char **arguments, GError **error)
{
    g_autofree char *output = NULL;
    gboolean force = FALSE;
    gint64 processors = 0;
    int agents = 0;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The trace to write (default: standard output)", "TRACE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace that file if it is there", NULL},
        {"processors", 0, 0, G_OPTION_ARG_INT64, &processors, "The machine's size (default: the header's)", "N"},
        {"agents", 0, 0, G_OPTION_ARG_INT, &agents, "Fold the processors into so many agents (default: at most 32)",
         "N"},
        {0},
    };
    g_auto(GStrv) operands = command_parse(help, arguments, options, 2, G_MAXUINT, error);
    g_auto(Workload) workload = {.notes = g_string_new(NULL)};
    g_autoptr(GString) trace = g_string_new(NULL);

    if (!operands || !check_options(operands[0], output, force, processors, agents, error) ||
        !read_logs(operands + 1, &workload, error))
        return false;

    g_autofree char *name = input_dup_stem(input_name(operands[1]));
    if (!workload_write_trace(&workload, &(ImportOptions){name, (uint64_t)processors, (uint32_t)agents}, trace,
                              error) ||
        !write_trace(output, trace, error))
        return false;
    fputs(workload.notes->str, stderr);
    return true;
}

const Command command_import = {
    {"import", "swf FILE...", "Make a trace from a log in the Standard Workload Format, plain or gzipped",
     "offersim import swf NASA-iPSC-1993-3.1-cln.swf.gz -o nasa.yaml"},
    run,
};
