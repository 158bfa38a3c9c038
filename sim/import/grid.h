/* A text cut into rows of cells. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef struct {
    const char *text; /* trimmed */
    uint32_t line, column;
} Cell;

typedef struct {
    GStringChunk *texts; /* the caller's */
    VEC(Cell) cells;
    VEC(uint32_t) ends; /* of the rows that are not empty, in @cells */
    Cell unclosed;      /* where a quote opens that is never closed; its line is 0 if there is none */
    bool is_ruled;      /* a line of dashes under a row marks the columns, as in sacct's default layout */
} Grid;

/* The separator ' ' stands for columns that blanks set apart. */
void grid_split(Grid *grid, const char *text, char separator, uint32_t most_rows);
void grid_clear(Grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)

static inline const Cell *grid_row(const Grid *grid, uint32_t row)
{
    return grid->cells.at + (row ? grid->ends.at[row - 1] : 0);
}

static inline uint32_t grid_width(const Grid *grid, uint32_t row)
{
    return grid->ends.at[row] - (row ? grid->ends.at[row - 1] : 0);
}
