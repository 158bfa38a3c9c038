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
    uint64_t count;
    double weight;
    Order order;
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
    FrameworkId framework_id;
    unsigned capabilities;
    bool subscribed, suppressed;
    uint32_t holding_count, filter_count;
    uint32_t first_filter; /* on the agent whose turn is @filter_turn */
    uint64_t filter_turn;
    Quantities charged_reserved; /* for ACCOUNT_INCONSISTENT */
} Client;

struct Role {
    Node node, own;
    const RolePath *path;
    Role *top;
    const Quota *quota;          /* or NULL */
    Quantities reserved;         /* for this very role */
    Quantities reserved_in_tree; /* of a top-level role, as are the next two */
    Quantities held_plain;
    Quantities consumed; /* during a pass */
    VEC(Client *) deck;  /* for the random sorter */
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
    uint32_t grant_index; /* a hint: where this pass's grant is, if there is one */
} Holding;

typedef struct {
    Client *client;
    const Resources *resources;
    SimTime deadline; /* only CLOCK_ON_WALL goes by it */
    uint32_t serial;
    uint32_t set_after_pass; /* NO_ID once a pass has found it lapsed unseen */
} Filter;

typedef struct {
    FrameworkId framework;
    bool outstanding;
    SimTime filtered_until;
} InverseState;

typedef struct {
    AgentId agent;
    VEC(InverseState) frameworks;
} Maintenance;

typedef struct {
    const Resources *free;
    VEC(Holding) holdings;
    VEC(Filter) filters;
    bool active;       /* false too when it is not there */
    bool awake;        /* a pass might find something to offer here */
    bool listed_awake; /* in the allocator's list of those, perhaps from before it fell asleep */
    bool candidate;    /* of the next partial pass */
    bool overcommitted;
    uint8_t needs;         /* the capabilities that a framework must have */
    uint32_t covered_pass; /* the last pass that covered it, apart from full passes since it became active */
    uint32_t active_after_pass;
    const Resources *total;
    const AgentInfo *info; /* NULL when it is not there */
    Maintenance *maintenance;
} Agent;

typedef VEC(AgentId) AgentList;

struct Allocator {
    const AllocatorConfig *config;
    ResourcePool *pool;
    EventLog *log;
    Random random;
    void *policy_state;

    /* agents.c */
    VEC(Agent) agents;
    AgentList awake, candidates, by_name;
    bool all_awake, by_name_is_stale;
    PassWork full_work; /* kept up to date, but for offers */

    /* frameworks.c */
    VEC(Framework *) frameworks;
    uint32_t own_minimums; /* listed clients that have one */

    /* tree.c */
    Node root;
    VEC(Role *) roles; /* by path id; NULL where unknown */
    VEC(Node *) stale;
    bool all_stale, lottery_is_stale;
    ShareBase share_base;

    /* ledger.c */
    NameSet names; /* of all scalars ever seen on an agent */
    Quantities total, reserved, held, held_reserved, free_revocable;

    /* quota.c */
    VEC(Role *) quota_roles;
    Quantities required, headroom; /* during a pass */
    NameSet required_names;
    uint32_t unmet_roles;
    Quantities guaranteed; /* the part of the last trimmed grant that meets a guarantee */
    VEC(Amount) amounts;

