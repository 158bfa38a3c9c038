#include "explain/judge.h"

void judge_see(Judge *judge, const Event *event)
{
    const CostModel *cost = &judge->recording->facts.allocator.cost;

    if (event->type == EVENT_CALL || event->type == EVENT_FILTER_EXPIRED) {
        judge->busy_until = event->time + (event->type == EVENT_CALL ? cost->call : cost->expiry);
    } else if (event->type == EVENT_PASS) {
        judge->busy_until = time_add(event->time, event->length);
    } else if (event->type >= EVENT_LAUNCH && event->type <= EVENT_KILL) {
        quantities_count(&judge->used, event->resources, 0, event->type == EVENT_LAUNCH ? 1 : -1);
    }
    quota_book_see(&judge->quota, &judge->recording->state, event);
    quota_book_see_offers(&judge->quota, &judge->recording->state, event);
}

void judge_clear(Judge *judge)
{
    filter_book_clear(&judge->filters);
    quota_book_clear(&judge->quota);
}

static bool is_filtered(const Judge *judge, const Applicant *applicant, AgentId id, const Resources *free)
{
    LiveFilters filters = filter_book_of(&judge->filters, id);

    VEC_EACH (filter, filters)
        if (filter->framework == applicant->job->framework && filter->role == applicant->subscription->role &&
            resources_contain(filter->resources, free))
            return true;
    return false;
}

/* For an agent whose @open part, what no task uses and the role may have, has room for the task. */
static Verdict judge_offers(const Judge *judge, const Applicant *applicant, AgentId id, const Resources *open,
                            FrameworkId passed_to)
{
    const Recording *recording = judge->recording;
    const Minimum *minimum =
        applicant->subscription->minimum ? applicant->subscription->minimum : recording->facts.allocator.minimum;
    const Resources *free = open;
    const Resources *own = NO_RESOURCES;
    bool sums_own = applicant->framework->habits & PUTS_OFF_LAUNCHES; /* its offers pile up until it decides */
    FrameworkId holder = NO_ID;

    for (uint32_t i = 0; i < state_offer_count(&recording->state, id); i++) {
        const OfferState *offer = state_offer(&recording->state, id, i);
        const Resources *before = free;

        free = resources_subtract(recording->pool, free, offer->resources);
        if (offer->framework == applicant->job->framework && offer->role == applicant->subscription->role)
            own = sums_own ? resources_add(recording->pool, own, offer->resources) : offer->resources;
        else if (offer->framework != applicant->job->framework && holder == NO_ID && free != before)
            holder = offer->framework;
    }
    if (own != NO_RESOURCES && rule_take(recording->pool, applicant, own))
        return (Verdict){.cause = CAUSE_MESSAGES, .culprit = NO_ID};
    if (!rule_take(recording->pool, applicant, resources_add(recording->pool, free, own)) ||
        !minimum_is_met(minimum, free))
        return (Verdict){.cause = !minimum_is_met(minimum, open) ? CAUSE_MINIMUM
                                  : holder != NO_ID              ? CAUSE_HELD
                                                                 : CAUSE_OWN_OFFERS,
                         .culprit = holder};
    if (is_filtered(judge, applicant, id, free))
        return (Verdict){.cause = CAUSE_FILTER, .culprit = NO_ID};
    return (Verdict){.cause = passed_to == NO_ID ? CAUSE_NEXT_PASS : CAUSE_PASSED_ROUND, .culprit = passed_to};
}

