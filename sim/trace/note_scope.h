/* Which notes are wanted, and what is known of the run. */
#pragma once

#include "base/time.h"

typedef struct {
    bool of_options;   /* only those on what --set gave */
    bool has_programs; /* --scheduler decides for some frameworks, and may do what the model would not */
    SimTime end;       /* of the run, if that is known; else 0 */
} NoteScope;
