#include "figures/gnuplot.h"

#include "base/error.h"

bool gnuplot_draw(const char *folder, const Album *album, const char *format, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *complaints = NULL;
    int status;

    g_strv_builder_add_many(builder, "gnuplot", "--default-settings", "-e",
                            arena_printf(album->arena, "format = '%s'", format), NULL);
    for (guint i = 0; i < album->figures->len; i++)
        g_strv_builder_add(builder, arena_printf(album->arena, "%s.gp", ((Figure *)album->figures->pdata[i])->name));

    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    if (!g_spawn_sync(folder, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &complaints, &status, NULL))
        return fail_work(error, "gnuplot is not installed (on Debian or Ubuntu: apt install gnuplot-nox)");
    return g_spawn_check_wait_status(status, NULL) || fail_work(error, "gnuplot failed: %s", g_strstrip(complaints));
}
