#include "cli/command.h"

bool command_fail_usage(const CommandHelp *help, GError **error)
{
    return fail_input(error, "usage: offersim %s [OPTION...] %s\nfor example: %s", help->name, help->operands,
                      help->example);
}

GStrv command_parse(const CommandHelp *help, char **arguments, const GOptionEntry *options, unsigned least,
                    unsigned most, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(help->operands);
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", help->example);
    g_auto(GStrv) words = g_strdupv(arguments);
    g_auto(GStrv) operands = NULL;
    g_autoptr(GError) problem = NULL;
    const GOptionEntry remaining[] = {{G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL},
                                      {0}};

    g_option_context_set_summary(context, help->summary);
    g_option_context_set_description(context, example);
    g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, remaining, NULL);
    if (!g_option_context_parse_strv(context, &words, &problem)) {
        (void)fail_input(error, "offersim %s: %s; see 'offersim %s --help'", help->name, problem->message, help->name);
        return NULL;
    }
    if (!operands)
        operands = g_new0(char *, 1);
    if (g_strv_length(operands) < least || g_strv_length(operands) > most) {
        command_fail_usage(help, error);
        return NULL;
    }
    return g_steal_pointer(&operands);
}
