/* Changes to a trace's YAML before it is read: policies, --set and --seed. */
#pragma once

#include "trace/spec.h"

/* Also writes the trace's name and seed into it, so that the document stands alone. */
bool overrides_apply(Reader *reader, const Overrides *overrides);

/* After reading: an entry that an override made in `roles` must be for a role that is in use. */
bool overrides_check(Trace *trace);

/* policies.c: the overrides of the policy @name, as a mapping from paths to values. */
bool policy_find(Reader *reader, const char *name, Yaml *overrides);

/* parts.c: readies @setting, an entry of @map that may be empty, for a change of its @part. */
bool parts_write_out(Reader *reader, const Yaml *map, Yaml *setting, const char *part, bool removes);
