#include "explain/judge.h"

#include "resources/demand.h"

void judge_see(Judge *judge, const Event *event)
{
    const CostModel *cost = &judge->recording->facts.allocator.cost;

    if (event->type == EVENT_CALL || event->type == EVENT_FILTER_EXPIRED) {
        judge->busy_until = event->time + (event->type == EVENT_CALL ? cost->call : cost->expiry);
    } else if (event->type == EVENT_PASS) {
        judge->busy_until = time_add(event->time, event->length);
    } else if (event->type >= EVENT_LAUNCH && event->type <= EVENT_KILL) {
        Amount sign = event->type == EVENT_LAUNCH ? 1 : -1;

        vec_cover(judge->used_by_tree, event->role->top->id);
        quantities_count(&judge->used_by_tree.at[event->role->top->id], event->resources, TRAITS_NOT_PLAIN, sign);
        quantities_count(&judge->used, event->resources, 0, sign);
        quantities_count(&judge->plain_used, event->resources, TRAITS_NOT_PLAIN, sign);
    } else if (event->type == EVENT_CONVERT ||
               (event->type >= EVENT_AGENT_ADDED && event->type <= EVENT_AGENT_REMOVED)) {
        judge->totals_are_stale = true;
    }
}

void judge_clear(Judge *judge)
{
    filter_book_clear(&judge->filters);
    vec_free(judge->used_by_tree);
    vec_free(judge->reserved_by_tree);
}

/* A stateful task also fits where its job has a reservation. */
static bool fits(const JobState *job, const Resources *set)
{
    if (G_UNLIKELY(set->traits & TRAIT_CLAIMED)) {
        g_autofree char *prefix = g_strdup_printf(CLAIM_PRINCIPAL_PREFIX "%u.", job->id);

        ITEMS_EACH (item, set)
            if (item->traits & TRAIT_CLAIMED && g_str_has_prefix(item->kind->reservation->principal, prefix))
                return true;
    }
    return demand_fits(job->demand, set);
}

static const Resources *open_to(ResourcePool *pool, const Claim *claim, const Resources *set)
{
    return resources_without(pool, resources_for_role(pool, set, claim->subscription->role),
                             traits_hidden_from(claim->framework->capabilities));
}

static bool is_admitted(const Judge *judge, const Claim *claim, const AgentState *agent)
{
    const Recording *recording = judge->recording;

    return constraints_admit(claim->job->constraints, agent->info->attributes) &&
           constraints_admit(claim->subscription->constraints, agent->info->attributes) &&
           !(config_capabilities_needed(&recording->facts.allocator, recording->pool, agent->info, agent->total) &
             ~claim->framework->capabilities);
}

static bool is_filtered(const Judge *judge, const Claim *claim, AgentId id, const Resources *free)
{
    LiveFilters filters = filter_book_of(&judge->filters, id);

    VEC_EACH (filter, filters)
        if (filter->framework == claim->job->framework && filter->role == claim->subscription->role &&
            resources_contain(filter->resources, free))
            return true;
    return false;
}

/* For an agent whose @open part, what no task uses and the role may have, has room for the task. */
static Verdict judge_offers(const Judge *judge, const Claim *claim, AgentId id, const Resources *open,
                            FrameworkId passed_to)
{
    const Recording *recording = judge->recording;
    const Minimum *minimum =
        claim->subscription->minimum ? claim->subscription->minimum : recording->facts.allocator.minimum;
    const Resources *free = open;
    const Resources *own = NO_RESOURCES;
    FrameworkId holder = NO_ID;

    for (uint32_t i = 0; i < state_offer_count(&recording->state, id); i++) {
        const OfferState *offer = state_offer(&recording->state, id, i);
        const Resources *before = free;

        free = resources_subtract(recording->pool, free, offer->resources);
        if (offer->framework == claim->job->framework && offer->role == claim->subscription->role)
            own = offer->resources;
        else if (offer->framework != claim->job->framework && holder == NO_ID && free != before)
            holder = offer->framework;
    }
    if (own != NO_RESOURCES && fits(claim->job, own))
        return (Verdict){.cause = CAUSE_MESSAGES, .culprit = NO_ID};
    if (!fits(claim->job, resources_add(recording->pool, free, own)) || !minimum_is_met(minimum, free))
        return (Verdict){.cause = !minimum_is_met(minimum, open) ? CAUSE_MINIMUM
                                  : holder != NO_ID              ? CAUSE_HELD
                                                                 : CAUSE_OWN_OFFERS,
                         .culprit = holder};
    if (is_filtered(judge, claim, id, free))
        return (Verdict){.cause = CAUSE_FILTER, .culprit = NO_ID};
    return (Verdict){.cause = passed_to == NO_ID ? CAUSE_NEXT_PASS : CAUSE_PASSED_ROUND, .culprit = passed_to};
}

