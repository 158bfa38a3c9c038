/* Whether amounts can be had at once, where each may be drawn only from certain stocks: a maximum flow. */
#pragma once

#include "resources/quantities.h"

/* The stocks that some tasks may draw on. */
typedef VEC(uint32_t) Reach;

typedef struct Network Network;

/* Both are numbered by their place in the array, and neither is kept. */
Network *network_new(const Quantities *stocks, uint32_t stock_count, const Reach *reaches, uint32_t reach_count);
void network_free(Network *network);

uint32_t network_count_reaches(const Network *network);

/* Whether the stocks cannot meet what is @asked of the resource @name, by reach. If so, it sets @is_short for some
 * reaches that together ask for more than all their stocks have, and @capacity to what those have. */
bool network_falls_short(Network *network, NameId name, const double *asked, bool *is_short, double *capacity);

/* Sets @groups, by reach, to one number for all that are linked by the stocks that they share. A reach that has NO_ID
 * there is left out, and any other must have its own number. */
void network_group(Network *network, uint32_t *groups);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)
