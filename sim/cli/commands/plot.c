#include "cli/command.h"

#include "base/words.h"
#include "cli/recorded.h"
#include "figures/figures.h"
#include "report/folder.h"

#include <stdio.h>

static bool plot(const char *folder, const char *format, SimTime from, SimTime until, GError **error)
{
    g_autoptr(GString) drawn = g_string_new(NULL);
    g_autoptr(GString) remarks = g_string_new(NULL);
    int known = words_find(folder_formats, format);

    if (known < 0) {
        g_autofree char *advice = words_advise(folder_formats, format);

        return fail_input(error, "--format %s: there is no such format; %s", format, advice);
    }
    if (!figures_draw(folder, folder_formats[known], from, until, drawn, remarks, error))
        return false;
    fputs(remarks->str, stderr);
    fputs(drawn->str, stdout);
    return true;
}

static bool run(const CommandHelp *help, char **arguments, GError **error)
{
    g_autofree char *format = NULL;
    g_autofree char *from_text = NULL;
    g_autofree char *until_text = NULL;
    SimTime from = 0;
    SimTime until = TIME_FOREVER;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, "Draw png or pdf as well as svg", "svg|png|pdf"},
        {"from", 0, 0, G_OPTION_ARG_STRING, &from_text, "Draw from this time (default: the start)", "T"},
        {"until", 0, 0, G_OPTION_ARG_STRING, &until_text, "Draw up to this time (default: the end)", "T"},
        {0},
    };
    g_auto(GStrv) operands = command_parse(help, arguments, options, 1, 1, error);

    return operands && option_time("from", from_text, &from, error) &&
           option_time("until", until_text, &until, error) &&
           plot(operands[0], format ? format : "svg", from, until, error);
}

const Command command_plot = {
    {"plot", "DIR", "Draw the figures and report.html of a run or a comparison",
     "offersim plot results/latest --format pdf --from 90s --until 3m"},
    run,
};
