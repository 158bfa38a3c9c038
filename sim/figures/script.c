/* A figure as a gnuplot script and its data. The script's style and layout are scripts/plots/style.gp. */
#include "figures/gnuplot.h"

#include "base/embedded.h"
#include "report/folder.h"

#include <math.h>

enum { MARGIN = 16, NOTE_CHARACTERS = 170, NOTE_LINE = 16, LEGEND_LINE = 20, LEGEND_CHARACTERS = 60 };

/* In `using`, X and Y stand for the division by that axis's unit. */
static const struct {
    const char *style, *columns, *using;
} marks[] = {
    [MARK_AREA] = {"area", "x y", "($1X):($2Y)"},
    [MARK_PALE_AREA] = {"pale_area", "x y", "($1X):($2Y)"},
    [MARK_LINE] = {"line", "x y", "($1X):($2Y)"},
    [MARK_THIN_LINE] = {"thin_line", "x y", "($1X):($2Y)"},
    [MARK_TRIANGLE] = {"triangle", "x y", "($1X):($2Y)"},
    [MARK_BAR] = {"bar", "left right bottom top", "($1X):3:($1X):($2X):3:4"},
    [MARK_PALE_BAR] = {"pale_bar", "left right bottom top", "($1X):3:($1X):($2X):3:4"},
    [MARK_CELL] = {"cell", "x y shade value", "1:2:(0.49):(0.48):3"},
    [MARK_X_INTERVAL] = {"x_interval", "x y low high", "($1X):2:($3X):($4X)"},
    [MARK_Y_INTERVAL] = {"y_interval", "x y low high", "1:($2Y):($3Y):($4Y)"},
};

typedef struct {
    const Figure *figure;
    GString *script, *data;
    unsigned blocks; /* of data, so far */
} ScriptWriter;

/* A string that can be nothing but text: backquotes would run a command and @ expand a macro, but not when they are
 * written as octal escapes. */
static const char *quoted(const ScriptWriter *writer, const char *text)
{
    g_autoptr(GString) out = g_string_new("\"");
    bool is_plain = true;

    for (const char *c = text; *c; c++) {
        /* gnuplot would read a digit as part of the escape before it. */
        is_plain = g_ascii_isdigit(*c) ? is_plain : g_ascii_isalpha(*c) || strchr(" -_.,:;=()/%", *c);
        if (*c == '>' && g_str_has_suffix(out->str, "\\135\\135"))
            g_string_append_c(out, ' '); /* or it would put "]]>" into the SVG, where that is not allowed */
        g_string_append_printf(out, is_plain ? "%c" : "\\%03o", (unsigned char)*c);
    }
    return arena_strdup(writer->figure->arena, g_string_append_c(out, '"')->str);
}

static double unit_of(const Axis *axis)
{
    return axis->unit > 0 ? axis->unit : 1;
}

/* Returns where the note ends. */
static unsigned write_note(const ScriptWriter *writer, unsigned y)
{
    for (const char *rest = writer->figure->note->str; *rest; y += NOTE_LINE) {
        size_t length = strlen(rest);

        if (length > NOTE_CHARACTERS)
            for (length = NOTE_CHARACTERS; length > 1 && rest[length] != ' ';)
                length--;
        g_string_append_printf(writer->script,
                               "set label %s at screen across(%d), down(%u) font \",11\" textcolor \"#555555\"\n",
                               quoted(writer, arena_strndup(writer->figure->arena, rest, length)), MARGIN, y);
        rest += length + (rest[length] == ' ');
    }
    return y;
}

static void write_swatch(const ScriptWriter *writer, Pen pen, unsigned x, unsigned y)
{
    bool is_pale = pen.mark == MARK_PALE_AREA || pen.mark == MARK_PALE_BAR;
    unsigned half = pen.mark == MARK_LINE || pen.mark == MARK_THIN_LINE ? 1 : 6;

    if (pen.mark == MARK_TRIANGLE)
        g_string_append_printf(writer->script,
                               "set label \"\" at screen across(%u), down(%u) point pointtype 11 linecolor rgb %s\n",
                               x + 9, y, pen.colour);
    else
        g_string_append_printf(writer->script,
                               "set object rectangle from screen across(%u), down(%u) to screen across(%u), down(%u) "
                               "noclip fillcolor rgb %s fillstyle solid %s noborder\n",
                               x, y - half, x + 18, y + half, pen.colour, is_pale ? "0.35" : "1");
}

