/* Dense numbers for the things that every layer talks about. They count from 0 and are not reused within a run. */
#pragma once

#include <stdint.h>

typedef uint32_t AgentId;
typedef uint32_t FrameworkId;
typedef uint32_t JobId;

#define NO_ID UINT32_MAX
