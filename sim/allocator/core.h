/* The core's state, shared by the files that make it up. Only they and their tests include this.
 *
 * The facts are the agents' totals, the holdings, the filters, and what calls have set. The rest is cached, and the
 * invariants say from what. They hold between calls and passes, which is when check_caches() tests them. */
#pragma once

#include "allocator/expiry.h"
#include "allocator/lots.h"
#include "allocator/lottery.h"
#include "allocator/order.h"
#include "allocator/pass_result.h"
#include "allocator/plugins.h"
#include "events/log.h"
#include "rules/access.h"
#include "rules/quota.h"

typedef struct Allocator Allocator;

/* Roles and frameworks form one tree. Under a role stand its sub-roles and its "own" node, whose path is ROLE/. and
 * under which stand its subscriptions. A subscription is one framework in one role. */
typedef enum { NODE_ROLE, NODE_OWN, NODE_SUBSCRIPTION } NodeType;

typedef struct Node Node;
typedef struct Role Role;

/* Invariants:
 * - @members are the tracked children, with rising name ranks; @order has the listed ones, sorted by rank.
 * - A role or own node is tracked if it has members, and listed if its order is not empty.
 * - The rank of a listed node with a listed sibling is current, unless the node or all nodes are marked stale, or
 *   a release awaits tree_settle().
 * - A stale node is on the allocator's list of those, and counts in its parent's @stale_children.
 * - @held is the sum of what the subscriptions below are charged for, by the rule for reserved resources, and of
 *   what they have @released. */
struct Node {
    Rank rank; /* as it was when the node was last placed */
    uint8_t type;
    bool listed; /* in its parent's order: it is, or has below it, a subscription that may be offered to */
    bool stale;  /* its rank awaits tree_mend() */
    bool unmet;  /* during a pass: a role that is short of its guarantee */
    uint32_t stale_children;
    Node *parent;
    Node *fork; /* the first node from this one down that has not just one child in its order: perhaps a subscription */
    uint64_t count; /* of grants, since it was last tracked */
    double weight;
    Role *role;
    Order order;
    Quantities held;     /* what its share is charged for. An offer touches nothing beyond its first few names. */
    bool tracked;        /* among its parent's members */
    VEC(Node *) members; /* by name */
    const char *name;
};

typedef struct Framework Framework;

/* Invariants:
 * - It is tracked if it is subscribed or holds something, and @asks if it is subscribed, not suppressed, and its
 *   framework is active. It is listed if it asks and its framework is not withheld from.
 * - @holding_count counts its holdings and the last grants that are its own; @filter_count counts its filters.
 * - It is tracked, and on the allocator's list of releasers, if it @has_released; if not, @released is 0. */
typedef struct {
    Framework *framework;
    Quantities *charged_reserved; /* for ACCOUNT_INCONSISTENT; else NULL */
    const RolePath *path;         /* of its role */
    const Minimum *minimum;
    Constraints *constraints;
    uint32_t index; /* among the allocator's */
    FrameworkId framework_id;
    unsigned capabilities;
    bool subscribed, suppressed, asks, has_released;
    uint32_t holding_count, filter_count;
    AgentId first_filtered; /* no agent before this one has a filter of its */
    Narrow released;        /* see tree_release() */
    Node node;              /* last, so that what an offer touches is side by side */
} SubscriptionNode;

/* Roles are never freed, and only top-level ones have quota. Unless it is stale, @deck has the listed subscriptions of
 * @own, in the order that the last shuffle left. */
struct Role {
    Node node, own;
    const RolePath *path;
    Role *top;
    const Quota *quota;           /* or NULL */
    Quantities reserved;          /* for this very role */
    Quantities reserved_in_tree;  /* of a top-level role, as are the next two */
    Quantities held_apart;        /* the reserved and revocable part of what its node is charged for */
    Quantities consumed;          /* during a pass */
    VEC(SubscriptionNode *) deck; /* for the random sorter */
    bool deck_is_stale;
};

/* It owns its subscriptions, and has at most one for a role. */
struct Framework {
    const FrameworkInfo *info;
    bool active;
    bool withheld;                         /* see review.h */
    VEC(SubscriptionNode *) subscriptions; /* for every role that it ever had: filters outlive tracking */
};

