#include "figures/figure.h"

#include "report/folder.h"
#include "report/terminal.h"

#include <math.h>

GPtrArray *arena_list(Arena *arena)
{
    GPtrArray *list = g_ptr_array_new();

    arena_adopt(arena, list, (GDestroyNotify)g_ptr_array_unref);
    return list;
}

GHashTable *arena_index(Arena *arena)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);

    arena_adopt(arena, index, (GDestroyNotify)g_hash_table_unref);
    return index;
}

GArray *arena_items(Arena *arena, size_t item_size)
{
    GArray *items = g_array_new(FALSE, TRUE, (guint)item_size);

    arena_adopt(arena, items, (GDestroyNotify)g_array_unref);
    return items;
}

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

GString *arena_string(Arena *arena)
{
    GString *string = g_string_new(NULL);

    arena_adopt(arena, string, free_string);
    return string;
}

Album *album_new(const FigureChoice *choice)
{
    Arena *arena = arena_new();
    Album *album = arena_array(arena, Album, 1);

    *album = (Album){
        .arena = arena,
        .choice = choice,
        .title = "",
        .subtitle = "",
        .finding = "",
        .answer = arena_string(arena),
        .timeline = arena_string(arena),
        .happenings = arena_items(arena, sizeof(Happening)),
        .remarks = arena_string(arena),
        .omissions = arena_string(arena),
        .figures = arena_list(arena),
    };
    return album;
}

void album_free(Album *album)
{
    arena_free(album->arena);
}

Figure *album_add_figure(Album *album, const char *name, const char *heading, unsigned panels)
{
    Arena *arena = album->arena;
    Figure *figure = arena_array(arena, Figure, 1);

    g_assert(g_strv_contains(folder_figures, name));
    *figure = (Figure){
        .name = name,
        .stem = name,
        .heading = arena_printf(arena, "%s: %s", text_shortened(arena, album->title, 40), heading),
        .note = arena_string(arena),
        .caption = arena_string(arena),
        .width = album->choice->width ? album->choice->width : FIGURE_WIDTH,
        .panel_height = panels > 2 ? 190 : 240,
        .gutter = 66,
        .panels = arena_list(arena),
        .legend = arena_items(arena, sizeof(Pen)),
        .album = album,
        .arena = arena,
    };
    figure_set_columns(figure, panels > 6 ? 3 : panels > 3 ? 2 : 1);
    g_ptr_array_add(album->figures, figure);
    return figure;
}

void figure_set_columns(Figure *figure, unsigned most)
{
    enum { NARROWEST_COLUMN = 290 };

    figure->columns = MAX(MIN(most, figure->width / NARROWEST_COLUMN), 1);
}

unsigned figure_panel_width(const Figure *figure)
{
    enum { RIGHT_MARGIN = 24, LEAST = 40 };
    unsigned column = (figure->width - figure->indent) / figure->columns;

    return MAX(column, figure->gutter + RIGHT_MARGIN + LEAST) - figure->gutter - RIGHT_MARGIN;
}

const char *figure_fit_name(Figure *figure, const char *text)
{
    const char *name = text_shortened(figure->arena, text, MIN(36, figure->width * 2 / 5 / CHARACTER_WIDTH));

    figure->indent = MAX(figure->indent, 2 + CHARACTER_WIDTH * (unsigned)text_width(name));
    figure->indent = MIN(figure->indent, figure->width / 2);
    figure->gutter = 16;
    return name;
}

static GString *begin_sentence(GString *text)
{
    return text->len ? g_string_append_c(text, ' ') : text;
}

void figure_note(Figure *figure, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_string_append_vprintf(begin_sentence(figure->note), format, arguments);
    va_end(arguments);
}

void figure_caption(Figure *figure, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_string_append_vprintf(begin_sentence(figure->caption), format, arguments);
    va_end(arguments);
}

void figure_explain(Figure *figure, Pen pen)
{
    for (guint i = 0; i < figure->legend->len; i++)
        if (g_str_equal(g_array_index(figure->legend, Pen, i).name, pen.name))
            return;
    g_array_append_val(figure->legend, pen);
}

