/* A mechanism decides who gets what in a pass. Mesos's is the offer cycle (offer_cycle.h).
 *
 * All else is the same for any mechanism: the mailbox, and the books of agents, roles, holdings, shares and quota. One
 * that does not work by offers goes down the role tree, which is in the sorters' order, and gives out what it chooses
 * with grant_make(). */
#pragma once

#include "allocator/core.h"

struct Mechanism {
    Plugin plugin;

    /* Makes the grants of a pass in which some subscription is listed. True if, until a call is handled or a filter
     * ends, another full pass would make none. */
    bool (*allocate)(Allocator *allocator, const PluginContext *context);

    /* Whether it has work for a full pass that nothing else has asked for. Optional. */
    bool (*wants_pass)(const PluginContext *context);
};
