/* The figures of a run. Each function adds its figures to the album, from the folder's files. */
#pragma once

#include "figures/cast.h"
#include "figures/timeline.h"

typedef struct {
    const char *folder;
    Album *album;
    const json_t *summary;
    const Cast *frameworks;
    GArray *times; /* of the samples */
    Window window;
    double lively_time; /* when the offer cycle is most worth a look: see shares.c and activity.c */
} RunSource;

/* run.c: all of them, and the words of the page. */
bool album_add_run(Album *album, const char *folder, Window window, GError **error);

bool run_add_shares(RunSource *run, GError **error);
bool run_add_resources(RunSource *run, GError **error);
bool run_add_activity(RunSource *run, GError **error);
bool run_add_waits(RunSource *run, GError **error);
bool run_add_offers(RunSource *run, GError **error);
