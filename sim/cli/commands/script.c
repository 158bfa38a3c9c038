#include "cli/command.h"

#include "script/script.h"

static bool run(const CommandHelp *help, char **arguments, GError **error)
{
    gboolean counts = FALSE;
    const GOptionEntry options[] = {
        {"counts", 0, 0, G_OPTION_ARG_NONE, &counts, "Print how many offers each pass made, not the offers", NULL},
        {0},
    };
    g_auto(GStrv) operands = command_parse(help, arguments, options, 1, 1, error);
    g_autoptr(Document) document = operands ? document_load(operands[0], error) : NULL;

    return document && script_play(document, counts, stdout, error);
}

const Command command_script = {
    {"script", "FILE", "Play allocator calls on the core, and print what it offers", "offersim script calls.yaml"},
    run,
};