Verdict judge_agent(const Judge *judge, const Applicant *applicant, AgentId id, FrameworkId passed_to)
{
    static const uint8_t causes[BAR_NONE] = {
        [BAR_INACTIVE] = CAUSE_NO_AGENT,       [BAR_VOLUME] = CAUSE_VOLUME_AWAY,
        [BAR_TOO_LARGE] = CAUSE_TOO_LARGE,     [BAR_FULL] = CAUSE_FULL,
        [BAR_RESERVED] = CAUSE_RESERVED,       [BAR_CAPABILITY] = CAUSE_CONSTRAINTS,
        [BAR_CONSTRAINTS] = CAUSE_CONSTRAINTS, [BAR_MAINTENANCE] = CAUSE_MAINTENANCE,
    };
    const AgentState *agent = &judge->recording->state.agents.at[id];
    ResourcePool *pool = judge->recording->pool;
    Bar bar = rule_bar(&judge->recording->facts.allocator, pool, applicant, agent, agent->used);

    if (bar != BAR_NONE)
        return (Verdict){.cause = causes[bar], .culprit = NO_ID};
    if (agent->unregistered)
        return (Verdict){.cause = CAUSE_UNREGISTERED, .culprit = NO_ID};

    Parts unused = resources_parts(pool, resources_subtract(pool, agent->total, agent->used));
    const Resources *open =
        rule_open_to(pool, unused, applicant->subscription->role, applicant->framework->capabilities);
    Verdict verdict = judge_offers(judge, applicant, id, open, passed_to);
    verdict.needs_plain = !(open->traits & TRAIT_RESERVED) || !rule_take(pool, applicant, unused.reserved);
    return verdict;
}

QuotaVerdict judge_quota(const Judge *judge, const Applicant *applicant)
{
    const ClusterState *state = &judge->recording->state;
    const RolePath *role = applicant->subscription->role;

    if (state->roles.count == 0)
        return (QuotaVerdict){CAUSES, CAUSES};
    if (quota_book_limits(&judge->quota, state, role, applicant->demand, false))
        return (QuotaVerdict){CAUSE_LIMIT, CAUSE_HEADROOM};
    /* Where offers fill the limit, whoever sits on the room is still to blame for that room. */
    if (quota_book_limits(&judge->quota, state, role, applicant->demand, true))
        return (QuotaVerdict){CAUSE_LIMIT, CAUSE_HELD};
    return (QuotaVerdict){
        quota_book_holds_back(&judge->quota, state, role, applicant->demand) ? CAUSE_HEADROOM : CAUSES, CAUSE_HEADROOM};
}

static bool fits_in_sum(const Judge *judge, const Applicant *applicant)
{
    ITEMS_EACH (item, applicant->job->demand)
        if (item->amount > judge->recording->state.total.of[item->name] - judge->used.of[item->name])
            return false;
    return true;
}

Cause judge_in_context(const Judge *judge, const Applicant *applicant, Cause cause, SimTime time, SimTime *until)
{
    const ClusterState *state = &judge->recording->state;
    const FrameworkState *framework = state->frameworks.at[applicant->job->framework];
    bool is_suppressed =
        state_subscription(state, applicant->job->framework, applicant->subscription->role)->suppressed;

    *until = TIME_FOREVER;
    if (!framework->connected || state->master_is_down)
        return CAUSE_AWAY;
    if (state->allocation_is_paused && cause >= CAUSE_PASSED_ROUND)
        return CAUSE_PAUSED;
    if (cause == CAUSE_NO_AGENT && job_waits_only_for_homes(applicant->job))
        return CAUSE_VOLUME_AWAY;
    if (cause == CAUSE_FULL)
        return fits_in_sum(judge, applicant) ? CAUSE_FRAGMENTED : CAUSE_FULL;

    bool is_its_turn =
        cause == CAUSE_MESSAGES || cause == CAUSE_OWN_OFFERS || (is_suppressed && cause >= CAUSE_PASSED_ROUND);
    if (is_its_turn && framework->thinks_until > time) {
        *until = framework->thinks_until;
        return CAUSE_THINKING;
    }
    if (cause == CAUSE_MESSAGES && applicant->framework->habits & PUTS_OFF_LAUNCHES)
        return CAUSE_PACE;
    if (is_suppressed && cause >= CAUSE_PASSED_ROUND && cause < CAUSE_MESSAGES)
        return applicant->framework->habits & PUTS_OFF_REVIVES ? CAUSE_PACE : CAUSE_SUPPRESSED;
    if (cause == CAUSE_NEXT_PASS && judge->busy_until > time) {
        *until = judge->busy_until;
        return CAUSE_BACKLOG;
    }
    return cause;
}
