/* Whether a run with no duration is stuck, when tasks wait and no work is due (docs/simulation.md). Time alone cannot
 * tell: a task that needs the right agent's turn at the right moment may start after many rounds of offers. */
#pragma once

#include "cluster/world.h"

/* When to call stall_is_final(), unless there is progress first. */
SimTime stall_next_check(const Cluster *cluster);

/* Judges the run at @now. If it returns false, the next check is later. */
bool stall_is_final(Cluster *cluster, SimTime now);

/* Sees the offers of each pass. */
void stall_note_pass(Cluster *cluster, const PassResult *pass);

void stall_clear(Stall *stall);
