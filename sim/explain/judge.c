#include "explain/judge.h"

void judge_see(Judge *judge, const Event *event)
{
    const CostModel *cost = &judge->recording->facts.allocator.cost;
    const ClusterState *state = &judge->recording->state;

    if (event->type == EVENT_CALL || event->type == EVENT_FILTER_EXPIRED) {
        judge->busy_until = event->time + (event->type == EVENT_CALL ? cost->call : cost->expiry);
    } else if (event->type == EVENT_PASS) {
        judge->busy_until = time_add(event->time, event->length);
    } else if (event->type == EVENT_AGENT_REMOVED) {
        vec_cover(judge->last_totals, event->agent);
        judge->last_totals.at[event->agent] = state->agents.at[event->agent].total;
    } else if (event->type == EVENT_PREEMPT) {
        vec_cover(judge->is_set_aside, event->agent);
        judge->is_set_aside.at[event->agent] = true;
    } else if (event->type == EVENT_OFFER && judge->is_set_aside.count > 0) {
        AgentResources room;
        AgentResourcesList per_agent = event_per_agent(event, &room);

        PER_AGENT_EACH (on_agent, per_agent)
            if (on_agent->agent < judge->is_set_aside.count)
                judge->is_set_aside.at[on_agent->agent] = false;
    }
    judge->has_seen_quota |= event->type == EVENT_QUOTA;
    special_roles_see(&judge->special_roles, event);
    quota_book_see(&judge->quota, state, event);
    quota_book_see_offers(&judge->quota, state, event);
}

void judge_mark(const Judge *judge)
{
    filter_book_mark(&judge->filters);
    VEC_EACH (total, judge->last_totals)
        resources_mark(*total);
}

void judge_clear(Judge *judge)
{
    filter_book_clear(&judge->filters);
    quota_book_clear(&judge->quota);
    vec_free(judge->special_roles.by_id);
    vec_free(judge->is_set_aside);
    vec_free(judge->last_totals);
}

static bool is_in_its_roles(const Candidate *candidate, FrameworkId framework, const RolePath *role)
{
    return framework == candidate->applicant.job->framework &&
           (role == candidate->applicant.subscription->role || role_group_has(candidate->roles, role));
}

/* In each of its roles. */
static bool is_filtered(const Judge *judge, const Candidate *candidate, AgentId id, const Resources *free)
{
    LiveFilters filters = filter_book_of(&judge->filters, id);
    guint roles = g_hash_table_size(candidate->roles->members);
    g_autoptr(GHashTable) filtered = NULL;

    if (filters.count < roles)
        return false;
    VEC_EACH (filter, filters) {
        if (!is_in_its_roles(candidate, filter->framework, filter->role) || !resources_contain(filter->resources, free))
            continue;
        if (roles == 1)
            return true;
        filtered = filtered ? filtered : g_hash_table_new(NULL, NULL);
        g_hash_table_add(filtered, (RolePath *)filter->role);
    }
    return filtered && g_hash_table_size(filtered) == roles;
}

/* Whether @part of an agent's @open room has what the task needs of it. A gang needs all the room that there is. */
static bool suffices(ResourcePool *pool, const Applicant *applicant, const Resources *part, const Resources *open)
{
    const JobState *job = applicant->job;

    return rule_take(pool, applicant, part) &&
           (!job->info.is_gang || count_tasks(job->demand, part) >= MIN(count_tasks(job->demand, open), job->waiting));
}

