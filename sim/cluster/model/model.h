/* The built-in model of a scheduler, which the keys of a FrameworkSpec set (docs/frameworks.md). This is all that is
 * seen of it from outside this folder. */
#pragma once

#include "cluster/framework/records.h"

typedef struct ModelMemory ModelMemory;

/* One serves all the models of a run, and must outlive them. */
ModelMemory *model_memory_new(uint32_t agent_count);
void model_memory_free(ModelMemory *memory);

Scheduler model_new(Framework *framework, ModelMemory *memory);
