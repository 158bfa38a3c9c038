/* Allocator scripts (docs/scripts.md): calls played on the core, with no master, frameworks or delays. */
#pragma once

#include "yaml/document.h"

#include <stdio.h>

/* Prints what the core offers to @out; with @counts, one line a pass. Output up to a bad step is kept. */
bool script_play(Document *document, bool counts, FILE *out, GError **error);
