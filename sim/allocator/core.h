/* The core's state, shared by the files that make it up. Nothing outside sim/allocator includes this. */
#pragma once

#include "allocator/allocator.h"
#include "allocator/expiry.h"
#include "allocator/lottery.h"
#include "allocator/order.h"
#include "allocator/policy.h"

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

/* The rest of it. */
typedef struct {
    VEC(Holding) holdings; /* see holdings_of() */
    const Resources *total;
    const AgentInfo *info; /* NULL when it is not there */
    Maintenance *maintenance;
    uint32_t covered_pass; /* the last pass that covered it, apart from full passes since it became active */
} AgentFile;

typedef VEC(AgentId) AgentList;

struct Allocator {
    const AllocatorConfig *config;
    ResourcePool *pool;
    EventLog *log;
    Random random;
    void *policy_state;

    /* agents.c */
    VEC(Agent) agents; /* aligned, so only agents_add() may grow it */
    VEC(AgentFile) files;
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
    uint32_t passed_roles; /* so many at the front of the order are known to get nothing more in this stage */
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

static inline AgentFile *file_of(const Allocator *allocator, AgentId id)
{
    return &allocator->files.at[id];
}

/* allocator.c: a decline, launch or finish, or what is used on a new agent */
void allocator_handle_at_place(Allocator *allocator, Client *client, const Call *call, SimTime now);

/* tree.c: the role tree and its order */
Role *tree_role(Allocator *allocator, const RolePath *path);
void tree_free(Allocator *allocator);
void tree_set_tracked(Allocator *allocator, Client *client, bool tracked);
void tree_set_listed(Allocator *allocator, Client *client, bool listed);
void tree_set_weight(Allocator *allocator, const RolePath *path, double weight);
void tree_mend(Allocator *allocator);

/* Charges one grant of a simple set from @client up to, but not including, @end, and mends the order at once. */
void tree_grant(Allocator *allocator, Client *client, const Node *end, const Resources *grant);

static inline void tree_touch(Allocator *allocator, Node *node)
{
    /* An only child has no place to move to. Its rank is made up when a sibling comes. */
    if (!node->stale && node->listed && node->parent->order.count > 1) {
        node->stale = true;
        node->parent->stale_children++;
        *vec_add(allocator->stale) = node;
    }
}

/* ledger.c: sums by name, for shares and quota */
typedef enum { CHARGE_GRANT, CHARGE_MORE, CHARGE_ADDED, CHARGE_ADDED_MORE, CHARGE_RELEASE } Charge;
const Resources *ledger_charge_items(Allocator *allocator, Client *client, const Resources *resources, Charge charge);
void ledger_touch_siblings(Allocator *allocator, const Node *client);
void ledger_count_total(Allocator *allocator, const Resources *total, Amount sign);
void ledger_count_free(Allocator *allocator, Parts free, Amount sign);
void ledger_refresh_share_base(Allocator *allocator);
double ledger_share(const Allocator *allocator, const Node *node);

/* For the scalars of simple sets, from @first up to the root. It counts as so many @grants. */
static inline void ledger_charge_plain(Allocator *allocator, Node *first, Narrow amounts, Amount sign, uint64_t grants)
{
    for (Node *node = first; node; node = node->parent) {
        narrow_count(node->held.of, amounts, sign);
        node->count += grants;
        tree_touch(allocator, node);
    }
    if (G_UNLIKELY(allocator->config->share_accounting == ACCOUNT_UNRESERVED) && first->type == NODE_CLIENT)
        ledger_touch_siblings(allocator, first);
}

static inline void ledger_charge(Allocator *allocator, Client *client, const Resources *resources, Charge charge)
{
    const Resources *simple =
        resources->is_simple ? resources : ledger_charge_items(allocator, client, resources, charge);

    ledger_charge_plain(allocator, &client->node, narrow_of(simple->scalars), charge == CHARGE_RELEASE ? -1 : 1,
                        charge == CHARGE_GRANT || charge == CHARGE_ADDED);
}

/* agents.c */
void agents_add(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total);
void agents_update(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total);
void agents_remove(Allocator *allocator, AgentId id);
void agents_set_active(Allocator *allocator, AgentId id, bool active);
void agents_set_total(Allocator *allocator, AgentId id, const Resources *total);
void agents_refresh_free(Allocator *allocator, AgentId id);
void agents_request_pass(Allocator *allocator, AgentId id);

/* Whether a pass with a number above @pass has covered it. */
static inline bool agent_was_covered_after(const Allocator *allocator, const Agent *agent, AgentId id, uint32_t pass)
{
    return (agent->active && allocator->last_full_pass > MAX(agent->active_after_pass, pass)) ||
           file_of(allocator, id)->covered_pass > pass;
}

static ALWAYS_INLINE void agent_set_free(Allocator *allocator, Agent *agent, Parts free)
{
    bool is_open = (free.open != NO_RESOURCES || free.reserved != NO_RESOURCES) && agent->active;
    uint64_t opens = (uint64_t)is_open - agent->is_open;

    allocator->full_work.open_agents += opens;
    allocator->full_work.filters += opens * agent->filters.count;
    agent->is_open = is_open;
    if (G_UNLIKELY(agent->had_revocable)) {
        ledger_count_free(allocator, agent->free, -1);
        ledger_count_free(allocator, free, 1);
    }
    agent->free = free;
}

static inline void agent_take_free(Allocator *allocator, Agent *agent, const Resources *taken)
{
    agent_set_free(allocator, agent, parts_subtract(allocator->pool, agent->free, taken));
}

static ALWAYS_INLINE void agent_wake(Allocator *allocator, Agent *agent, AgentId id)
{
    agent->awake = true;
    if (!agent->listed_awake) {
        agent->listed_awake = true;
        allocator->awake.at[allocator->awake.count++] = id; /* it has room for all */
    }
}

/* Loops over scattered agents ask ahead for a later agent, and then for its filters. */
enum { AGENT_LEAD = 16, FILTERS_LEAD = 8 };

static ALWAYS_INLINE void agent_prefetch_free(const Agent *agent)
{
    __builtin_prefetch(agent->free.open);
    if (G_UNLIKELY(agent->free.reserved != NO_RESOURCES)) {
        __builtin_prefetch(agent->free.reserved);
        __builtin_prefetch(&agent->free.reserved->sole_owner);
    }
}

static ALWAYS_INLINE void agent_prefetch_filters(const Agent *agent)
{
    __builtin_prefetch(agent->filters.at);
    __builtin_prefetch((const void *)((uintptr_t)agent->filters.at + agent->filters.count * sizeof(Filter)));
}

/* holdings.c */

/* The agent's file, with its holdings brought up to date. */
AgentFile *holdings_of(Allocator *allocator, AgentId id);

/* For an agent that has a last grant: adds @grant to the one that this pass has made at the same place, if there is
 * one, and returns whether there is. */
bool holdings_merge_grant(Allocator *allocator, Grant grant);

/* The caller sees to what is free, and to the ledger. */
static ALWAYS_INLINE void holdings_grant(Allocator *allocator, Agent *agent, AgentId id, Client *client,
                                         const Resources *resources)
{
    if (G_LIKELY(!agent->last_client) ||
        !holdings_merge_grant(allocator, (Grant){client->framework_id, id, client->path, resources})) {
        agent->last_grant_index = allocator->result.grants.count;
        *vec_add(allocator->result.grants) = (Grant){client->framework_id, id, client->path, resources};
    }
    agent->last_client = client;
    agent->last_grant = resources;
    client->holding_count++;
}

void holdings_add_used(Allocator *allocator, AgentId id, Client *client, const Resources *resources);
void holdings_launch(Allocator *allocator, AgentId id, Client *client, const Resources *resources);
void holdings_release(Allocator *allocator, AgentId id, Client *client, const Resources *offered,
                      const Resources *used);

/* True if each of @spots was the last grant of its agent, so that none has been declined on since the last pass. */
bool holdings_decline(Allocator *allocator, Client *client, Spots spots);
void holdings_release_all(Allocator *allocator, AgentId id, const Framework *only);
bool holdings_convert(Allocator *allocator, AgentId id, Client *client, Conversion conversion);

/* frameworks.c */
void frameworks_add(Allocator *allocator, FrameworkId id, const FrameworkInfo *info);
void frameworks_update(Allocator *allocator, FrameworkId id, const FrameworkInfo *info);
void frameworks_remove(Allocator *allocator, FrameworkId id);
void frameworks_set_active(Allocator *allocator, FrameworkId id, bool active);
void frameworks_set_suppressed(Allocator *allocator, FrameworkId id, const RolePath *role, bool suppressed);
Client *frameworks_add_client(Allocator *allocator, FrameworkId id, const RolePath *role);

static inline Client *frameworks_client(Allocator *allocator, FrameworkId id, const RolePath *role)
{
    VEC_EACH (client, allocator->frameworks.at[id]->clients)
        if ((*client)->path == role)
            return *client;
    return frameworks_add_client(allocator, id, role);
}

void client_refresh(Allocator *allocator, Client *client);
void frameworks_free_one(Framework *framework);

/* filters.c */
void filters_add(Allocator *allocator, Client *client, Spots spots, bool are_first, SimTime refuse, SimTime now);
void filters_clear_client(Allocator *allocator, Client *client, Reason reason);
void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason);
void filters_describe(const void *object, EventLog *log);
void filters_start_waiting(Allocator *allocator, SimTime now);
bool filters_have_lapsed(const Allocator *allocator, Filter *filter, SimTime reached);

/* maintenance.c */
void maintenance_reset(Allocator *allocator, AgentId id, bool under_maintenance);
void maintenance_answer(Allocator *allocator, AgentId id, FrameworkId framework, SimTime filtered_until);
void maintenance_clear_filters(Allocator *allocator, AgentId agent, FrameworkId framework);
SimTime maintenance_make_inverse_offers(Allocator *allocator, SimTime now);

/* quota.c */
void quota_set(Allocator *allocator, const RolePath *path, const Quota *quota);
void quota_begin_pass(Allocator *allocator);
const Resources *quota_trim(Allocator *allocator, const Role *role, const Resources *available, bool for_guarantee);
bool quota_is_exhausted(const Allocator *allocator, const Resources *free);
bool quota_shuts_out(const Allocator *allocator, const Role *role);
void quota_charge(Allocator *allocator, Role *role, const Resources *grant);

/* plain_turn.c */
bool plain_turns_apply(const Allocator *allocator);
void plain_turns_take(Allocator *allocator, const AgentList *visits);