/* gnuplot's own key belongs to one panel, and does not wrap. Returns where the legend ends. */
static unsigned write_legend(const ScriptWriter *writer, unsigned y)
{
    const GArray *legend = writer->figure->legend;
    unsigned x = MARGIN;

    for (guint i = 0; i < legend->len; i++) {
        Pen pen = g_array_index(legend, Pen, i);
        const char *name = text_shortened(writer->figure->arena, pen.name, LEGEND_CHARACTERS);
        unsigned width = 46 + 7 * (unsigned)g_utf8_strlen(name, -1);

        if (x + width > FIGURE_WIDTH) {
            x = MARGIN;
            y += LEGEND_LINE;
        }
        write_swatch(writer, pen, x, y);
        g_string_append_printf(writer->script, "set label %s at screen across(%u), down(%u) font \",12\"\n",
                               quoted(writer, name), x + 24, y);
        x += width;
    }
    return legend->len ? y + LEGEND_LINE : y;
}

static void write_named_ticks(const ScriptWriter *writer, const Axis *axis, char letter)
{
    g_string_append_printf(writer->script, "set %ctics (", letter);
    for (guint i = 0; i < axis->ticks->len; i++) {
        const Text *tick = &g_array_index(axis->ticks, Text, i);
        g_autoptr(GString) format = g_string_new(tick->text);

        g_string_replace(format, "%", "%%", 0);
        g_string_append_printf(writer->script, "%s%s %.10g", i ? ", " : "", quoted(writer, format->str), tick->x);
    }
    g_string_append(writer->script, ")\n");
}

/* Listed, because gnuplot's versions differ on what a step means on a logarithmic axis, and on where it starts. */
static void write_log_ticks(GString *script, char letter, double low, double high, unsigned tick_count)
{
    int stride = (int)ceil(log10(high / low) / (tick_count + 1));
    int first = (int)ceil(log10(low) / stride) * stride;

    g_string_append_printf(script, "set %ctics (", letter);
    for (int power = first; pow(10, power) <= high; power += stride)
        g_string_append_printf(script, "%s%g", power > first ? ", " : "", pow(10, power));
    g_string_append(script, ")\n");
}

static void write_axis(const ScriptWriter *writer, const Axis *axis, char letter, unsigned tick_count)
{
    GString *script = writer->script;
    double low = axis->low / unit_of(axis);
    double high = axis->high / unit_of(axis);
    const char *format = axis->is_percent ? "%g%%" : "%.10g";
    /* From where whole numbers would not fit beside or below a panel. */
    double large = letter == 'y' ? 1e7 : writer->figure->columns > 1 && !axis->label ? 1e4 : INFINITY;

    if (!axis->ticks && fmax(-low, high) >= large)
        format = axis->is_log || letter == 'x' ? "%.0s%c" : "%.1s%c";
    g_string_append_printf(script, "unset logscale %c; set %crange [%.12g:%.12g]; ", letter, letter, low, high);
    if (axis->is_log)
        g_string_append_printf(script, "set logscale %c; ", letter);
    if (axis->has_grid)
        g_string_append_printf(script, "set grid %ctics back linestyle 1; ", letter);
    g_string_append_printf(script, "set format %c \"%s\"\n", letter, format);
    if (axis->ticks)
        write_named_ticks(writer, axis, letter);
    else if (axis->is_log)
        write_log_ticks(script, letter, low, high, tick_count);
    else
        g_string_append_printf(script, "set %ctics step(%.6g, %u)\n", letter,
                               axis->is_whole ? fmax(high - low, tick_count) : high - low, tick_count);
}

static void write_block(ScriptWriter *writer, const Panel *panel, const Layer *layer)
{
    unsigned length = mark_row_length(layer->pen.mark);

    g_string_append_printf(writer->data, "# index %u, in the panel \"%s\": %s\n# %s\n", writer->blocks++, panel->title,
                           text_shortened(panel->arena, layer->pen.name, LEGEND_CHARACTERS),
                           marks[layer->pen.mark].columns);
    for (guint i = 0; i < layer->numbers->len; i++)
        g_string_append_printf(writer->data, "%.10g%c", g_array_index(layer->numbers, double, i),
                               (i + 1) % length ? ' ' : '\n');
    g_string_append(writer->data, "\n\n");
}