/* An agent has at most one for a subscription, and none in which both sets are empty. */
typedef struct {
    SubscriptionNode *subscription;
    const Resources *offered, *used;
} Holding;

/* Each has one timer, which names its agent and its group, and which may outlive it. */
typedef struct {
    const Resources *resources;
    uint32_t subscription; /* its index */
    uint32_t group : 31;
    bool lapsed_unseen : 1; /* on the wall clock: the first pass after it was set found it lapsed */
} Filter;

/* What filters that were set together have in common. No agent has two of one group. */
typedef struct {
    SimTime length, deadline; /* only CLOCK_ON_WALL goes by the deadline */
    uint32_t set_after_pass;
    uint32_t timers; /* that name it; with the last, the group is given up */
} FilterGroup;

/* One subscription's filters on the agent that has the turn. A plain turn uses only the stamp. */
typedef struct {
    uint64_t turn;
    uint32_t first;
} FilterChain;

typedef struct {
    FrameworkId framework;
    bool outstanding;
    SimTime filtered_until;
} InverseState;

/* It is on the allocator's list as long as its agent points to it, and has at most one state for a framework. */
typedef struct {
    AgentId agent;
    VEC(InverseState) frameworks;
} Maintenance;

/* All of an agent that an offer, its decline and the filter's expiry touch, in one cache line. Invariants:
 * - @free is its total less its holdings and its last grant, as far as it has those; if not, it is @overcommitted.
 * - One that is not there is not active, and has no resources, holdings or filters.
 * - If it is active and not @awake, no subscription may be offered anything here, unless @all_awake is set.
 * - @listed_awake and @candidate say whether it is on those lists, once. One that is awake is on the first. */
typedef struct {
    alignas(CACHE_LINE) Parts free; /* apart, since their sums would be sets of this agent alone */

    /* Most grants come back before anything but a launch happens here. So what is left of the last one joins the
     * holdings only when they are asked for. */
    SubscriptionNode *last_subscription; /* NULL if it has joined them, or has come back */
    const Resources *last_grant;
    uint32_t last_grant_index;

    uint32_t active_after_pass;
    bool active;        /* false too when it is not there */
    bool is_open;       /* it is active, and has something free */
    bool awake;         /* a pass might find something to offer here */
    bool listed_awake;  /* in the allocator's list of those, perhaps from before it fell asleep */
    bool keeps_filters; /* none has ended since its refusals were worked out */
    bool overcommitted;
    bool candidate : 1; /* of the next partial pass */
    bool had_revocable : 1;
    uint8_t needs; /* the capabilities that a framework must have */
    VEC(Filter) filters;
} Agent;

/* Among an agent's needs, one that no framework has (mechanisms/earmarks.h). */
enum { NEEDS_EARMARK = 0x80 };

G_STATIC_ASSERT(sizeof(Agent) == CACHE_LINE);

/* The rest of an agent. */
typedef struct {
    VEC(Holding) holdings; /* see holdings_of() */
    const Resources *total;
    const AgentInfo *info; /* NULL when it is not there */
    Maintenance *maintenance;
    uint32_t covered_pass; /* the last pass that covered it, apart from full passes since it became active */
} AgentDetails;

typedef VEC(AgentId) AgentList;

/* The subscriptions whose constraints admit one set of attributes, of those with an index below @tried. Some may have
 * been freed since. Once there are too many to be of use, no more are tried. */
typedef struct {
    VEC(uint32_t) indexes;
    uint32_t tried;
} Suitors;

/* While its agent @keeps_filters, a bit is set for each subscription that has, among the agent's first @filters, one
 * that contains @free. */
typedef struct {
    const Resources *free;
    uint32_t filters;
    VEC(uint64_t) words;
} Refusals;

/* The roles whose own node is listed, numbered as the lottery's entries. Between turns nothing is drawn. */
typedef struct {
    Lottery lottery;
    VEC(Role *) roles;
} RoleLottery;

typedef struct {
    const Plugin *plugin;
    PluginContext context;
} PluginUse;

/* Invariants, beyond those of its parts:
 * - @agents and @details have one entry for each agent id so far, and @subscriptions and @chains one for each index.
 * - The ledger's sums, @full_work, @own_minimums and @constrained are those of the agents, holdings, filters and tree.
 * - @by_name, @share_base and @role_lottery are current unless marked stale.
 * - A group's timers are those in @expiries that name it. The groups with none are the spare ones. */
