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

static bool already_says(const char *folder, const char *name, const GString *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *old = NULL;

    return g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text->str);
}

/* Pictures in other formats stay only if they still show the same. */
static bool write_sources(const char *folder, const Figure *figure, GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GString) data = g_string_new(NULL);
    const char *script_name = arena_printf(figure->arena, "%s.gp", figure->name);
    const char *data_name = arena_printf(figure->arena, "%s.dat", figure->name);

    gnuplot_write_figure(figure, script, data);
    if (already_says(folder, script_name, script) && already_says(folder, data_name, data))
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

bool figures_draw(const char *folder, const char *format, SimTime from, SimTime until, GString *drawn, GString *remarks,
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
    if (problem)
        return fail_work(error, "No figures: %s. To get them then, run: offersim plot %s", problem->message, argument);
    for (guint i = 0; i < album->figures->len; i++)
        g_string_append_printf(drawn, "%s/%s.%s\n", folder, ((const Figure *)album->figures->pdata[i])->name, format);
    g_string_append_printf(drawn, "%s/" PAGE_FILE "\n", folder);
    return true;
}

void figures_draw_or_advise(const char *folder)
{
    g_autoptr(GString) unread = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    if (!figures_draw(folder, "svg", 0, TIME_FOREVER, unread, unread, &error))
        fprintf(stderr, "%s\n", error->message);
}
