/* An inquiry's answer, in words or as JSON. */
#pragma once

#include "explain/inquiry.h"

/* For the whole run. @trace_path is for the command that tests the remedy. */
void answer_append(GString *out, const Inquiry *inquiry, const char *trace_path, bool as_json);

/* For the state at @time: why it did not get each agent. */
void answer_append_moment(GString *out, Inquiry *inquiry, SimTime time, bool as_json);
