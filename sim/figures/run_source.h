/* What the figures of a run are made from. Each function, in the file of its name, adds its figures to the album. */
#pragma once

#include "figures/palette.h"
#include "figures/timeline.h"

/* The album's arena owns all of it. @window lies within the run. */
typedef struct {
    const char *folder;
    Album *album;
    const json_t *summary;
    const Palette *frameworks;
    GArray *times; /* of the samples */
    Window window;
    double lively_time; /* when the offer cycle is most worth a look: see shares.c and activity.c */
} RunSource;

bool run_add_shares(RunSource *run, GError **error);
bool run_add_resources(RunSource *run, GError **error);
bool run_add_activity(RunSource *run, GError **error);
bool run_add_waits(RunSource *run, GError **error);
bool run_add_offers(RunSource *run, GError **error);