/* For an agent whose @open part, what no task uses and the role may have, has room for the task. */
static Obstacle judge_offers(const Judge *judge, const Candidate *candidate, AgentId id, const Resources *open,
                             const char *passed_to)
{
    const Applicant *applicant = &candidate->applicant;
    const Recording *recording = judge->recording;
    const Minimum *minimum =
        applicant->subscription->minimum ? applicant->subscription->minimum : recording->facts.allocator.minimum;
    const Resources *free = open;
    const Resources *own = NO_RESOURCES;
    const char *holder = NULL;

    for (uint32_t i = 0; i < state_offer_count(&recording->state, id); i++) {
        const OfferState *offer = state_offer(&recording->state, id, i);
        const Resources *before = free;

        if (resources_are_plainly_foreign(offer->resources, applicant->subscription->role) &&
            !recording->pool->test.no_short_cuts)
            continue;
        free = resources_subtract(recording->pool, free, offer->resources);
        bool is_own = is_in_its_roles(candidate, offer->framework, offer->role);
        if (is_own && suffices(recording->pool, applicant, offer->resources, open))
            return (Obstacle){.cause = CAUSE_MESSAGES};
        if (is_own)
            own = offer->resources;
        else if (offer->framework != applicant->job->framework && !holder && free != before)
            holder = recording_framework(recording, offer->framework)->report_name;
    }
    if (id < judge->is_set_aside.count && judge->is_set_aside.at[id])
        return (Obstacle){.cause = CAUSE_SET_ASIDE};
    /* Without an offer cycle, room is as good as an offer. */
    if (recording->facts.allocator.mechanism_type != MECHANISM_OFFERS)
        return (Obstacle){.cause = CAUSE_MESSAGES};
    if (!minimum_is_met(minimum, open))
        return (Obstacle){.cause = CAUSE_MINIMUM};
    if (!suffices(recording->pool, applicant, resources_add(recording->pool, free, own), open) ||
        !minimum_is_met(minimum, free))
        return (Obstacle){.cause = holder ? CAUSE_HELD : CAUSE_OWN_OFFERS, .culprit = holder};
    if (is_filtered(judge, candidate, id, free))
        return (Obstacle){.cause = CAUSE_FILTER};
    return (Obstacle){.cause = passed_to ? CAUSE_PASSED_ROUND : CAUSE_NEXT_PASS, .culprit = passed_to};
}

double judge_share(const Judge *judge, FrameworkId id)
{
    const ClusterState *state = &judge->recording->state;
    const FrameworkState *framework = state->frameworks.at[id];
    ShareBase base;
    double share = 0;

    share_base_set(&base, &state->total, state->scalar_names);
    for (uint32_t i = 0; framework->subscriptions && i < framework->info->subscription_count; i++) {
        double weight = state_role(state, framework->subscriptions[i].role).weight;

        share += dominant_share(&framework->subscriptions[i].used, &base) / (weight > 0 ? weight : 1);
    }
    return share;
}

static bool is_closed(const Judge *judge, const Applicant *applicant, AgentId id, Obstacle *obstacle)
{
    const Recording *recording = judge->recording;
    AgentState agent = recording->state.agents.at[id];

    if (!agent.present && id < judge->last_totals.count && judge->last_totals.at[id])
        agent.total = judge->last_totals.at[id];
    return agent_is_closed(&recording->facts.allocator, recording->pool, applicant, &agent, obstacle);
}

static Parts unused_parts(const Judge *judge, AgentId id)
{
    const AgentState *agent = &judge->recording->state.agents.at[id];
    ResourcePool *pool = judge->recording->pool;

    return resources_parts(pool, resources_subtract(pool, agent->total, agent->used));
}

static const Resources *open_part(const Judge *judge, const Applicant *applicant, Parts unused)
{
    return rule_open_to(judge->recording->pool, unused, applicant->subscription->role,
                        applicant->framework->capabilities);
}

static Candidate candidate_on(const Judge *judge, const Candidate *candidate, AgentId id)
{
    const ClusterState *state = &judge->recording->state;

    return (Candidate){applicant_on(state->pool, &candidate->applicant, &state->agents.at[id]), candidate->roles};
}

Obstacle judge_offers_again(const Judge *judge, const Candidate *candidate, AgentId id, const AgentHistory *history,
                            Obstacle obstacle)
{
    if (!cause_leaves_room(obstacle.cause) || obstacle.cause == CAUSE_UNREGISTERED)
        return obstacle;

    Candidate whole = candidate_on(judge, candidate, id);
    const Resources *open = open_part(judge, &whole.applicant, unused_parts(judge, id));
    Obstacle anew = judge_offers(judge, &whole, id, open, history->passed_to);
    obstacle.cause = anew.cause;
    obstacle.culprit = anew.culprit;
    return obstacle;
}

/* How many of its tasks fit into @set, beside what else a launch takes, which is the rest of @whole. */
static uint32_t count_room(ResourcePool *pool, const Applicant *applicant, const Resources *whole, const Resources *set)
{
    if (whole == applicant->demand)
        return count_tasks(whole, set);

    const Resources *taken = demand_take(pool, whole, set);
    return taken ? job_tasks_together(applicant->job) +
                       count_tasks(applicant->demand, resources_subtract(pool, set, taken))
                 : 0;
}

