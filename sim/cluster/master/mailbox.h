/* The master's calls to the allocator. */
#pragma once

#include "cluster/master/records.h"

/* Mail waits for what is already due at this instant, so that requests for a pass merge. */
static inline void master_note_mail(Master *master, uint64_t call_number)
{
    master->last_call = call_number;
    if (!agenda_has_mail(&master->run->agenda))
        agenda_put_mail_last(&master->run->agenda);
}

/* While the master is down a call is dropped, and so is one about an agent that has yet to register with it: the
 * allocator will be told everything afresh. */
static inline void master_post(Master *master, Call call)
{
    bool is_early =
        master->recovery.unregistered > 0 && call.agent != NO_ID && master->agents.at[call.agent].unregistered;

    if (master->actor && !is_early)
        master_note_mail(master, actor_post(master->actor, &call));
}

/* For a call after which grants that the allocator has already made must not become offers. Returns its number. */
static inline uint64_t master_post_disruption(Master *master, Call call)
{
    master_post(master, call);
    return master->last_disruption = master->last_call;
}