Panel *figure_add_panel(Figure *figure, const char *title)
{
    Arena *arena = figure->arena;
    Panel *panel = arena_array(arena, Panel, 1);

    *panel = (Panel){.title = text_shortened(arena, title, 114 / figure->columns),
                     .layers = arena_list(arena),
                     .texts = arena_items(arena, sizeof(Text)),
                     .arena = arena};
    g_ptr_array_add(figure->panels, panel);
    return panel;
}

Layer *panel_add_layer(Panel *panel, Pen pen)
{
    Layer *layer = arena_array(panel->arena, Layer, 1);

    *layer = (Layer){pen, arena_items(panel->arena, sizeof(double))};
    g_ptr_array_add(panel->layers, layer);
    return layer;
}

void panel_add_text(Panel *panel, Text text)
{
    g_array_append_val(panel->texts, text);
}

void panel_add_tick(Panel *panel, Axis *axis, double at, const char *text)
{
    Text tick = {.x = at, .text = text};

    if (!axis->ticks)
        axis->ticks = arena_items(panel->arena, sizeof(Text));
    g_array_append_val(axis->ticks, tick);
}

unsigned mark_row_length(Mark mark)
{
    return mark < MARK_BAR ? 2 : 4;
}

void panel_measure(const Panel *panel, bool of_y, double *least, double *most)
{
    *least = INFINITY;
    *most = -INFINITY;
    for (guint i = 0; i < panel->layers->len; i++) {
        const Layer *layer = panel->layers->pdata[i];
        bool has_interval = layer->pen.mark == (of_y ? MARK_Y_INTERVAL : MARK_X_INTERVAL);

        for (guint j = 0; j < layer->numbers->len; j++) {
            unsigned column = j % mark_row_length(layer->pen.mark);

            if (column == of_y || (has_interval && column >= 2)) {
                *least = fmin(*least, g_array_index(layer->numbers, double, j));
                *most = fmax(*most, g_array_index(layer->numbers, double, j));
            }
        }
    }
}

void panel_fit_y(Panel *panel)
{
    double least;
    double most;

    panel_measure(panel, true, &least, &most);
    panel->y.has_grid = true;
    panel->y.high = most > 0 ? most * 1.06 : panel->y.is_percent ? 100 : fmax(panel->y.unit, 1);
    if (most <= 0)
        panel->remark = "0 throughout";
}

const char *rank_colour(unsigned rank)
{
    static const char *const colours[PALETTE_COLOURS] = {
        "member[1]", "member[2]", "member[3]", "member[4]", "member[5]",
        "member[6]", "member[7]", "member[8]", "member[9]",
    };

    return rank < PALETTE_COLOURS ? colours[rank] : "others";
}

const char *text_shortened(Arena *arena, const char *text, unsigned most)
{
    g_autofree char *shortened = text_dup_shortened(text, most);

    return arena_strdup(arena, shortened);
}

ShortText column_time_text(const double *values, size_t count, size_t index)
{
    double least = INFINITY;
    double most = 0;

    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]) && values[i] > 0) {
            least = fmin(least, values[i]);
            most = fmax(most, values[i]);
        }
    return time_in_unit(fmax(values[index], 0), time_unit_for(least, most));
}

ShortText clock_text(double seconds)
{
    static const TimeUnit units[] = {{"d", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}};
    double rest = round(seconds);
    ShortText text = {""};

    if (seconds < 120)
        return seconds_rounded(seconds);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        size_t length = strlen(text.text);

        if (rest >= units[i].seconds)
            g_snprintf(text.text + length, sizeof text.text - length, "%s%.0f %s", length ? " " : "",
                       floor(rest / units[i].seconds), units[i].name);
        rest = fmod(rest, units[i].seconds);
    }
    return text;
}

ShortText amount_text(double amount)
{
    ShortText text;

    if (amount >= 100 && amount < 1e18)
        return number_grouped((uint64_t)llround(amount));
    g_snprintf(text.text, sizeof text.text, "%.3g", amount);
    return text;
}
