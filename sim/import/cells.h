/* The values in a table's cells, as people and programs write them. Each reader gives CELL_BLANK for an empty cell. */
#pragma once

#include "base/time.h"
#include "import/table.h"

#define CELL_BLANK (-1)

/* Sets the table's decimal mark and order of dates from the options, which may be NULL, or else from the cells that
 * can be read in only one way. */
bool cells_settle_notation(Table *table, const char *decimal, const char *dates);

/* Empty, or a word for that, such as N/A or Unknown. */
bool cell_is_blank(Cell cell);

/* A number with an optional unit, in seconds, MB or whole cores. With no unit it is in that of @column. */
bool cell_read_amount(const Table *table, Cell cell, const Column *column, double *amount);

/* The same for a cell by its place; a span may also be "1h30m" or "[D-]HH:MM:SS". Counts must be whole. */
bool table_read_amount(const Table *table, uint32_t row, int wanted, double *amount);

/* A number, which may be negative, or a date. @is_date tells which, unless the cell is blank. */
bool table_read_instant(const Table *table, uint32_t row, int wanted, SimTime *time, bool *is_date);

/* NULL if the cell is not UTF-8, or has been cut short. */
const char *table_read_text(const Table *table, uint32_t row, int wanted);

/* dates.c */

/* 'd' or 'm' if @text is a date that shows which comes first, else 0. */
char date_order_shown(const char *text);

/* A date with no zone is UTC. */
bool cell_read_date(const Table *table, Cell cell, SimTime *time);
