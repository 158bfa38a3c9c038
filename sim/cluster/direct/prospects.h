/* Whether any of many waiting jobs is worth a try in a turn. */
#pragma once

#include "cluster/direct/records.h"

/* The time, by the board's clock, until which jobs up to @newest are known not to fit; or 0. */
uint64_t prospects_tried_until(const Turn *turn, JobId newest, bool is_picky);

/* False only if none of the jobs that have @threshold could be drafted now. */
bool prospects_may_meet(const Turn *turn, const Threshold *threshold);
