/* Which frameworks, or roles, the figures name. Each of those has a rank, and so a colour, that is the same in every
 * figure of the run and for every window; the others share the last rank. */
#pragma once

#include "figures/figure.h"
#include "figures/sheet.h"

typedef struct {
    const char *name;
    const char *colour;
    const json_t *account; /* in the summary; NULL for the others */
    double starved;        /* seconds */
    bool has_work;
} Member;

typedef struct {
    Member members[MEMBER_COLOURS];
    unsigned count;
    unsigned total, idle; /* accounts, and those of them with no work */
    unsigned pooled;      /* accounts with work among the others */
    GHashTable *ranks;    /* of those that are named */
} Cast;

/* The most starved come first, then the largest. @accounts is a list in the summary. */
Cast *cast_new(Arena *arena, const json_t *accounts);

/* MEMBER_COLOURS for a name that is neither named nor among others. */
unsigned cast_rank(const Cast *cast, const char *name);

/* Says in the note how they were chosen, if that left out any with work. */
void cast_note(const Cast *cast, Figure *figure);
