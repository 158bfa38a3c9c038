/* Advice in words, as JSON, and as mended traces. */
#pragma once

#include "advise/advice.h"

void advice_append_words(GString *out, const Advice *advice);
void advice_append_json(GString *out, const Advice *advice);

/* Writes advice.json, and for each problem the trace with its first remedy. */
bool advice_write_files(const Advice *advice, GError **error);