struct Allocator {
    const AllocatorConfig *config;
    ResourcePool *pool;
    EventLog *log;
    Random random;
    const Mechanism *mechanism;
    bool takes_short_cuts; /* false only in tests */
    bool has_own_keys;     /* a sorter has */
    bool has_plain_keys;   /* each is a share of the whole cluster, over a weight */

    /* hooks.c */
    PluginUse uses[PLUGIN_SLOTS], mechanism_use;
    VEC(const PluginUse *) watchers; /* those that have on_call() */
    bool shows_uses;                 /* a sorter has on_use() */
    SimTime now;                     /* of the call or pass */
    uint32_t members;                /* agents and frameworks */

    /* agents.c */
    VEC(Agent) agents; /* aligned, so only agents_cover() may grow it */
    VEC(AgentDetails) details;
    AgentList awake, candidates, by_name;
    bool all_awake, by_name_is_stale;
    PassWork full_work; /* kept up to date, but for offers */

    /* holdings.c */
    VEC(uint32_t) earlier_grants; /* by index: the grant before it on its agent, if this pass has made one */

    /* framework_calls.c and subscriptions.c */
    VEC(Framework *) frameworks;
    VEC(SubscriptionNode *) subscriptions; /* by index; those of a framework that has left are freed */
    uint32_t own_minimums;                 /* listed subscriptions that have one */
    uint32_t constrained;                  /* listed subscriptions that have constraints */
    uint32_t asking;                       /* subscriptions that ask */

    /* tree.c */
    Node root;         /* it is charged for all that is held */
    VEC(Role *) roles; /* by path id; NULL where unknown */
    VEC(Node *) stale;
    VEC(SubscriptionNode *) releasers;
    bool all_stale, lottery_is_stale;
    ShareBase share_base;

    /* ledger.c */
    NameSet names; /* of all scalars ever seen on an agent */
    Quantities total, reserved, held_reserved, free_revocable;

    /* quota.c */
    VEC(Role *) quota_roles;
    Quantities required, headroom; /* during a pass */
    NameSet required_names;
    uint32_t unmet_roles;
    Quantities guaranteed; /* the part of the last trimmed grant that meets a guarantee */
    VEC(Amount) amounts;

    /* filters.c */
    ExpiryQueue expiries;
    VEC(FilterGroup) groups;
    VEC(uint32_t) spare_groups;
    uint32_t open_group; /* the last to be made, until a filter ends; else NO_ID */

    /* maintenance.c */
    VEC(Maintenance *) maintenances;

    /* pass.c */
    bool wants_full_pass, pass_is_idle;
    SimTime idle_until;
    uint32_t pass, last_full_pass; /* numbers, which a row of idle passes advances by one */
    SimTime pass_start, last_full_length;
    PassResult result;

    /* mechanisms/: each is NULL until it is needed */
    struct Board *board;
    struct Earmarks *earmarks;

    /* offer_cycle.c */
    AgentOrder agent_order; /* the configuration's, until a review changes it */
    AgentList visits;
    uint32_t awake_visits; /* the rest are there only where there are no short cuts */

    /* turn.c */
    uint64_t turn;
    VEC(FilterChain) chains; /* by subscription */
    VEC(uint32_t) next_filter;
    uint32_t passed_roles; /* in this stage: see count_passed_roles() */
    Lots lots;

    /* refusals.c */
    VEC(Refusals) refusals; /* by agent, as far as any has had many filters */

    /* suitors.c */
    VEC(Suitors) suitors;   /* by attribute set */
    uint32_t suitors_tried; /* the most that any of them has tried */

    /* shuffles.c */
    RoleLottery role_lottery;
};

static inline Node *node_of(Rank *rank)
{
    return (Node *)rank;
}

static inline SubscriptionNode *subscription_of(const Node *node)
{
    return (SubscriptionNode *)((const char *)node - offsetof(SubscriptionNode, node));
}

static inline Agent *agent_of(const Allocator *allocator, AgentId id)
{
    return &allocator->agents.at[id];
}

static inline AgentDetails *details_of(const Allocator *allocator, AgentId id)
{
    return &allocator->details.at[id];
}

static inline const PluginContext *context_of(const Allocator *allocator, PluginSlot slot)
{
    return &allocator->uses[slot].context;
}
