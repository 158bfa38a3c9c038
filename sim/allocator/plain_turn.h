/* Turns in which nothing is reserved, revocable or held back for quota, no sorter is random, and the filter policy does
 * not watch. The first subscription that accepts what is free then gets all of it. */
#pragma once

#include "allocator/core.h"

bool plain_turns_apply(const Allocator *allocator);

/* An agent whose turn is not plain after all gets one by the whole rule. */
void plain_turns_take(Allocator *allocator, const AgentList *visits);