Verdict judge_agent(const Judge *judge, const Claim *claim, AgentId id, FrameworkId passed_to)
{
    const Recording *recording = judge->recording;
    const AgentState *agent = &recording->state.agents.at[id];
    ResourcePool *pool = recording->pool;
    const Resources *unused = resources_subtract(pool, agent->total, agent->used);
    bool is_closed = recording->facts.allocator.overcommit == OVERCOMMIT_WHOLE_AGENT &&
                     !resources_contain(agent->total, agent->used);

    if (!agent->active)
        return (Verdict){.cause = CAUSE_NO_AGENT, .culprit = NO_ID};
    if (is_closed || !fits(claim->job, unused))
        return (Verdict){.cause = fits(claim->job, agent->total) || agent->total->traits & TRAIT_CLAIMED
                                      ? CAUSE_FULL
                                      : CAUSE_TOO_LARGE,
                         .culprit = NO_ID};

    const Resources *open = open_to(pool, claim, unused);
    if (open != unused && !fits(claim->job, open))
        return (Verdict){.cause = fits(claim->job, resources_for_role(pool, unused, claim->subscription->role))
                                      ? CAUSE_CONSTRAINTS
                                      : CAUSE_RESERVED,
                         .culprit = NO_ID};
    if (!is_admitted(judge, claim, agent))
        return (Verdict){.cause = CAUSE_CONSTRAINTS, .culprit = NO_ID};

    Verdict verdict = judge_offers(judge, claim, id, open, passed_to);
    verdict.needs_plain =
        !(open->traits & TRAIT_RESERVED) ||
        !fits(claim->job, resources_subtract(pool, open, resources_without(pool, open, TRAIT_RESERVED)));
    return verdict;
}

static void refresh_totals(Judge *judge)
{
    if (!judge->totals_are_stale)
        return;
    judge->totals_are_stale = false;
    judge->plain_total = (Quantities){0};
    judge->reserved_by_tree.count = 0;
    VEC_EACH (agent, judge->recording->state.agents) {
        quantities_count(&judge->plain_total, agent->total, TRAITS_NOT_PLAIN, 1);
        ITEMS_EACH (item, agent->total)
            if (item->traits & TRAIT_RESERVED) {
                vec_cover(judge->reserved_by_tree, item->kind->reservation->role->top->id);
                judge->reserved_by_tree.at[item->kind->reservation->role->top->id].of[item->name] += item->amount;
            }
    }
}

static Amount consumed(const Judge *judge, const RolePath *top, NameId name)
{
    return (top->id < judge->used_by_tree.count ? judge->used_by_tree.at[top->id].of[name] : 0) +
           (top->id < judge->reserved_by_tree.count ? judge->reserved_by_tree.at[top->id].of[name] : 0);
}

/* What is left for @role of what no task uses, after unmet guarantees. Others' offers are another cause. */
static Amount beyond_guarantees(const Judge *judge, const RolePath *role, NameId name)
{
    Amount surplus = judge->plain_total.of[name] - judge->plain_used.of[name];
    Amount own = 0;

    VEC_EACH (other, judge->recording->state.roles) {
        Amount unmet =
            other->quota ? MAX(other->quota->guarantees.amounts.of[name] - consumed(judge, other->path, name), 0) : 0;

        surplus -= unmet;
        own += other->path == role ? unmet : 0;
    }
    return MAX(surplus, 0) + own;
}

Cause judge_quota(Judge *judge, const Claim *claim)
{
    const ClusterState *state = &judge->recording->state;
    const RolePath *role = claim->subscription->role;
    const Quota *quota = state_role(state, role).quota;
    const SeatState *seat = state_seat(state, claim->job->framework, role);
    Cause cause = CAUSES;

    if (state->roles.count == 0)
        return CAUSES;
    refresh_totals(judge);
    ITEMS_EACH (item, claim->job->demand) {
        NameId name = item->name;

        if (item->traits & TRAITS_NOT_PLAIN || !(state->scalar_names & NAME_BIT(name)))
            continue;
        /* Its own offers count against the limit. */
        if (quota && quota->limits.names & NAME_BIT(name) &&
            consumed(judge, role, name) + seat->offered.of[name] + item->amount > quota->limits.amounts.of[name])
            return CAUSE_LIMIT;
        if (item->amount > beyond_guarantees(judge, role, name) &&
            item->amount <= judge->plain_total.of[name] - judge->plain_used.of[name])
            cause = CAUSE_HEADROOM;
    }
    return cause;
}

static bool fits_in_sum(const Judge *judge, const Claim *claim)
{
    ITEMS_EACH (item, claim->job->demand)
        if (item->amount > judge->recording->state.total.of[item->name] - judge->used.of[item->name])
            return false;
    return true;
}

Cause judge_in_context(Judge *judge, const Claim *claim, Cause cause, SimTime time, SimTime *until)
{
    const ClusterState *state = &judge->recording->state;
    const FrameworkState *framework = state->frameworks.at[claim->job->framework];
    bool is_suppressed = state_seat(state, claim->job->framework, claim->subscription->role)->suppressed;

    *until = TIME_FOREVER;
    if (!framework->connected || state->master_is_down)
        return CAUSE_AWAY;
    if (cause == CAUSE_FULL)
        return fits_in_sum(judge, claim) ? CAUSE_FRAGMENTED : CAUSE_FULL;

    bool is_its_turn =
        cause == CAUSE_MESSAGES || cause == CAUSE_OWN_OFFERS || (is_suppressed && cause >= CAUSE_PASSED_ROUND);
    if (is_its_turn && framework->thinks_until > time) {
        *until = framework->thinks_until;
        return CAUSE_THINKING;
    }
    if (is_suppressed && cause >= CAUSE_PASSED_ROUND && cause < CAUSE_MESSAGES)
        return CAUSE_SUPPRESSED;
    if (cause == CAUSE_NEXT_PASS && judge->busy_until > time) {
        *until = judge->busy_until;
        return CAUSE_BACKLOG;
    }
    return cause;
}
