/* The core's state, shared by the files that make it up. Nothing outside sim/allocator includes this. */
#pragma once

#include "allocator/allocator.h"
#include "allocator/expiry.h"
#include "allocator/lottery.h"
#include "allocator/order.h"
#include "allocator/policy.h"
#include "rules/access.h"
#include "rules/quota.h"

/* Roles and frameworks form one tree. Under a role stand its sub-roles and its "own" node, whose path is ROLE/. and
 * under which stand its clients. A client is one framework under one role. */
typedef enum { NODE_ROLE, NODE_OWN, NODE_CLIENT } NodeType;

typedef struct Node Node;
typedef struct Role Role;

struct Node {
    Rank rank; /* as it was when the node was last placed */
    uint8_t type;
    bool tracked; /* among its parent's members */
    bool listed;  /* in its parent's order: it is, or has below it, a client that may be offered to */
    bool stale;   /* its rank awaits tree_mend() */
    bool unmet;   /* during a pass: a role that is short of its guarantee */
    Node *parent;
    Role *role;
    Node *fork; /* the first node from this one down that has not just one child in its order: perhaps a client */
    Order order;
    uint64_t count;
    double weight;
    uint32_t stale_children;
    VEC(Node *) members; /* by name */
    const char *name;
    Quantities held; /* what its share is charged for */
};

typedef struct Framework Framework;

typedef struct {
    Node node;
    const RolePath *path; /* of its role */
    Framework *framework;
    const Minimum *minimum;
    Constraints *constraints;
    uint32_t index; /* among the allocator's */
    FrameworkId framework_id;
    unsigned capabilities;
    bool subscribed, suppressed;
    uint32_t holding_count, filter_count;
    Quantities charged_reserved; /* for ACCOUNT_INCONSISTENT */
} Client;

struct Role {
    Node node, own;
    const RolePath *path;
    Role *top;
    const Quota *quota;          /* or NULL */
    Quantities reserved;         /* for this very role */
    Quantities reserved_in_tree; /* of a top-level role, as are the next two */
    Quantities held_apart;       /* the reserved and revocable part of what its node is charged for */
    Quantities consumed;         /* during a pass */
    VEC(Client *) deck;          /* for the random sorter */
    bool deck_is_stale;
};

struct Framework {
    const FrameworkInfo *info;
    bool active;
    VEC(Client *) clients; /* for every role that it ever had: filters outlive tracking */
};

typedef struct {
    Client *client;
    const Resources *offered, *used;
} Holding;

typedef struct {
    const Resources *resources;
    uint32_t client;
    uint32_t group : 31;
    bool lapsed_unseen : 1; /* on the wall clock: the first pass after it was set found it lapsed */
} Filter;

/* What filters that were set together have in common. No agent has two of one group. */
typedef struct {
    SimTime length, deadline; /* only CLOCK_ON_WALL goes by the deadline */
    uint32_t set_after_pass;
    uint32_t tickets; /* that name it; with the last, the group is given up */
} FilterGroup;

/* One client's filters on the agent that has the turn. */
typedef struct {
    uint64_t turn;
    uint32_t first;
} FilterChain;

typedef struct {
    FrameworkId framework;
    bool outstanding;
    SimTime filtered_until;
} InverseState;

typedef struct {
    AgentId agent;
    VEC(InverseState) frameworks;
} Maintenance;

/* All of an agent that an offer, its decline and the filter's expiry touch, in one cache line. */
typedef struct {
    alignas(CACHE_LINE) Parts free; /* apart, since their sums would be sets of this agent alone */

    /* Most grants come back whole before anything else happens here. So the last one joins the holdings only when they
     * are asked for. */
    Client *last_client; /* NULL if it has joined them, or has come back */
    const Resources *last_grant;
    uint32_t last_grant_index;

    uint32_t active_after_pass;
    bool active;       /* false too when it is not there */
    bool is_open;      /* it is active, and has something free */
    bool awake;        /* a pass might find something to offer here */
    bool listed_awake; /* in the allocator's list of those, perhaps from before it fell asleep */
    bool candidate;    /* of the next partial pass */
    bool overcommitted;
    bool had_revocable;
    uint8_t needs; /* the capabilities that a framework must have */
    VEC(Filter) filters;
} Agent;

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

struct Allocator {
    const AllocatorConfig *config;
    ResourcePool *pool;
    EventLog *log;
    Random random;
    void *policy_state;

    /* agents.c */
    VEC(Agent) agents; /* aligned, so only agents_add() may grow it */
    VEC(AgentDetails) details;
    AgentList awake, candidates, by_name;
    bool all_awake, by_name_is_stale;
    PassWork full_work; /* kept up to date, but for offers */

    /* holdings.c */
    VEC(uint32_t) earlier_grants; /* by index: the grant before it on its agent, if this pass has made one */

    /* frameworks.c */
    VEC(Framework *) frameworks;
    VEC(Client *) clients;
    uint32_t own_minimums; /* listed clients that have one */

    /* tree.c */
    Node root;         /* it is charged for all that is held */
    VEC(Role *) roles; /* by path id; NULL where unknown */
    VEC(Node *) stale;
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
    bool wants_full_pass;
    SimTime idle_until;
    uint32_t pass, last_full_pass; /* numbers, which a row of idle passes advances by one */
    SimTime pass_start, last_full_length;
    AgentList visits;
    PassResult result;

    /* turn.c */
    uint64_t turn;
    VEC(FilterChain) chains; /* by client */
    VEC(uint32_t) next_filter;
    uint32_t passed_roles; /* in this stage: see count_passed_roles() */

    /* shuffles.c */
    Lottery lottery;
    VEC(Role *) lottery_roles;
};

static inline Node *node_of(Rank *rank)
{
    return (Node *)rank;
}

static inline Agent *agent_of(const Allocator *allocator, AgentId id)
{
    return &allocator->agents.at[id];
}

static inline AgentDetails *details_of(const Allocator *allocator, AgentId id)
{
    return &allocator->details.at[id];
}

/* A decline reaches the policy through filter_length() instead. */
static inline void allocator_show_policy(const Allocator *allocator, const Call *call, SimTime now)
{
    const FilterPolicy *policy = allocator->config->policy;

    if (policy->on_call && call->type != CALL_DECLINE)
        policy->on_call(allocator->policy_state, call, now);
}

/* allocator.c: a decline, launch or finish, or what is used on a new agent */
void allocator_handle_at_place(Allocator *allocator, Client *client, const Call *call, SimTime now);
