#include "figures/figures.h"

#include "base/error.h"
#include "figures/comparison.h"
#include "figures/gnuplot.h"
#include "figures/page.h"
#include "figures/run.h"
#include "report/folder.h"

#include <glib/gstdio.h>

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool fill_album(Album *album, const char *folder, Window window, GError **error)
{
    if (holds(folder, "summary.json"))
        return album_add_run(album, folder, window, error);
    if (holds(folder, "comparison.json"))
        return album_add_comparison(album, folder, window, error);
    return fail_input(error,
                      "%s has no summary.json or comparison.json; name the folder of a finished run or comparison, "
                      "such as results/latest",
                      folder);
}

/* Pictures in other formats stay only if they still show the same. */
static bool write_sources(const char *folder, const Figure *figure, GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GString) data = g_string_new(NULL);
    const char *script_name = arena_printf(figure->arena, "%s.gp", figure->name);
    const char *data_name = arena_printf(figure->arena, "%s.dat", figure->name);

    gnuplot_write_figure(figure, script, data);
    if (folder_file_says(folder, script_name, script->str) && folder_file_says(folder, data_name, data->str))
        return true;
    folder_remove_figure(folder, figure->name);
    return folder_write(folder, script_name, script->str, error) && folder_write(folder, data_name, data->str, error);
}

static bool write_all_sources(const char *folder, const Album *album, GError **error)
{
    for (const char *const *name = folder_figures; *name; name++) {
        const Figure *figure = NULL;

        for (guint i = 0; i < album->figures->len; i++)
            if (g_str_equal(((const Figure *)album->figures->pdata[i])->name, *name))
                figure = album->figures->pdata[i];
        if (!figure)
            folder_remove_figure(folder, *name);
        else if (!write_sources(folder, figure, error))
            return false;
    }
    return true;
}

static bool draw(const char *folder, const char *format, SimTime from, SimTime until, GString *drawn, GString *remarks,
                 GError **error)
{
    g_autoptr(Album) album = album_new();
    g_autoptr(GError) problem = NULL;
    g_autofree char *argument = g_shell_quote(folder);

    if (!fill_album(album, folder, (Window){time_seconds(from), time_seconds(until)}, error) ||
        !write_all_sources(folder, album, error))
        return false;
    g_string_append(remarks, album->omissions->str);
    if (from > 0 || until != TIME_FOREVER)
        g_string_append(album->remarks, "The finding and the table are of the whole run, whatever the figures show.\n");
    if (!gnuplot_draw(folder, album, "svg", &problem) ||
        (!g_str_equal(format, "svg") && !gnuplot_draw(folder, album, format, &problem)))
        g_string_append(album->remarks, "gnuplot could not draw the figures; 'offersim plot' tries again.\n");
    if (!page_write(folder, album, error))
        return false;
    if (problem) {
        g_set_error(error, problem->domain, problem->code, "No figures: %s. To get them then, run: offersim plot %s",
                    problem->message, argument);
        return false;
    }
    for (guint i = 0; i < album->figures->len; i++)
        g_string_append_printf(drawn, "%s/%s.%s\n", folder, ((const Figure *)album->figures->pdata[i])->name, format);
    g_string_append_printf(drawn, "%s/" PAGE_FILE "\n", folder);
    return true;
}

bool figures_draw(const char *folder, const char *format, SimTime from, SimTime until, GString *drawn, GString *remarks,
                  GError **error)
{
    if (draw(folder, format, from, until, drawn, remarks, error))
        return true;
    if (error && (*error)->domain == FIGURES_EXCUSE)
        (*error)->domain = OFFERSIM_ERROR;
    return false;
}

bool figures_draw_or_advise(const char *folder, GError **error)
{
    g_autoptr(GString) unread = g_string_new(NULL);
    g_autoptr(GError) problem = NULL;

    if (draw(folder, "svg", 0, TIME_FOREVER, unread, unread, &problem))
        return true;
    if (problem->domain != FIGURES_EXCUSE)
        return fail_work(error, "%s\nThe other results are in %s", problem->message, folder);
    fprintf(stderr, "%s\n", problem->message);
    return true;
}
