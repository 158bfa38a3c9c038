/* A text cut into rows of cells. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef struct {
    const char *text; /* trimmed */
    uint32_t line, column;
} Cell;

/* @ends increase strictly, and the last is the count of @cells. */
typedef struct {
    GStringChunk *texts; /* the caller's */
    VEC(Cell) cells;
    VEC(uint32_t) ends; /* of the rows that are not empty, in @cells */
    Cell unclosed;      /* where a quote opens that is never closed; its line is 0 if there is none */
    bool is_ruled;      /* a line of dashes under a row marks the columns, as in sacct's default layout */
} CellRows;

/* The separator ' ' stands for columns that blanks set apart. */
void cell_rows_split(CellRows *rows, const char *text, char separator, uint32_t most_rows);
void cell_rows_clear(CellRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CellRows, cell_rows_clear)

static inline const Cell *cell_rows_get(const CellRows *rows, uint32_t row)
{
    return rows->cells.at + (row ? rows->ends.at[row - 1] : 0);
}

static inline uint32_t cell_rows_width(const CellRows *rows, uint32_t row)
{
    return rows->ends.at[row] - (row ? rows->ends.at[row - 1] : 0);
}