static void write_layer(ScriptWriter *writer, const Panel *panel, const Layer *layer)
{
    GString *script = writer->script;

    g_string_append_printf(script, ", \\\n    name.\".dat\" index %u using ", writer->blocks);
    for (const char *c = marks[layer->pen.mark].using; *c; c++)
        if (*c != 'X' && *c != 'Y')
            g_string_append_c(script, *c);
        else if (unit_of(*c == 'X' ? &panel->x : &panel->y) != 1)
            g_string_append_printf(script, " / %g", unit_of(*c == 'X' ? &panel->x : &panel->y));
    g_string_append_printf(script, " @%s", marks[layer->pen.mark].style);
    if (layer->pen.colour)
        g_string_append_printf(script, " linecolor rgb %s", layer->pen.colour);
    write_block(writer, panel, layer);
}

static void write_labels(const ScriptWriter *writer, const Panel *panel, bool is_lowest)
{
    GString *script = writer->script;

    g_string_append_printf(script, "set label %s at graph 0, 1 offset 0, 0.7\n", quoted(writer, panel->title));
    g_string_append_printf(script, "set xlabel %s offset 0, 0.9 font \",12\"\n",
                           quoted(writer, is_lowest && panel->x.label ? panel->x.label : ""));
    if (panel->remark)
        g_string_append_printf(script, "set label %s at graph 0.5, 0.55 center front textcolor \"#555555\"\n",
                               quoted(writer, panel->remark));
    for (guint i = 0; i < panel->texts->len; i++) {
        const Text *text = &g_array_index(panel->texts, Text, i);

        g_string_append_printf(script, "set label %s at %.10g, %.10g center front font \",11\" textcolor rgb %s\n",
                               quoted(writer, text->text), text->x, text->y, text->colour);
    }
}

static void write_panel(ScriptWriter *writer, unsigned index)
{
    const Figure *figure = writer->figure;
    const Panel *panel = figure->panels->pdata[index];

    g_string_append_printf(writer->script, "\neval place(%u)\n", index);
    write_labels(writer, panel, index + figure->columns >= figure->panels->len);
    write_axis(writer, &panel->x, 'x', figure->indent ? 12 / figure->columns : 14 / figure->columns + 1);
    write_axis(writer, &panel->y, 'y', 6);
    g_string_append(writer->script, "plot NaN");
    for (guint i = 0; i < panel->layers->len; i++)
        if (((const Layer *)panel->layers->pdata[i])->numbers->len)
            write_layer(writer, panel, panel->layers->pdata[i]);
    g_string_append(writer->script, "\nunset label; unset object; unset grid\n");
}

void gnuplot_write_figure(const Figure *figure, GString *script, GString *data)
{
    g_autoptr(GString) body = g_string_new(NULL);
    ScriptWriter writer = {figure, body, data, 0};

    g_string_append_printf(body, "set label %s at screen across(%d), down(22) font \",17\"\n",
                           quoted(&writer, figure->heading), MARGIN);

    unsigned head = write_legend(&writer, write_note(&writer, 46) + 6) - 8;
    g_string_append_printf(data, "# The data of %s.gp. Times are in seconds; stacked areas are running sums.\n",
                           figure->name);
    for (guint i = 0; i < figure->panels->len; i++)
        write_panel(&writer, i);
    g_string_append_printf(script,
                           FIGURE_SIGNATURE ", edit this file and run: gnuplot %s.gp\n"
                                            "# For another format: gnuplot -e \"format = 'pdf'\" %s.gp\n"
                                            "reset\nset encoding utf8\nname = \"%s\"\n",
                           figure->name, figure->name, figure->name);
    g_string_append_printf(script,
                           "panels = %u; columns = %u\n"
                           "width = %d; head = %u; panel_height = %u; indent = %u; gutter = %u\n\n"
                           "%s%s\nunset multiplot\nunset output\n",
                           figure->panels->len, figure->columns, FIGURE_WIDTH, head, figure->panel_height,
                           figure->indent, figure->gutter, embedded_find(embedded_plots, "style")->text, body->str);
}
