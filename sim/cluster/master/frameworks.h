/* Frameworks that join, suppress, revive, disconnect and leave. */
#pragma once

#include "cluster/master/records.h"

/* Each of these handles the message of its name. */
void master_receive_declaration(Master *master, const Message *message);
void master_receive_join(Master *master, const Message *message);
void master_receive_subscribe(Master *master, const Message *message);
void master_receive_signal(Master *master, const Message *signal); /* a suppress or a revive */
void master_receive_teardown(Master *master, const Message *message);

void master_disconnect_framework(Master *master, MasterFramework *framework, SimTime length);
void master_framework_times_out(Master *master, MasterFramework *framework);
void master_framework_returns(Master *master, MasterFramework *framework);

/* In a failover, in this order. Teardowns that waited for a master come before the new allocator, which never has those
 * frameworks. */
void master_cut_off_frameworks(Master *master);
void master_finish_teardowns(Master *master);
void master_recover_framework(Master *master, MasterFramework *framework);
