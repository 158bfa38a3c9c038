/* The core's life, and the way from its interface to the files that do the work. */
#include "allocator/allocator.h"

#include "allocator/agent_calls.h"
#include "allocator/check.h"
#include "allocator/filters.h"
#include "allocator/framework_calls.h"
#include "allocator/holding_calls.h"
#include "allocator/holdings.h"
#include "allocator/hooks.h"
#include "allocator/maintenance.h"
#include "allocator/mechanisms/board.h"
#include "allocator/mechanisms/earmarks.h"
#include "allocator/offer_cycle.h"
#include "allocator/pass.h"
#include "allocator/quota.h"
#include "allocator/refusals.h"
#include "allocator/shares.h"
#include "allocator/shuffles.h"
#include "allocator/subscriptions.h"
#include "allocator/suitors.h"

Allocator *allocator_new(const AllocatorConfig *config, ResourcePool *pool, Random random, EventLog *log)
{
    Allocator *allocator = g_new0(Allocator, 1);

    allocator->config = config;
    allocator->pool = pool;
    allocator->random = random;
    allocator->log = log;
    allocator->board = config->mechanism_type == MECHANISM_OFFERS ? NULL : board_new(allocator);
    allocator->mechanism = config->mechanism ? config->mechanism : allocator->board ? &board_mechanism : &offer_cycle;
    allocator->takes_short_cuts = !pool->test.no_short_cuts;
    allocator->has_own_keys = config->role_sorter->key || config->framework_sorter->key;
    allocator->has_plain_keys =
        allocator->takes_short_cuts && !allocator->has_own_keys && !rule_shares_within_role(config);
    hooks_begin(allocator, &allocator->mechanism->plugin);
    allocator->open_group = NO_ID;
    expiry_queue_init(&allocator->expiries);
    if (log)
        log->filters = (FilterSource){filters_describe, allocator};
    return allocator;
}

void allocator_free(Allocator *allocator)
{
    if (allocator->log)
        allocator->log->filters = (FilterSource){0};
    while (allocator->maintenances.count > 0)
        maintenance_reset(allocator, allocator->maintenances.at[0]->agent, false);
    VEC_EACH (agent, allocator->agents)
        vec_free(agent->filters);
    VEC_EACH (details, allocator->details)
        vec_free(details->holdings);
    framework_calls_free_all(allocator);
    hooks_clear(allocator);
    g_clear_pointer(&allocator->board, board_free);
    g_clear_pointer(&allocator->earmarks, earmarks_free);
    tree_free(allocator);
    expiry_queue_clear(&allocator->expiries);
    shuffles_clear_lottery(&allocator->role_lottery);
    free(allocator->agents.at);
    vec_free(allocator->details);
    vec_free(allocator->awake);
    vec_free(allocator->candidates);
    vec_free(allocator->by_name);
    vec_free(allocator->earlier_grants);
    vec_free(allocator->subscriptions);
    vec_free(allocator->groups);
    vec_free(allocator->spare_groups);
    vec_free(allocator->chains);
    vec_free(allocator->quota_roles);
    vec_free(allocator->amounts);
    vec_free(allocator->maintenances);
    vec_free(allocator->visits);
    vec_free(allocator->result.grants);
    vec_free(allocator->result.inverse_offers);
    vec_free(allocator->next_filter);
    lots_clear(&allocator->lots);
    refusals_free(allocator);
    suitors_free(allocator);
    g_free(allocator);
}

void allocator_mark(const Allocator *allocator)
{
    VEC_EACH (agent, allocator->agents) {
        resources_mark(agent->free.open);
        resources_mark(agent->free.reserved);
        resources_mark(agent->last_subscription ? agent->last_grant : NULL);
        VEC_EACH (filter, agent->filters)
            resources_mark(filter->resources);
    }
    VEC_EACH (details, allocator->details) {
        resources_mark(details->total);
        VEC_EACH (holding, details->holdings) {
            resources_mark(holding->offered);
            resources_mark(holding->used);
        }
    }
    VEC_EACH (grant, allocator->result.grants)
        resources_mark(grant->resources);
    refusals_mark(allocator);
    if (allocator->earmarks)
        earmarks_mark(allocator->earmarks);
}

struct Board *allocator_get_board(const Allocator *allocator)
{
    return allocator->board;
}

static inline void check_if_asked(const Allocator *allocator)
{
    if (G_UNLIKELY(allocator->pool->test.check_caches))
        check_caches(allocator);
}

static inline void after_call(Allocator *allocator)
{
    allocator->idle_until = 0;
    check_if_asked(allocator);
}

