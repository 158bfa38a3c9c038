/* What gets clearly worse from one variant to another, in words. */
#pragma once

#include "compare/comparison.h"

/* Such as "wait.mean from 1 s to 2 s; offers from 5 to 9". Past the first few, it only names the measures. The text is
 * empty if nothing gets clearly worse. */
char *costs_dup_text(const Comparison *comparison, uint32_t variant, uint32_t reference);