    /* filters.c */
    ExpiryQueue expiries;
    uint32_t filter_serial;
    Event row_model; /* of filter events that are yet to be logged */
    const Client *row_client;
    uint32_t row_count;
    Spot row[LONGEST_ROW];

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

/* tree.c: the role tree and its order */
Role *tree_role(Allocator *allocator, const RolePath *path);
void tree_free(Allocator *allocator);
void tree_set_tracked(Allocator *allocator, Client *client, bool tracked);
void tree_set_listed(Allocator *allocator, Client *client, bool listed);
void tree_set_weight(Allocator *allocator, const RolePath *path, double weight);
void tree_mend(Allocator *allocator);

static inline void tree_touch(Allocator *allocator, Node *node)
{
    /* An only child has no place to move to. Its rank is made up when a sibling comes. */
    if (!node->stale && node->listed && node->parent->order.count > 1) {
        node->stale = true;
        *vec_add(allocator->stale) = node;
    }
}

/* ledger.c: sums by name, for shares and quota */
typedef enum { CHARGE_GRANT, CHARGE_MORE, CHARGE_ADDED, CHARGE_ADDED_MORE, CHARGE_RELEASE } Charge;
void ledger_charge_items(Allocator *allocator, Client *client, const Resources *resources, Charge charge);
void ledger_touch_siblings(Allocator *allocator, const Client *client);
void ledger_count_total(Allocator *allocator, const Resources *total, Amount sign);
void ledger_refresh_share_base(Allocator *allocator);
double ledger_share(const Allocator *allocator, const Node *node);

static inline bool is_simple(const Resources *resources)
{
    return !resources->is_wide && !(resources->traits & (TRAIT_RESERVED | TRAIT_REVOCABLE));
}

/* For the scalars of simple sets. It counts as so many @grants. */
static inline void ledger_charge_plain(Allocator *allocator, Client *client, const Narrow *amounts, uint64_t grants)
{
    Narrow change = *amounts;

    *narrow_part(&allocator->held) += change;
    *narrow_part(&client->node.role->top->held_plain) += change;
    for (Node *node = &client->node; node != &allocator->root; node = node->parent) {
        *narrow_part(&node->held) += change;
        node->count += grants;
        tree_touch(allocator, node);
    }
    if (G_UNLIKELY(allocator->config->share_accounting == ACCOUNT_UNRESERVED))
        ledger_touch_siblings(allocator, client);
}

static inline void ledger_charge(Allocator *allocator, Client *client, const Resources *resources, Charge charge)
{
    Narrow change = {0};

    if (is_simple(resources))
        change = charge == CHARGE_RELEASE ? -resources->scalars : resources->scalars;
    else
        ledger_charge_items(allocator, client, resources, charge);
    ledger_charge_plain(allocator, client, &change, charge == CHARGE_GRANT || charge == CHARGE_ADDED);
}

/* agents.c */
void agents_add(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total);
void agents_update(Allocator *allocator, AgentId id, const AgentInfo *info, const Resources *total);
void agents_remove(Allocator *allocator, AgentId id);
void agents_set_active(Allocator *allocator, AgentId id, bool active);
void agents_set_total(Allocator *allocator, AgentId id, const Resources *total);
void agents_refresh_free(Allocator *allocator, AgentId id);
void agents_request_pass(Allocator *allocator, AgentId id);

static inline bool agent_is_open(const Agent *agent)
{
    return agent->active && agent->free != NO_RESOURCES;
}

/* Adds (@sign 1) or takes away (-1) the agent's part of the counters that follow its free resources. */
static inline void agent_count_free(Allocator *allocator, const Agent *agent, int64_t sign)
{
    if (agent_is_open(agent)) {
        allocator->full_work.open_agents += (uint64_t)sign;
        allocator->full_work.filters += (uint64_t)sign * agent->filters.count;
    }
    if (G_UNLIKELY(agent->free->traits & TRAIT_REVOCABLE))
        ITEMS_EACH (item, agent->free)
            if ((item->traits & (TRAIT_REVOCABLE | TRAIT_MEMBERS)) == TRAIT_REVOCABLE)
                allocator->free_revocable.of[item->name] += sign * item->amount;
}

static inline void agent_set_free(Allocator *allocator, Agent *agent, const Resources *free)
{
    if (G_LIKELY(agent->active && !((agent->free->traits | free->traits) & TRAIT_REVOCABLE))) {
        uint64_t opens = (uint64_t)(free != NO_RESOURCES) - (agent->free != NO_RESOURCES);

        allocator->full_work.open_agents += opens;
        allocator->full_work.filters += opens * agent->filters.count;
        agent->free = free;
        return;
    }
    agent_count_free(allocator, agent, -1);
    agent->free = free;
    agent_count_free(allocator, agent, 1);
}

/* For loops over spots: asks for the agent of a later one, and for the arrays of one that comes sooner. */
static inline void agents_prefetch(const Allocator *allocator, AgentId later, AgentId sooner)
{
    const Agent *agent = agent_of(allocator, sooner);

    __builtin_prefetch(agent_of(allocator, later));
    __builtin_prefetch(agent->holdings.count ? agent->holdings.at + agent->holdings.count : agent->holdings.at);
    __builtin_prefetch(agent->filters.at);
}

static inline void agent_wake(Allocator *allocator, AgentId id)
{
    Agent *agent = agent_of(allocator, id);

    agent->awake = true;
    if (!agent->listed_awake) {
        agent->listed_awake = true;
        *vec_add(allocator->awake) = id;
    }
}

/* holdings.c */
static inline Holding *holdings_find(Agent *agent, const Client *client)
{
    /* Offers are usually in the newest holding. */
    for (uint32_t i = agent->holdings.count; i-- > 0;)
        if (agent->holdings.at[i].client == client)
            return &agent->holdings.at[i];
    return NULL;
}

static inline Holding *holdings_find_or_add(Agent *agent, Client *client)
{
    Holding *holding = holdings_find(agent, client);

    if (!holding) {
        holding = vec_add(agent->holdings);
        *holding = (Holding){client, NO_RESOURCES, NO_RESOURCES, NO_ID};
        client->holding_count++;
    }
    return holding;
}

/* Adds @grant to the one that this pass has made at the same place, if there is one. */
bool holdings_merge_grant(Allocator *allocator, const Holding *holding, const Grant *grant);

/* The caller sees to the ledger. */
static inline void holdings_grant(Allocator *allocator, AgentId id, Client *client, const Resources *resources)
{
    Agent *agent = agent_of(allocator, id);
    Holding *holding = holdings_find_or_add(agent, client);
    Grant grant = {client->framework_id, id, client->path, resources};

    if (holding->offered == NO_RESOURCES || !holdings_merge_grant(allocator, holding, &grant)) {
        holding->grant_index = allocator->result.grants.count;
        *vec_add(allocator->result.grants) = grant;
    }
    holding->offered = resources_add(allocator->pool, holding->offered, resources);
    agent_set_free(allocator, agent, resources_subtract(allocator->pool, agent->free, resources));
}

void holdings_add_used(Allocator *allocator, AgentId id, Client *client, const Resources *resources);
void holdings_launch(Allocator *allocator, AgentId id, Client *client, const Resources *resources);
void holdings_release(Allocator *allocator, AgentId id, Client *client, const Resources *offered,
                      const Resources *used);
void holdings_decline(Allocator *allocator, Client *client, Spots spots);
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
void filters_add(Allocator *allocator, Client *client, Spots spots, SimTime refuse, SimTime now);
void filters_clear_client(Allocator *allocator, Client *client, Reason reason);
void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason);
void filters_describe(const void *object, EventLog *log);
void filters_start_waiting(Allocator *allocator, SimTime now);
uint32_t agent_last_covered(const Allocator *allocator, const Agent *agent);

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
void quota_charge(Allocator *allocator, Role *role, const Resources *grant);

/* turn.c: one stage of a pass */
void turns_take(Allocator *allocator, const AgentList *agents, bool for_guarantees);
