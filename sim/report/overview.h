/* What the terminal shows after a run. */
#pragma once

#include "report/summary.h"

/* The short tables. */
void overview_append(GString *out, const RunLabel *label, const Measures *measures);

/* findings.c: what stands out, a line for each finding. */
void findings_append(GString *out, const Measures *measures);

/* One line for each framework whose tasks still wait at the end, with the reason. */
void findings_append_obstacles(GString *out, const Measures *measures);

/* symptoms.c: the last of the findings. */
void symptoms_append(GString *out, const Measures *measures, bool is_anyone_harmed);

/* 0.1234 as "12.3%", and NAN as "-". */
ShortText percent_text(double part);
