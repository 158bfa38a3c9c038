/* What the terminal shows after a run. */
#pragma once

#include "report/summary.h"

/* The short tables. */
void overview_append(GString *out, const RunLabel *label, const Measures *measures);

/* findings.c: a sentence or two on what stands out. */
void findings_append(GString *out, const Measures *measures);

/* One line for each framework whose tasks still wait at the end, with the reason. */
void findings_append_obstacles(GString *out, const Measures *measures);

/* The frameworks, worst off first: by starvation, then by fair share. */
GPtrArray *frameworks_dup_by_need(const Measures *measures);

/* 0.1234 as "12.3%". */
ShortText percent_text(double part);
