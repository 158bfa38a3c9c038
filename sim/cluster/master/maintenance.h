/* The maintenance schedule, and inverse offers. */
#pragma once

#include "cluster/master/records.h"

void master_set_maintenance(Master *master, AgentId id, bool under_maintenance);
void master_post_schedule(Master *master); /* after one or more of those */
void master_make_inverse_offer(Master *master, InverseOffer offer);
void master_receive_inverse_answer(Master *master, const Message *answer);

/* Those to @framework (NO_ID: any) for @agent (NO_ID: any). The allocator need not be told if it is about to forget
 * them. */
void master_rescind_inverse_offers(Master *master, FrameworkId framework, AgentId agent, bool tell_allocator);
