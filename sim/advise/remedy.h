/* A remedy under test: one step of a proposal, or one of each of a few. */
#pragma once

#include "advise/benefit.h"
#include "advise/change.h"

enum { MOST_PARTS = 3 };

typedef struct {
    const Proposal *proposal;
    uint32_t size; /* its step, from 1; 0 leaves the part out */
} RemedyPart;

/* @variant is @base with the steps of @parts, or NULL if the trace refuses them. */
typedef struct {
    const Variant *base;
    RemedyPart parts[MOST_PARTS];
    uint32_t part_count;
    Variant *variant;

    /* As it was last judged */
    Benefit benefit;
    GArray *costs;
    bool is_confirmed; /* on seeds that had no part in choosing it */
} Remedy;

/* The parts of @earlier, which may be NULL, and @proposal at its first step. Borrows @base and the proposals. */
Remedy *remedy_new(const Variant *base, const Remedy *earlier, const Proposal *proposal);
Remedy *remedy_copy(const Remedy *remedy);
void remedy_free(Remedy *remedy);

void remedy_resize(Remedy *remedy, uint32_t part, uint32_t size);

/* Of Change, borrowed. */
GPtrArray *remedy_dup_changes(const Remedy *remedy);
GStrv remedy_dup_sets(const Remedy *remedy);
Effort remedy_get_effort(const Remedy *remedy);
bool remedy_is_harmful(const Remedy *remedy);

/* For sorting an array of them, the one to advise first. */
int remedy_compare(const void *a, const void *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Remedy, remedy_free)
