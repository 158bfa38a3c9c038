/* The order in which the allocator would offer to the frameworks, from the state that a recording implies. */
#pragma once

#include "record/recording.h"

/* A role, or a role's own frameworks together. The allocator counts their grants for as long as it has any of them. */
typedef struct {
    uint32_t subscriptions;
    uint64_t offers_to_removed; /* 0 while it has no subscriptions */
} GroupHistory;

typedef struct {
    GroupHistory tree, own;
} RoleHistory;

/* What the order depends on, beyond the state. Zeroed but for its recording, it is ready. */
typedef struct {
    Recording *recording;
    GHashTable *charged;    /* by SubscriptionState: the note that rule_charge_reserved() keeps */
    VEC(RoleHistory) roles; /* by path id; right only if the events were seen from the start */
    bool saw_snapshot, saw_departure;
} Ranking;

typedef struct {
    const FrameworkState *framework;
    const SubscriptionState *subscription;
    bool is_listed;           /* it is connected and not suppressed, and so has a place in the order */
    double role_share, share; /* that its role and it are sorted by */
} SubscriptionRank;

/* Whether it must see the events from the start, and not from a snapshot. That may turn out only on the way. */
bool ranking_needs_history(const Ranking *ranking);

/* Before @event is applied to the state. */
void ranking_see(Ranking *ranking, const Event *event);

/* Of SubscriptionRank: those that are listed in their order, and then the rest. */
GArray *ranking_dup_standings(const Ranking *ranking);

void ranking_clear(Ranking *ranking);
