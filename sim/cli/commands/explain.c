#include "cli/command.h"

#include "cli/recorded.h"
#include "explain/answer.h"

#include <stdio.h>

static bool explain(const char *folder, const char *framework, SimTime at, bool as_json, GError **error)
{
    g_autoptr(Recording) recording = recording_open(folder, error);
    g_autoptr(Inquiry) inquiry = recording ? inquiry_new(recording, framework) : NULL;
    g_autoptr(GString) out = g_string_new(NULL);

    if (!inquiry || !inquiry_play(inquiry, at, error))
        return false;

    g_autofree char *trace = recording_dup_neighbour(recording, "trace.yaml");
    if (at == TIME_FOREVER)
        answer_append(out, inquiry, trace, as_json);
    else
        answer_append_moment(out, inquiry, at, as_json);
    fputs(out->str, stdout);
    note_if_incomplete(recording);
    return true;
}

static bool run(const CommandHelp *help, char **arguments, GError **error)
{
    g_autofree char *framework = NULL;
    g_autofree char *at_text = NULL;
    gboolean json = FALSE;
    SimTime at = TIME_FOREVER;
    const GOptionEntry options[] = {
        {"framework", 0, 0, G_OPTION_ARG_STRING, &framework, "The framework that waited", "F"},
        {"at", 0, 0, G_OPTION_ARG_STRING, &at_text, "Say for each agent why it did not get it at this time", "T"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Answer in JSON", NULL},
        {0},
    };
    g_auto(GStrv) operands = command_parse(help, arguments, options, 1, 1, error);

    if (operands && !framework)
        return command_fail_usage(help, error);
    return operands && option_time("at", at_text, &at, error) && explain(operands[0], framework, at, json, error);
}

const Command command_explain = {
    {"explain", "DIR --framework F", "Say why a framework waited, and how to test the remedy",
     "offersim explain results/latest --framework busy"},
    run,
};
