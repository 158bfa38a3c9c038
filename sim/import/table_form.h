/* What an importer looks for in a table, and how the names of columns are matched to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { HOLDS_TEXT, HOLDS_COUNT, HOLDS_CORES, HOLDS_SIZE, HOLDS_INSTANT, HOLDS_SPAN } Content;

/* Something that an importer looks for. A list of them ends with a zeroed one. */
typedef struct {
    const char *key; /* for options and notes */
    Content content;
    const char *names; /* its usual names, best first, in lower case with no punctuation, between spaces */
} Wanted;

typedef struct {
    const char *key;  /* of a Wanted */
    const char *name; /* "" leaves the key out */
    double factor;    /* as in Column */
} LayoutColumn;

/* A well-known table, whose units or meanings its columns' names do not tell. A list of them ends with a zeroed one. */
typedef struct {
    const char *note;
    const char *marks;   /* names, between spaces, that its header has all of */
    const char *pattern; /* if it comes with no header: what a row matches, with its cells joined by commas */
    const char *header;  /* and the names of its columns then, between spaces */
    LayoutColumn columns[8];
} Layout;

typedef struct {
    const Wanted *wanted;
    const Layout *layouts;
    const char *option; /* that @mappings come from */
    char **mappings;    /* "KEY=NAME[:UNIT]"; NULL-terminated, or NULL */
} TableForm;

/* Whether two names are the same but for letter case and punctuation, and are not empty without it. */
bool column_is_named(const char *header, const char *name);

/* The number, from 1, in "3" or "3:UNIT"; 0 if @mapping is not one. */
uint32_t column_number(const char *mapping);

/* How well @header names @wanted: 0 is best, and -1 is not at all. Sets @factor to that of a unit after the name. */
int column_rank(const char *header, const Wanted *wanted, double *factor);

/* Whether one of @mappings names the column @header. */
bool column_is_mapped(const char *header, char **mappings);

/* If @mapping, "NAME" or "NAME:UNIT", names @header: the unit or "". Otherwise NULL. */
const char *unit_of_mapping(const char *mapping, const char *header);

/* What one @unit comes to, or 0 if it is not a unit of @content. */
double unit_factor(Content content, const char *unit);
