/* What a reader needs to know of a run besides its events. The recording's first block has it, as JSON. */
#pragma once

#include "allocator/plugins.h"
#include "analysis/measures.h"
#include "record/bytes.h"
#include "trace/trace.h"

typedef struct {
    const char *name;
    uint64_t seed;
    MeasureSettings settings;
    AllocatorConfig allocator; /* its policy has only a name and a clock; its cost, the terms that are not of passes,
                                  and a scale of 0 for none */
    SimTime latency;

    /* For advice in the trace's own terms */
    const struct json_t *framework_entries; /* by report name, where it is not the entry's */
    const char *agent_entry;                /* the first */
    uint32_t agent_count;
} RunFacts;

void facts_put(Bytes *bytes, const Trace *trace, const MeasureSettings *settings);

/* Also gives the empty @pool the run's vocabulary, and leaves to it all that @facts points to. */
bool facts_get(Cursor content, ResourcePool *pool, RunFacts *facts);

/* The name of the entry of `frameworks` that made the framework @report_name. */
const char *facts_framework_entry(const RunFacts *facts, const char *report_name);