Obstacle judge_agent(const Judge *judge, const Candidate *candidate, AgentId id, const AgentHistory *history)
{
    const Applicant *applicant = &candidate->applicant;
    const Recording *recording = judge->recording;
    const AgentState *agent = &recording->state.agents.at[id];
    ResourcePool *pool = recording->pool;
    Bar bar = rule_bar(&recording->facts.allocator, pool, applicant, agent, agent->used);
    Obstacle obstacle = {.cause = CAUSE_FULL};

    if (bar != BAR_NONE && is_closed(judge, applicant, id, &obstacle))
        return obstacle;

    const Resources *unused = resources_subtract(pool, agent->total, agent->used);
    Candidate whole = candidate_on(judge, candidate, id);
    if (bar == BAR_NONE) {
        Parts parts = unused_parts(judge, id);
        const Resources *open = open_part(judge, applicant, parts);

        obstacle = agent->unregistered ? (Obstacle){.cause = CAUSE_UNREGISTERED}
                                       : judge_offers(judge, &whole, id, open, history->passed_to);
        obstacle.needs_plain = !(open->traits & TRAIT_RESERVED) || !rule_take(pool, &whole.applicant, parts.reserved);
    } else if (history->overtaken &&
               rule_take(pool, &whole.applicant, resources_add(pool, unused, history->overtaken))) {
        obstacle.cause = CAUSE_CROWDED_OUT;
    }
    obstacle.capacity = rule_usable(pool, applicant, agent->total);
    obstacle.unused = rule_usable(pool, applicant, unused);
    /* A task's own reservation is room too. */
    obstacle.unused_tasks =
        bar == BAR_NONE ? MAX(count_room(pool, applicant, whole.applicant.demand, obstacle.unused), 1) : 0;
    obstacle.capacity_tasks = count_room(pool, applicant, whole.applicant.demand, obstacle.capacity);
    if (applicant->peers) {
        uint32_t most = MAX(peers_room(applicant->peers, agent->info), 1);

        obstacle.unused_tasks = MIN(obstacle.unused_tasks, most);
        obstacle.capacity_tasks = MIN(obstacle.capacity_tasks, most);
    }
    obstacle.capacity_tasks = MAX(obstacle.capacity_tasks, obstacle.unused_tasks);
    return obstacle;
}

/* The largest part that @set has of any scalar of @total. */
static double part_of_agent(const ClusterState *state, const Resources *set, const Resources *total)
{
    double most = 0;

    NAMES_EACH (name, set->names & total->names & state->scalar_names)
        most = MAX(most, (double)resources_amount(set, (NameId)name) / (double)resources_amount(total, (NameId)name));
    return most;
}

bool judge_is_smaller(const Judge *judge, AgentResources task, const Resources *demand)
{
    const ClusterState *state = &judge->recording->state;
    const Resources *total = state->agents.at[task.agent].total;

    return part_of_agent(state, task.resources, total) < part_of_agent(state, demand, total);
}

Cause judge_in_context(const Judge *judge, const Applicant *applicant, Cause cause, SimTime time, SimTime *until)
{
    const ClusterState *state = &judge->recording->state;
    const FrameworkState *framework = state->frameworks.at[applicant->job->framework];
    bool is_on_its_way = cause == CAUSE_MESSAGES;
    bool is_free = cause == CAUSE_PASSED_ROUND || cause == CAUSE_FILTER || cause == CAUSE_NEXT_PASS;
    bool is_suppressed =
        is_free && framework->subscriptions[applicant->subscription - applicant->framework->subscriptions].suppressed;

    if (!framework->connected || state->master_is_down)
        return CAUSE_AWAY;
    if (state->allocation_is_paused && (is_free || is_on_its_way))
        return CAUSE_PAUSED;
    if ((is_on_its_way || cause == CAUSE_OWN_OFFERS || is_suppressed) && framework->thinks_until > time) {
        *until = MIN(*until, framework->thinks_until);
        return applicant->job->has_conflicted ? CAUSE_CONFLICT : CAUSE_THINKING;
    }
    if ((is_free || is_on_its_way || cause == CAUSE_OWN_OFFERS) && applicant->job->awaits_data_until > time) {
        *until = MIN(*until, applicant->job->awaits_data_until);
        return CAUSE_AWAITS_DATA;
    }
    if (is_on_its_way && applicant->framework->habits & PUTS_OFF_LAUNCHES)
        return CAUSE_PACE;
    if (is_suppressed)
        return applicant->framework->habits & PUTS_OFF_REVIVES ? CAUSE_PACE : CAUSE_SUPPRESSED;
    if (cause == CAUSE_NEXT_PASS && judge->busy_until > time) {
        *until = MIN(*until, judge->busy_until);
        return CAUSE_BACKLOG;
    }
    return cause;
}
