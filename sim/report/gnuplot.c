#include "report/gnuplot.h"

#include "base/error.h"

#include <string.h>

void gnuplot_append_text(GString *script, const char *text)
{
    /* Backquotes would run a command and @ expand a macro, but not when they are written as octal escapes. */
    g_string_append_c(script, '"');
    for (const char *c = text; *c; c++)
        if (g_ascii_isalnum(*c) || strchr(" -_.,:()/%", *c))
            g_string_append_c(script, *c);
        else
            g_string_append_printf(script, "\\%03o", (unsigned char)*c);
    g_string_append_c(script, '"');
}

bool gnuplot_draw(const char *folder, const char *name, GError **error)
{
    const char *arguments[] = {"gnuplot", "--default-settings", name, NULL};
    g_autofree char *complaints = NULL;
    int status;

    if (!g_spawn_sync(folder, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                      NULL, &complaints, &status, NULL))
        return fail_work(error, "gnuplot is not installed (on Debian or Ubuntu: apt install gnuplot-nox)");
    return g_spawn_check_wait_status(status, NULL) || fail_work(error, "gnuplot failed: %s", g_strstrip(complaints));
}
