/* A finished inquiry's causes in words, with the agents and culprits by name. */
#pragma once

#include "explain/inquiry.h"

/* The seconds that are laid to each agent for @cause, by id. Its count is in @count. */
const double *blame_get_agents(const Blame *blame, Cause cause, uint32_t *count);

/* The agents to which @cause is laid, worst first, with numbered copies as one. */
void append_agents(GString *out, const Inquiry *inquiry, Cause cause);

/* Ends "It waited because ...". */
void append_because(GString *out, const Inquiry *inquiry, Cause cause);

/* Whether, for a good part of the time in which it lacked room, @cause alone closed some agent that had room. */
bool is_beside(const Blame *blame, Cause cause);

/* A sentence for each such cause, other than the main one, each on a line after @indent. */
void append_besides(GString *out, const Inquiry *inquiry, const char *indent);