static bool dispatch(Allocator *allocator, const Call *call, SimTime now)
{
    switch (call->type) {
    case CALL_DECLINE:
    case CALL_LAUNCH:
    case CALL_FINISH:
    case CALL_ADD_USED:
        holding_calls_handle(allocator, call, now);
        break;
    case CALL_CONVERT:
        return holdings_convert(allocator, call->agent,
                                call->framework == NO_ID ? NULL
                                                         : subscriptions_get(allocator, call->framework, call->role),
                                conversion_of(allocator->pool, call->conversion, call->resources));
    case CALL_SUPPRESS:
    case CALL_REVIVE:
        framework_calls_set_suppressed(allocator, call->framework, call->role, call->type == CALL_SUPPRESS);
        break;
    case CALL_ANSWER_INVERSE_OFFER:
        maintenance_answer(allocator, call->agent, call->framework, now + refuse_of(call));
        break;
    case CALL_ADD_AGENT:
        agent_calls_add(allocator, call->agent, call->agent_info, call->resources);
        break;
    case CALL_UPDATE_AGENT:
        agent_calls_update(allocator, call->agent, call->agent_info, call->resources);
        break;
    case CALL_REMOVE_AGENT:
        agent_calls_remove(allocator, call->agent);
        break;
    case CALL_ACTIVATE_AGENT:
    case CALL_DEACTIVATE_AGENT:
        agents_set_active(allocator, call->agent, call->type == CALL_ACTIVATE_AGENT);
        break;
    case CALL_START_MAINTENANCE:
    case CALL_STOP_MAINTENANCE:
        maintenance_reset(allocator, call->agent, call->type == CALL_START_MAINTENANCE);
        agents_request_pass(allocator, call->agent);
        break;
    case CALL_ADD_FRAMEWORK:
        framework_calls_add(allocator, call->framework, call->framework_info);
        break;
    case CALL_UPDATE_FRAMEWORK:
        framework_calls_update(allocator, call->framework, call->framework_info);
        break;
    case CALL_REMOVE_FRAMEWORK:
        framework_calls_remove(allocator, call->framework);
        break;
    case CALL_ACTIVATE_FRAMEWORK:
    case CALL_DEACTIVATE_FRAMEWORK:
        framework_calls_set_active(allocator, call->framework, call->type == CALL_ACTIVATE_FRAMEWORK);
        break;
    case CALL_SET_QUOTA:
        quota_set(allocator, call->role, call->quota);
        break;
    case CALL_SET_WEIGHT:
        tree_set_weight(allocator, call->role, call->weight);
        break;
    case CALL_PAUSE:
    case CALL_RESUME:
        break; /* the actor starts passes, or does not */
    case CALL_TYPES:
        g_assert_not_reached();
    }
    return true;
}

bool allocator_handle(Allocator *allocator, const Call *call, SimTime now)
{
    hooks_show_call(allocator, call, now);

    bool applied = dispatch(allocator, call, now);
    if (G_UNLIKELY(allocator->board != NULL) && call->agent != NO_ID)
        board_note_agent(allocator->board, call->agent, call->type != CALL_LAUNCH && call->type != CALL_ADD_USED);
    after_call(allocator);
    return applied;
}

void allocator_decline(Allocator *allocator, const Call *call, AgentResourcesList per_agent, SimTime now)
{
    holding_calls_decline(allocator, call, per_agent, now);
    after_call(allocator);
}

void allocator_handle_for_all_holdings(Allocator *allocator, const Call *call, SimTime now)
{
    holding_calls_handle_for_all(allocator, call, now);
    after_call(allocator);
}

void allocator_request_full_pass(Allocator *allocator)
{
    allocator->wants_full_pass = true;
}

bool allocator_wants_pass(const Allocator *allocator)
{
    return pass_is_wanted(allocator);
}

void allocator_drop_requests(Allocator *allocator)
{
    pass_drop_requests(allocator);
}

const PassResult *allocator_begin_pass(Allocator *allocator, SimTime now, bool is_idle)
{
    pass_begin(allocator, now, is_idle);
    return &allocator->result;
}

void allocator_price_pass(Allocator *allocator, SimTime length)
{
    pass_price(allocator, length);
    check_if_asked(allocator);
}

const Resources *allocator_headroom(Allocator *allocator)
{
    return quota_headroom(allocator);
}

SimTime allocator_idle_until(const Allocator *allocator)
{
    return pass_idle_until(allocator);
}

PassWork allocator_idle_work(const Allocator *allocator)
{
    return allocator->full_work;
}

void allocator_skip_passes(Allocator *allocator, int64_t count, SimTime length)
{
    pass_skip(allocator, count, length);
}

uint64_t allocator_next_timer_order(Allocator *allocator)
{
    return expiry_queue_next_order(&allocator->expiries);
}

SimTime allocator_next_expiry(const Allocator *allocator, uint64_t *order)
{
    *order = allocator->expiries.heads.count ? allocator->expiries.heads.at[0].order : UINT64_MAX;
    return expiry_queue_first_time(&allocator->expiries);
}

uint32_t allocator_fire_expiries(Allocator *allocator)
{
    return expiry_queue_fire(&allocator->expiries);
}

void allocator_handle_expiries(Allocator *allocator, uint32_t count)
{
    filters_expire(allocator, count);
    check_if_asked(allocator);
}

HoldingView allocator_holding(Allocator *allocator, const Call *call)
{
    const Holding *holding =
        holdings_find(allocator, call->agent, subscriptions_get(allocator, call->framework, call->role));

    return holding ? (HoldingView){holding->offered, holding->used} : (HoldingView){NO_RESOURCES, NO_RESOURCES};
}

const Resources *allocator_agent_total(const Allocator *allocator, AgentId agent)
{
    return details_of(allocator, agent)->total;
}

const Quantities *allocator_cluster_total(const Allocator *allocator)
{
    return &allocator->total;
}

GArray *allocator_dup_shares(Allocator *allocator)
{
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(ShareView));

    tree_mend(allocator);
    VEC_EACH (entry, allocator->roles) {
        const Role *role = *entry;

        if (!role || !role->own.tracked)
            continue;
        g_array_append_vals(shares, &(ShareView){role->path, NULL, shares_of(allocator, &role->own)}, 1);
        VEC_EACH (subscription, role->own.members)
            g_array_append_vals(
                shares, &(ShareView){role->path, (*subscription)->name, shares_of(allocator, *subscription)}, 1);
    }
    return shares;
}
