/* The allocator's rules as plain loops, with nothing kept between passes but the state that the rules name. The fast
 * core is tested against it. It knows the default policy, accounting and sorters, with agents in name order. */
#pragma once

#include "allocator/allocator.h"

enum { REFERENCE_MOST = 64 };

typedef struct {
    FrameworkId framework;
    const RolePath *role;
    AgentId agent;
    const Resources *offered, *used;
} RefHolding;

typedef struct {
    Grant place;
    SimTime due;
    uint64_t order;
} RefFilter;

typedef struct {
    const AgentInfo *info; /* NULL if it is not there */
    const Resources *total;
    bool active, under_maintenance, candidate;
    bool inverse_outstanding[REFERENCE_MOST];
    SimTime inverse_filtered_until[REFERENCE_MOST];
} RefAgent;

typedef struct {
    const FrameworkInfo *info; /* NULL if it is not there */
    bool active;
    bool suppressed[REFERENCE_MOST], tracked[REFERENCE_MOST]; /* by role id */
    uint64_t count[REFERENCE_MOST];
} RefFramework;

typedef struct {
    const RolePath *path;
    Quota quota;
    double weight;
    uint64_t count, own_count;
} RefRole;

typedef struct {
    const AllocatorConfig *config;
    ResourcePool *pool;
    RefAgent agents[REFERENCE_MOST]; /* their names are in the order of their numbers */
    RefFramework frameworks[REFERENCE_MOST];
    RefRole roles[REFERENCE_MOST];
    VEC(RefHolding) holdings;
    VEC(RefFilter) filters;
    SimTime now, tick;
    uint64_t order, tick_order;
    GString *log; /* what it offers */
} Reference;

/* @roles is NULL-terminated, and has every role that will be used, with its ancestors. */
Reference *reference_new(const AllocatorConfig *config, ResourcePool *pool, const RolePath *const *roles);
void reference_free(Reference *reference);
bool reference_handle(Reference *reference, const Call *call);

/* Runs the pass that calls have asked for, and then the timers up to @until. */
void reference_run(Reference *reference, SimTime until);

/* In place of reference_run(), for one that only keeps the books: takes over a pass that the core has made. */
void reference_adopt_pass(Reference *reference, const PassResult *pass);

/* Appends a pass's offers in the form of the reference's log. */
void reference_log_offers(GString *log, ResourcePool *pool, SimTime time, const PassResult *pass);

/* For reference_pass.c */
void reference_pass(Reference *reference);
const Resources *reference_free_on(const Reference *reference, AgentId agent);
RefHolding *reference_holding(Reference *reference, FrameworkId framework, const RolePath *role, AgentId agent);
const Subscription *reference_subscription(const Reference *reference, FrameworkId framework, const RolePath *role);
bool reference_has_tracked(const Reference *reference, const RolePath *role, bool own, bool below);
void reference_count_grant(Reference *reference, FrameworkId framework, const RolePath *role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)
