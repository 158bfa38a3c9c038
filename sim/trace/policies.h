/* The names that --policy takes. */
#pragma once

#include "yaml/document.h"

/* `baseline`, the other built-in policies, and those of @document; each once. */
GStrv policies_dup_names(const Document *document);
