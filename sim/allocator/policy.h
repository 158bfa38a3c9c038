/* Filter policies: how long a declined offer is kept from its framework, and, if they wish, who is offered to first.
 *
 * Each file NAME.c in policies/ defines `const FilterPolicy NAME_policy`, and the build finds it there. All functions
 * are optional. A policy must be deterministic, and keep what it needs in its state. */
#pragma once

#include "base/ids.h"
#include "events/call.h"
#include "rules/config.h"

typedef enum {
    /* A filter holds until its expiry has come through the allocator's mailbox. */
    CLOCK_OF_MAILBOX,
    /* It holds until its deadline, which is compared with the time at which a pass reaches the agent. */
    CLOCK_ON_WALL,
    /* Its time runs from the end of the next pass that covers the agent, and only between passes. */
    CLOCK_BETWEEN_PASSES,
} FilterClock;

typedef struct {
    SimTime now;
    FrameworkId framework;
    const RolePath *role;
    AgentId agent;
    const Resources *resources; /* valid during the call only */
    SimTime refuse;             /* what the framework asked for: 0 to 365 days */
} Decline;

typedef struct {
    FrameworkId framework; /* NO_ID for a role, which competes with its sibling roles */
    const RolePath *role;
    double share; /* dominant, and divided by the weight */
} Standing;

struct FilterPolicy {
    const char *name;
    FilterClock clock;

    void *(*state_new)(void);
    void (*state_free)(void *state);

    /* The length of the filter, or 0 for none. Without this function it is what the framework asked for. */
    SimTime (*filter_length)(void *state, const AllocatorConfig *config, const Decline *decline);

    /* True if that goes by the configuration and @refuse alone. It is then asked once for a row of declines. */
    bool goes_by_refuse;

    /* Sees each call before it is handled, but for declines: filter_length() sees those. */
    void (*on_call)(void *state, const Call *call, SimTime now);

    /* Sees every offer. False leaves it out of the count of offers that breaks ties between equal shares. */
    bool (*on_offer)(void *state, FrameworkId framework, AgentId agent, const Resources *offer, bool by_claim);

    /* Asked at each turn of an agent, with the time at which the pass began. If true, the first offer of the turn goes
     * to the highest claim above 0 among the frameworks that may have it; the usual order breaks ties. Give
     * both functions or neither. */
    bool (*hears_claims)(void *state, AgentId agent, SimTime pass);
    double (*claim)(void *state, FrameworkId framework, const Resources *offer);

    /* What to sort by in place of the share, lowest first. Asked again when holdings change. */
    double (*sort_key)(void *state, const Standing *standing);

    /* Asked before each pass that may make offers: true if keys have changed for another reason. */
    bool (*keys_changed)(void *state, SimTime now);
};

/* NULL-terminated. */
extern const FilterPolicy *const filter_policies[];

/* Mesos's rule, for other policies to build on: at least one interval, so that a periodic pass sees the filter. */
static inline SimTime mesos_filter_length(const AllocatorConfig *config, SimTime refuse)
{
    return refuse > 0 ? MAX(refuse, config->interval) : 0;
}
