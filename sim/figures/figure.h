/* What is to be drawn, apart from how. Every figure is a grid of panels, and a panel is layers of marks on two axes. */
#pragma once

#include "base/arena.h"
#include "figures/choice.h"

/* The domain of the reasons for having no figures that are no failure of a run. Its codes are those of ErrorCode. */
#define FIGURES_EXCUSE (g_quark_from_static_string("offersim-figures-excuse"))
#define fail_excused(error, code, message) (g_set_error_literal(error, FIGURES_EXCUSE, code, message), false)

enum { FIGURE_WIDTH = 1100, CHARACTER_WIDTH = 7, PALETTE_COLOURS = 9 };

/* Beside each, the numbers in a row of its data. */
typedef enum {
    MARK_AREA,       /* x, y */
    MARK_PALE_AREA,  /* x, y */
    MARK_LINE,       /* x, y */
    MARK_THIN_LINE,  /* x, y */
    MARK_TRIANGLE,   /* x, y */
    MARK_EVENT,      /* x, y; only in a legend */
    MARK_BAR,        /* left, right, bottom, top */
    MARK_PALE_BAR,   /* left, right, bottom, top */
    MARK_CELL,       /* x, y, a shade from 0 to 1, the value that it stands for */
    MARK_X_INTERVAL, /* x, y, least x, most x */
    MARK_Y_INTERVAL, /* x, y, least y, most y */
} Mark;

/* A colour is the name of one in scripts/plots/style.gp. */
typedef struct {
    Mark mark;
    const char *colour, *name;
} Pen;

/* The length of @numbers is a multiple of the mark's row length. */
typedef struct {
    Pen pen;
    GArray *numbers; /* of double, row after row */
} Layer;

typedef struct {
    double x, y; /* a tick has only x */
    const char *text, *colour;
    bool starts_there; /* or else it is centred */
} Text;

/* A logarithmic one lies above 0. */
typedef struct {
    const char *label;
    double low, high; /* in the data's units; a low above the high turns the axis round */
    double unit;      /* what the data is divided by; 0 for 1 */
    bool is_log, is_percent, is_whole, has_grid;
    bool is_time;  /* of the run, so that events are marked on it */
    GArray *ticks; /* of Text; NULL for round numbers */
} Axis;

/* Its layers are drawn in order, the last on top. */
typedef struct {
    const char *title;
    const char *key;    /* by which --measure chooses it; or NULL */
    const char *remark; /* in the middle of a panel that would look empty */
    Axis x, y;
    GPtrArray *layers;
    GArray *texts;
    Arena *arena;
} Panel;

/* Something that befell the cluster. */
typedef struct {
    double time;
    const char *label; /* a few words */
    const char *text;  /* whole sentences */
    double weight;     /* the greater, the more it deserves a mark */
    unsigned number;   /* of its mark on the figures, from 1; or 0 */
} Happening;

typedef struct Album Album;

/* Its panels fill @columns, which is at least 1, row by row. No two pens of the legend have one name. With an @indent,
 * only the first column's panels show the names on their y axis. */
typedef struct {
    const char *name;    /* one of folder_figures */
    const char *stem;    /* of its files */
    const char *heading; /* or NULL */
    GString *note;       /* how to read it */
    GString *caption;    /* what there is to see in it */
    unsigned width, columns, panel_height;
    unsigned indent, gutter; /* the room at the left of the whole grid, and of each panel */
    bool obeys_measures;     /* it was made of those chosen, so no panel is to be taken out */
    GPtrArray *panels;
    GArray *legend; /* of Pen */
    const Album *album;
    Arena *arena;
} Figure;

/* All that is shown of one folder. Its arena owns every part. */
struct Album {
    Arena *arena;
    const FigureChoice *choice;
    const char *title, *subtitle, *finding;
    GString *answer;    /* HTML: what comes before the timeline and the figures */
    GString *timeline;  /* JSON for the page's script; or empty */
    GArray *happenings; /* by time */
    GString *remarks;   /* on the figures, a line each */
    GString *omissions; /* of figures, likewise */
    GPtrArray *figures;
};

/* Borrows @choice. */
Album *album_new(const FigureChoice *choice);
void album_free(Album *album);

static inline bool album_has_page(const Album *album)
{
    return !album->choice->figure;
}

/* With as many columns as suit @panels and its width. */
Figure *album_add_figure(Album *album, const char *name, const char *heading, unsigned panels);

/* The same, for one whose panels have changed. */
void figure_set_columns(Figure *figure, unsigned most);

/* The pixels that a panel has for its marks. */
unsigned figure_panel_width(const Figure *figure);

/* @text, shortened for the y axes of @figure, which then has room for it. */
const char *figure_fit_name(Figure *figure, const char *text);

/* These add a sentence to the note under the heading, and to the caption on the page. */
void figure_note(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);
void figure_caption(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds @pen to the legend, unless one of that name is there. */
void figure_explain(Figure *figure, Pen pen);

Panel *figure_add_panel(Figure *figure, const char *title);
Layer *panel_add_layer(Panel *panel, Pen pen);
void panel_add_text(Panel *panel, Text text);
void panel_add_tick(Panel *panel, Axis *axis, double at, const char *text);

/* The least and the most of the layers' x or y. */
void panel_measure(const Panel *panel, bool of_y, double *least, double *most);

/* Sets y from 0 to just above the data. */
void panel_fit_y(Panel *panel);

unsigned mark_row_length(Mark mark);

/* Takes as many numbers as the layer's mark has in a row. */
#define layer_add(layer, ...)                                                                                          \
    g_array_append_vals((layer)->numbers, ((double[4]){__VA_ARGS__}), mark_row_length((layer)->pen.mark))

/* The colour of the framework, role or policy of that rank; grey once the colours have run out. */
const char *rank_colour(unsigned rank);

/* text_dup_shortened(), in @arena. */
const char *text_shortened(Arena *arena, const char *text, unsigned most);

typedef ShortText (*Spelling)(double value);

/* The time at @index of @count @values, in a unit that suits all that are finite. */
ShortText column_time_text(const double *values, size_t count, size_t index);

/* A time within the run, to the second: "1 h 5 min 3 s". */
ShortText clock_text(double seconds);

/* Three digits or so, with commas between thousands. */
ShortText amount_text(double amount);

/* Containers that end with the arena. */
GString *arena_string(Arena *arena);
GHashTable *arena_index(Arena *arena); /* by texts that it borrows */
GPtrArray *arena_list(Arena *arena);
GArray *arena_items(Arena *arena, size_t item_size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Album, album_free)
