#include "report/grid.h"

/* @cells hold the headings and then the rows, each @columns long. */
struct Grid {
    guint columns;
    gboolean all_left;
    GPtrArray *cells;
};

Grid *grid_new(const char *const *headings)
{
    Grid *grid = g_new0(Grid, 1);

    grid->cells = g_ptr_array_new_with_free_func(g_free);
    for (; headings[grid->columns]; grid->columns++)
        grid_cell(grid, "%s", headings[grid->columns]);
    return grid;
}

Grid *grid_new_left(const char *const *headings)
{
    Grid *grid = grid_new(headings);

    grid->all_left = TRUE;
    return grid;
}

void grid_free(Grid *grid)
{
    g_ptr_array_unref(grid->cells);
    g_free(grid);
}

void grid_cell(Grid *grid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(grid->cells, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static int width_of(const char *text)
{
    int width = 0;

    for (; *text; text = g_utf8_next_char(text))
        width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : !g_unichar_iszerowidth(g_utf8_get_char(text));
    return width;
}

void grid_append(GString *out, const Grid *grid)
{
    g_autofree int *widths = g_new0(int, grid->columns);

    for (guint i = 0; i < grid->cells->len; i++)
        widths[i % grid->columns] = MAX(widths[i % grid->columns], width_of(grid->cells->pdata[i]));
    for (guint i = 0; i < grid->cells->len; i++) {
        const char *cell = grid->cells->pdata[i];
        guint column = i % grid->columns;
        int padding = widths[column] - width_of(cell);

        if (column == 0 || grid->all_left)
            g_string_append_printf(out, "%s%s%*s", column ? "  " : "", cell, column + 1 < grid->columns ? padding : 0,
                                   "");
        else
            g_string_append_printf(out, "  %*s%s", padding, "", cell);
        if (column + 1 == grid->columns)
            g_string_append_c(out, '\n');
    }
}
